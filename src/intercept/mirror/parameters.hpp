#pragma once

#include "intercept/mirror/objects.hpp"

namespace clarion::intercept {

/// As a tool has parsed them; failing that, as far as the driver tells.
channel::Signature parameters_of(cl_kernel kernel, const std::string& name, const Code& code);

/// "argument 1 'amount' (int)", or "argument 1" where no more is known.
std::string describe_parameter(const Kernel& kernel, std::size_t index);

}  // namespace clarion::intercept
