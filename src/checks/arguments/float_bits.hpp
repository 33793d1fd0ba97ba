#pragma once

#include "checks/common/fault.hpp"

namespace clarion::checks::arguments {

/// Whether the bytes given for a float or double parameter, or a vector of them, are those of an integer.
std::optional<common::CallFault> integer_as_float_fault(const intercept::Kernel& kernel, std::size_t index,
                                                        std::string_view bytes);

}  // namespace clarion::checks::arguments
