#pragma once

#include "checks/common/fault.hpp"

namespace clarion::checks::arguments {

/// Before the driver gets a clSetKernelArg: whether its size and its object suit the parameter.
void check_setting(intercept::Call& call);

/// After it has taken one that was otherwise right.
void check_value(intercept::Call& call);

}  // namespace clarion::checks::arguments
