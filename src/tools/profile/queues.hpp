#pragma once

#include "intercept/tool.hpp"

namespace clarion::tools::profile {

/// Turns profiling on for every queue, and gives the program the answers that it would have had without.
std::unique_ptr<intercept::Tool> make_queue_profiling();

}  // namespace clarion::tools::profile
