#pragma once

// Whether a tool may wait for the device without hanging the program.

#include <chrono>

#include "intercept/driver.hpp"

namespace clarion::intercept {

/// False where waiting for a new command could hang: behind an unset user event, or while a callback, which
/// may want a lock that the caller holds, has yet to end.
bool may_wait_for_device();

bool is_any_user_event_unset();

/// Whether this thread is running one of the program's event callbacks, where OpenCL allows no wait.
bool is_in_callback();

/// OpenCL's own wait has no time limit. Gives the command's status, which is positive if it has not ended.
cl_int await_until(cl_event event, std::chrono::steady_clock::time_point deadline);

}  // namespace clarion::intercept
