#include "tools/profile/commands.hpp"

#include <algorithm>

#include "channel/event_log.hpp"
#include "intercept/query.hpp"
#include "tools/profile/backlog.hpp"
#include "tools/profile/contents.hpp"
#include "tools/profile/digest.hpp"
#include "tools/profile/objects.hpp"
#include "tools/profile/pinned.hpp"

namespace clarion::tools::profile {

using namespace intercept;
using channel::profile::Queued;
using channel::profile::Shape;

namespace {

/// Empty for a command that is neither a kernel nor a transfer.
std::string_view name_of_work(const Command& command) {
    switch (command.type) {
        case CommandType::read: return "download";
        case CommandType::write: return "upload";
        case CommandType::copy: return "copy";
        case CommandType::fill: return "fill";
        case CommandType::map: return "map";
        case CommandType::unmap: return "unmap";
        case CommandType::migrate: return "migrate";
        case CommandType::native_kernel: return "(native)";
        default: return command.launch ? command.launch->kernel->name : std::string_view();
    }
}

struct LastShape {
    std::atomic<std::uint64_t> hash = 0;
};

template <class Value>
Value ask_kernel(const Launch& launch, cl_device_id device, cl_kernel_work_group_info name) {
    return ask<Value>(driver.clGetKernelWorkGroupInfo, static_cast<cl_kernel>(launch.kernel->handle), device,
                      name);
}

void log_shape_if_new(const Site& site, const Launch& launch, cl_device_id device) {
    const BuildFacts& build = launch.kernel->code->state<BuildFacts>();
    Shape shape{site.index, build.program, std::min(launch.dimensions, 3U)};
    std::uint64_t hash = mix(build.program, launch.dimensions);
    for (std::size_t axis = 0; axis < shape.dimensions; ++axis) {
        shape.global[axis] = launch.global != nullptr ? launch.global[axis] : 0;
        shape.group[axis] = launch.local != nullptr ? launch.local[axis] : 0;
        hash = mix(mix(hash, shape.global[axis]), shape.group[axis]);
    }
    for (const KernelArgument& argument : launch.arguments) hash = mix(hash, argument.local_size);
    if (site.state<LastShape>().hash.exchange(hash) == hash) return;

    if (launch.local == nullptr)
        shape.group = ask_kernel<decltype(shape.group)>(launch, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    shape.lanes = ask_kernel<std::size_t>(launch, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    shape.largest_group = ask_kernel<std::size_t>(launch, device, CL_KERNEL_WORK_GROUP_SIZE);
    shape.local_memory = ask_kernel<cl_ulong>(launch, device, CL_KERNEL_LOCAL_MEM_SIZE);
    shape.private_memory = ask_kernel<cl_ulong>(launch, device, CL_KERNEL_PRIVATE_MEM_SIZE);
    shape.groups_may_be_uneven = build.groups_may_be_uneven;
    channel::event_log::append(shape);
}

/// A buffer that is given twice counts once.
std::uint64_t bytes_of_arguments(const Command& command) {
    std::uint64_t bytes = 0;
    for (const MemoryUse& use : command.uses) {
        if (&*std::ranges::find(command.uses, use.object, &MemoryUse::object) == &use)
            bytes += use.memory() != nullptr ? use.memory()->size : use.region[0];
    }
    return bytes;
}

bool concerns_host(const Command& command) {
    using enum CommandType;
    if (command.type != launch && command.type != copy && command.type != fill) return true;
    return std::ranges::any_of(command.uses, [](const MemoryUse& use) {
        return use.memory() == nullptr || (use.memory()->storage().flags & CL_MEM_USE_HOST_PTR) != 0;
    });
}

struct Use {
    std::atomic<bool> has_begun = false;
};

/// Drivers allocate memory at its first use.
std::uint32_t new_memory_of(const Command& command) {
    const Memory* largest = nullptr;
    for (const MemoryUse& use : command.uses) {
        const Memory* memory = use.memory() != nullptr ? &use.memory()->storage() : nullptr;
        if (memory == nullptr || memory->state<Use>().has_begun.exchange(true)) continue;
        if (largest == nullptr || memory->size > largest->size) largest = memory;
    }
    return largest != nullptr ? number_of(*largest) : 0;
}

}  // namespace

bool is_work(const Command& command) {
    return !name_of_work(command).empty();
}

void log_work(Call& call, const Command& command) {
    const bool is_kernel = command.launch || command.type == CommandType::native_kernel;
    const bool is_mapping = command.type == CommandType::map || command.type == CommandType::unmap;
    const Site& site =
        site_of(call.function.name, call.stack(), is_kernel ? Category::kernels : Category::transfers,
                name_of_work(command), command.queue->device);
    if (command.launch) log_shape_if_new(site, *command.launch, command.queue->device);
    if (is_mapping) pinned::follow(call, command);

    Queued queued{.call = called(site, call.began, call.ended), .new_memory = new_memory_of(command)};
    // Where the device shares the host's memory, a map moves nothing.
    if (!is_mapping) queued.bytes = is_kernel ? bytes_of_arguments(command) : command.bytes;
    queued.traits = {.is_blocking = command.is_blocking,
                     .is_pinned = call.has(Param::ptr) && pinned::holds(call.get(Param::ptr)),
                     .concerns_host = concerns_host(command)};
    const LoggedCommand logged = log_command(queued, *command.queue);

    cl_event event = *call.event_out();
    if (call.get(Param::event) != 0) driver.clRetainEvent(event);
    backlog::add(call.objects[0],
                 {event, logged.command, contents::follow(call, command, site, logged.call)});
}

}  // namespace clarion::tools::profile
