#include "instrumented/shadow_use.hpp"

#include <algorithm>

namespace clarion::instrumented {

const DeviceLimits& limits_of(const Launch& launch) {
    struct Known {
        std::mutex mutex;
        std::map<cl_device_id, DeviceLimits> limits;
    };
    auto& known = launch.context->state<Known>();
    const std::lock_guard lock(known.mutex);
    cl_device_id device = launch.device;
    const auto [entry, is_new] = known.limits.try_emplace(device);
    if (!is_new) return entry->second;

    const auto bytes = [&](cl_device_info which) { return ask_device<cl_ulong>(device, which); };
    const std::string extensions = ask_text(driver.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
    return entry->second = {
               .shadow_room =
                   std::min(bytes(CL_DEVICE_MAX_MEM_ALLOC_SIZE), bytes(CL_DEVICE_GLOBAL_MEM_SIZE) / 4),
               .local_memory = bytes(CL_DEVICE_LOCAL_MEM_SIZE),
               .largest_group = ask_device<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
               .compute_units = ask_device<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS),
               .is_cpu = intercept::is_cpu(device),
               .has_long_atomics = extensions.find("cl_khr_int64_base_atomics") != std::string::npos};
}

std::uint64_t most_groups(const Launch& launch) {
    std::uint64_t groups = 1;
    for (std::size_t axis = 0; axis < launch.dimensions; ++axis) {
        const std::uint64_t side = launch.local[axis] != 0 ? launch.local[axis] : 1;
        groups *= (launch.global[axis] + side - 1) / side;
    }
    return groups;
}

}  // namespace clarion::instrumented
