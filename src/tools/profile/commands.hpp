#pragma once

// The calls that queue a kernel or a transfer.

#include "tools/profile/log.hpp"

namespace clarion::tools::profile {

/// Markers, barriers and the like take no time of the device's.
bool is_work(const intercept::Command& command);

/// Asks for an event, if the work is to be timed.
void prepare_work(intercept::Call& call, const intercept::Command& command);

/// Logs a call that has queued work, and leaves its event to the backlog.
void log_work(intercept::Call& call, const intercept::Command& command);

}  // namespace clarion::tools::profile
