#pragma once

#include "intercept/objects.hpp"

namespace clarion::intercept {

/// As Clang read them; failing that, as far as the driver tells.
Signature parameters_of(cl_kernel kernel, const std::string& name, const Code& code);

/// "argument 1 'amount' (int)", or "argument 1" where no more is known.
std::string describe_parameter(const Kernel& kernel, std::size_t index);

}  // namespace clarion::intercept
