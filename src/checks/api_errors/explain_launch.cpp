// Failures of launches.

#include <fmt/core.h>

#include <algorithm>

#include "checks/api_errors/explain.hpp"
#include "checks/common/wording.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/query.hpp"

namespace clarion::checks::api_errors {

namespace {

using Sizes = std::span<const std::size_t>;

/// A launch's work-group against its range, its kernel and its device. `local` is empty where none was given.
std::string group_complaint(Sizes global, Sizes local, cl_kernel kernel, cl_device_id device) {
    const auto query = driver.clGetKernelWorkGroupInfo;
    const auto required =
        ask<std::array<std::size_t, 3>>(query, kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    std::array<std::size_t, 3> padded{1, 1, 1};
    std::ranges::copy(local, padded.begin());
    if (required[0] != 0 && (local.empty() || padded != required)) {
        return fmt::format("the kernel requires a work-group of {}, but got {}", describe_sizes(required),
                           local.empty() ? "none" : describe_sizes(local));
    }
    const auto longest = ask_list<std::size_t>(driver.clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    std::size_t items = 1;
    for (std::size_t axis = 0; axis < std::min(local.size(), longest.size()); ++axis) {
        if (local[axis] == 0 || local[axis] > longest[axis]) {
            return fmt::format("local size {} in dimension {} is outside the device's range, 1 to {}",
                               local[axis], axis, longest[axis]);
        }
        items *= local[axis];
    }
    if (const auto most = ask<std::size_t>(query, kernel, device, CL_KERNEL_WORK_GROUP_SIZE); items > most) {
        return fmt::format("a work-group of {} has {} work-items, but this kernel takes at most {} on {}",
                           describe_sizes(local), items, most, describe_device(device));
    }
    for (std::size_t axis = 0; axis < local.size(); ++axis) {
        if (global[axis] % local[axis] == 0) continue;
        return fmt::format(
            "local size {} does not divide global size {} in dimension {}; round that up to {} and "
            "guard the kernel",
            local[axis], global[axis], axis, (global[axis] / local[axis] + 1) * local[axis]);
    }
    return {};
}

std::string range_complaint(const Call& call, cl_kernel kernel, cl_device_id device) {
    const Launch& launch = *call.command->launch;
    const std::size_t dimensions = launch.dimensions;
    if (dimensions < 1 || dimensions > 3)
        return fmt::format("'work_dim' is {}, but should be 1, 2 or 3", dimensions);
    const auto sizes = [&](const std::size_t* first) {
        return first != nullptr ? Sizes(first, dimensions) : Sizes();
    };
    const Sizes global = sizes(launch.global);
    if (global.empty()) return "'global_work_size' is null";
    if (call.status == CL_INVALID_GLOBAL_WORK_SIZE) {
        const bool is_empty = std::ranges::find(global, 0) != global.end();
        return fmt::format("the global size {} is {}", describe_sizes(global),
                           is_empty ? "empty" : "more than the device can launch");
    }
    if (call.status == CL_INVALID_GLOBAL_OFFSET) {
        return fmt::format("the offset {} plus the global size {} overflows the device's size_t",
                           describe_sizes(sizes(launch.offset)), describe_sizes(global));
    }
    return group_complaint(global, sizes(launch.local), kernel, device);
}

bool is_about_range(cl_int status) {
    return status == CL_INVALID_WORK_DIMENSION || status == CL_INVALID_WORK_GROUP_SIZE ||
           status == CL_INVALID_WORK_ITEM_SIZE || status == CL_INVALID_GLOBAL_WORK_SIZE ||
           status == CL_INVALID_GLOBAL_OFFSET;
}

std::string resource_complaint(cl_kernel kernel, cl_device_id device) {
    const auto used =
        ask<cl_ulong>(driver.clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE);
    const auto limit = ask_device<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
    if (used <= limit) return {};
    return fmt::format("the kernel needs {} bytes of local memory, but {} has {}", used,
                       describe_device(device), limit);
}

}  // namespace

CallFault explain_launch(const Call& call) {
    const auto* queue = call.object<Queue>(Param::command_queue);
    auto* kernel = call.get<cl_kernel>(Param::kernel);
    if (!call.command || !call.command->launch) return {};
    if (call.status == CL_INVALID_KERNEL_ARGS) return {.kind = "arg-unset", .title = "unset argument"};
    if (call.status == CL_INVALID_PROGRAM_EXECUTABLE) {
        return {.cause = fmt::format("the kernel's program was not built for the queue's {}",
                                     describe_device(queue->device))};
    }
    CallFault fault{.kind = "launch-size", .title = "invalid launch size"};
    // Some drivers answer a bad range with one of these two.
    const bool is_vague = call.status == CL_OUT_OF_RESOURCES || call.status == CL_INVALID_VALUE;
    if (is_vague || is_about_range(call.status)) fault.cause = range_complaint(call, kernel, queue->device);
    if (is_vague && !fault) fault.cause = resource_complaint(kernel, queue->device);
    return fault || is_about_range(call.status) ? fault : CallFault{};
}

}  // namespace clarion::checks::api_errors
