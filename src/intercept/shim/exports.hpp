#pragma once

#include "intercept/driver.hpp"

namespace clarion::intercept {

/// The OpenCL 3.1 function, which has no place in the cl_icd_dispatch of older headers. It only asks, so it
/// need not pass the layer. dispatch_of() sets it to the loader's, or to null.
inline clGetKernelSuggestedLocalWorkSizeKHR_fn loaders_suggested_local_size = nullptr;

/// Where the exported OpenCL functions lead. `caller` is the address that one of them will return to.
const cl_icd_dispatch& dispatch_for(const void* caller);

/// The functions of an opened loader. Those that it lacks fail with CL_INVALID_OPERATION.
cl_icd_dispatch dispatch_of(void* loader);

}  // namespace clarion::intercept
