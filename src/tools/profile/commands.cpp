#include "tools/profile/commands.hpp"

#include <algorithm>

#include "channel/environment.hpp"
#include "channel/event_log.hpp"
#include "intercept/mirror/registry.hpp"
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

/// Equal for the commands of a site that may be expected to take equally long.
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

void log_shape(const Site& site, const Launch& launch, cl_device_id device) {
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
    if (command.queue->state<QueueUse>().hands_over) return true;
    if (command.type != launch && command.type != copy && command.type != fill) return true;
    return std::ranges::any_of(command.uses, [](const MemoryUse& use) {
        return use.memory() == nullptr || (use.memory()->storage().flags & CL_MEM_USE_HOST_PTR) != 0;
    });
}

struct LastUser {
    std::atomic<void*> queue = nullptr;
};

/// Follows memory from queue to queue. Gives the largest that no command had used: drivers allocate it only
/// now.
std::uint32_t note_uses(const Command& command) {
    const Memory* largest = nullptr;
    for (const MemoryUse& use : command.uses) {
        if (use.memory() == nullptr) continue;
        const Memory& memory = use.memory()->storage();
        void* earlier = memory.state<LastUser>().queue.exchange(command.queue->handle);
        if (earlier == nullptr && (largest == nullptr || memory.size > largest->size)) largest = &memory;
        if (earlier == nullptr || earlier == command.queue->handle) continue;
        if (const auto other = find_object(earlier); other && other->alive)
            other->state<QueueUse>().hands_over = command.queue->state<QueueUse>().hands_over = true;
    }
    return largest != nullptr ? number_of(*largest) : 0;
}

/// Of a queue: it has one in so many timed, of the commands that repeat alike.
struct Stride {
    explicit Stride(const Queue& queue) {
        if ((queue.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0)
            value = base::whole_text_as<std::uint64_t>(base::environment(channel::variable::stride))
                        .value_or(is_cpu(queue.device) ? 1 : 32);
    }

    std::uint64_t value = 1;
};

/// From prepare_work() to log_work().
struct Work {
    const Site* site = nullptr;
    std::uint64_t shape = 0;
    Pace* pace = nullptr;
    std::uint32_t assumed_time = 0;
};

bool runs_kernel(const Command& command) {
    return command.launch || command.type == CommandType::native_kernel;
}

}  // namespace

bool is_work(const Command& command) {
    return !name_of_work(command).empty();
}

void prepare_work(Call& call, const Command& command) {
    Work& work = call.state<Work>();
    work.site = &site_of(call.function.name, call.stack(),
                         runs_kernel(command) ? Category::kernels : Category::transfers,
                         name_of_work(command), command.queue->device);
    work.shape = hash_of_shape(command);
    contents::inspect_target(call, command);

    // Only an event tells when a wait list let a command start, or when a download's bytes have come.
    const bool needs_event = call.event_out() != nullptr || !command.wait_list.empty() ||
                             (command.type == CommandType::read && !command.is_blocking);
    if (const std::uint64_t stride = command.queue->state<Stride>(*command.queue).value;
        stride > 1 && !needs_event) {
        work.pace = &work.site->state<Pace>();
        if (const auto time = work.pace->assume(work.shape, stride)) {
            work.assumed_time = *time;
            return;
        }
    }
    call.request_event();
}

void log_work(Call& call, const Command& command) {
    const Work& work = call.state<Work>();
    const Site& site = *work.site;
    if (command.launch && site.state<LastShape>().hash.exchange(work.shape) != work.shape)
        log_shape(site, *command.launch, command.queue->device);
    const bool is_mapping = command.type == CommandType::map || command.type == CommandType::unmap;
    if (is_mapping) pinned::follow(call, command);

    Queued queued{.call = called(site, call.began, call.ended),
                  .launch = command.launch ? command.launch->number : 0,
                  .new_memory = note_uses(command),
                  .assumed_time = work.assumed_time};
    // Where the device shares the host's memory, a map moves nothing.
    if (!is_mapping) queued.bytes = runs_kernel(command) ? bytes_of_arguments(command) : command.bytes;
    queued.traits = {.is_timed = call.event_out() != nullptr,
                     .is_blocking = command.is_blocking,
                     .is_pinned = call.has(Param::ptr) && pinned::holds(call.get(Param::ptr)),
                     .concerns_host = concerns_host(command)};
    const LoggedCommand logged = log_command(queued, *command.queue);
    backlog::AtEnd at_end = contents::follow(call, command, site, logged.call);
    cl_event event = call.event_out() != nullptr ? *call.event_out() : nullptr;
    const bool is_programs = call.get(Param::event) != 0;
    command.queue->state<QueueUse>().last_event = is_programs ? event : nullptr;
    if (event == nullptr) return;
    if (is_programs) driver.clRetainEvent(event);
    backlog::add(call.objects[0], {event, logged.command, work.pace, work.shape, std::move(at_end),
                                   is_programs ? find_object(event) : nullptr});
}

}  // namespace clarion::tools::profile
