#include "tools/profile/shapes.hpp"

#include <algorithm>

#include "channel/event_log.hpp"
#include "intercept/query.hpp"
#include "tools/profile/digest.hpp"
#include "tools/profile/objects.hpp"

namespace clarion::tools::profile {

using namespace intercept;
using channel::profile::Shape;

namespace {

struct LastShape {
    std::atomic<std::uint64_t> hash = 0;
};

template <class Value>
Value ask_kernel(const Launch& launch, cl_device_id device, cl_kernel_work_group_info name) {
    return ask<Value>(driver.clGetKernelWorkGroupInfo, static_cast<cl_kernel>(launch.kernel->handle), device,
                      name);
}

}  // namespace

std::uint64_t hash_of_shape(const Command& command) {
    if (!command.launch) return command.bytes;
    const Launch& launch = *command.launch;
    std::uint64_t hash = mix(launch.kernel->code->state<BuildFacts>().program, launch.dimensions);
    for (const std::size_t* sizes : {launch.global, launch.local}) {
        for (std::size_t axis = 0; axis < std::min(launch.dimensions, 3U); ++axis)
            hash = mix(hash, sizes != nullptr ? sizes[axis] : 0);
    }
    for (const KernelArgument& argument : launch.arguments) hash = mix(hash, argument.local_size);
    return hash;
}

void log_shape_if_new(const Site& site, const Launch& launch, cl_device_id device, std::uint64_t hash) {
    if (site.state<LastShape>().hash.exchange(hash) == hash) return;
    const BuildFacts& build = launch.kernel->code->state<BuildFacts>();
    Shape shape{site.index, build.program, std::min(launch.dimensions, 3U)};
    for (std::size_t axis = 0; axis < shape.dimensions; ++axis) {
        shape.global[axis] = launch.global != nullptr ? launch.global[axis] : 0;
        shape.group[axis] = launch.local != nullptr ? launch.local[axis] : 0;
    }
    if (launch.local == nullptr)
        shape.group = ask_kernel<decltype(shape.group)>(launch, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    shape.lanes = ask_kernel<std::size_t>(launch, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    shape.largest_group = ask_kernel<std::size_t>(launch, device, CL_KERNEL_WORK_GROUP_SIZE);
    shape.local_memory = ask_kernel<cl_ulong>(launch, device, CL_KERNEL_LOCAL_MEM_SIZE);
    shape.private_memory = ask_kernel<cl_ulong>(launch, device, CL_KERNEL_PRIVATE_MEM_SIZE);
    shape.groups_may_be_uneven = build.groups_may_be_uneven;
    channel::event_log::append(shape);
}

}  // namespace clarion::tools::profile
