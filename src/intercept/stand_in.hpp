#pragma once

#include <memory>

#include "intercept/driver.hpp"

namespace clarion::intercept {

/// The state of an event that the program was given in place of its command's own.
struct StandIn {
    std::shared_ptr<void> timed;  ///< The event whose times it gives, up to `last_time`.
    cl_command_type command = 0;
    cl_profiling_info last_time = CL_PROFILING_COMMAND_COMPLETE;
};

}  // namespace clarion::intercept
