#pragma once

#include "captured/manifest.hpp"
#include "intercept/mirror/objects.hpp"

namespace clarion::tools::capture {

/// With no storage yet, and with offsets from the start of the buffer or allocation that holds the memory.
/// Throws an Error that completes "not captured, because ...".
captured::Argument describe_argument(const intercept::Kernel& kernel, std::size_t position,
                                     const intercept::KernelArgument& argument);

}  // namespace clarion::tools::capture
