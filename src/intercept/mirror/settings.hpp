#pragma once

// Gives another kernel object what the program has set on its own.

#include <span>

#include "intercept/mirror/objects.hpp"

namespace clarion::intercept {

/// Why the layer does not know all that the kernel was given; empty if it does.
std::string unknown_settings(const Kernel& kernel, std::span<const KernelArgument> arguments);

cl_int apply_argument(cl_kernel kernel, cl_uint position, const KernelArgument& argument);

/// Stops at the first failure, and returns its status.
cl_int apply_settings(cl_kernel kernel, std::span<const KernelArgument> arguments, const ExecInfo& exec_info);

}  // namespace clarion::intercept
