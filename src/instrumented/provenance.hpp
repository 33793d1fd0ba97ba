#pragma once

#include "instrumented/launch.hpp"

namespace clarion::instrumented {

/// Whether it is a buffer with CL_MEM_WRITE_ONLY, its own or its parent's. Its provenance says so too.
bool is_write_only(const intercept::KernelArgument& argument);

}  // namespace clarion::instrumented
