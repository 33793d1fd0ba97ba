#pragma once

#include "intercept/call.hpp"

namespace clarion::intercept {

/// Whether the bytes given for a float or double parameter, or a vector of them, are those of an integer.
Fault integer_as_float_fault(const Kernel& kernel, std::size_t index, std::string_view bytes);

}  // namespace clarion::intercept
