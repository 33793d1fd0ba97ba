#pragma once

#include "check/driver.hpp"

namespace clarion::check {

/// Where the exported OpenCL functions lead. `caller` is the address that one of them will return to.
const cl_icd_dispatch& dispatch_for(const void* caller);

/// The functions of an opened loader. Those that it lacks fail with CL_INVALID_OPERATION.
cl_icd_dispatch dispatch_of(void* loader);

}  // namespace clarion::check
