#pragma once

#include <clarion/device.hpp>
#include <clarion/event.hpp>

namespace clarion::detail {

inline constexpr std::chrono::milliseconds poll_interval{20};

/// Whether a command has completed or failed.
bool is_over(cl_event event);

/// Between two such questions, in a wait that has lasted so long: it yields at first, and then sleeps.
void pause_after(std::chrono::nanoseconds waited);

/// Returns once a flushed command has completed or failed. OpenCL's own waits cannot be interrupted.
void poll_until_over(cl_event event, DeviceType device, const Poll& poll);

}  // namespace clarion::detail
