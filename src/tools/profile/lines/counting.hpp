#pragma once

#include "intercept/tool.hpp"

namespace clarion::tools::profile {

/// Adds the tool behind --lines, if the command asked for it. Its turn has to come before a launch is timed.
void add_line_counting(intercept::Tools& tools);

}  // namespace clarion::tools::profile
