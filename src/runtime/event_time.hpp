#pragma once

#include <clarion/opencl.hpp>

#include <chrono>

#include "runtime/failure.hpp"

namespace clarion::detail {

/// CL_PROFILING_COMMAND_START or _END of a complete event, on the device's clock.
inline std::chrono::nanoseconds event_time(cl_event event, cl_profiling_info moment) {
    cl_ulong time = 0;
    check(clGetEventProfilingInfo(event, moment, sizeof time, &time, nullptr), "clGetEventProfilingInfo",
          "an event");
    return std::chrono::nanoseconds(time);
}

}  // namespace clarion::detail
