#pragma once

// Calls to the driver. Khronos' wrappers own the handles. Their exceptions stay off: check() makes better
// ones.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include <clarion/error.hpp>
#include <clarion/opencl.hpp>

#include <CL/opencl.hpp>

#include <chrono>
#include <string_view>

#include "base/status.hpp"

namespace clarion::detail {

inline void check(cl_int status, std::string_view call, std::string_view object) {
    if (status != CL_SUCCESS) throw Error(base::describe_failure(status, call, object), status);
}

/// opencl.hpp's getInfo, with a failure turned into an Error.
template <cl_uint Name, class Object>
auto info(const Object& object, std::string_view call, std::string_view what) {
    cl_int status = CL_SUCCESS;
    auto value = object.template getInfo<Name>(&status);
    check(status, call, what);
    return value;
}

/// CL_PROFILING_COMMAND_START or _END of a complete event, on the device's clock.
inline std::chrono::nanoseconds event_time(cl_event event, cl_profiling_info moment) {
    cl_ulong time = 0;
    check(clGetEventProfilingInfo(event, moment, sizeof time, &time, nullptr), "clGetEventProfilingInfo",
          "an event");
    return std::chrono::nanoseconds(time);
}

}  // namespace clarion::detail
