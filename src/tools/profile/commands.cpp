#include "tools/profile/commands.hpp"

#include "channel/environment.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/query.hpp"
#include "tools/profile/backlog.hpp"
#include "tools/profile/contents.hpp"
#include "tools/profile/memory_uses.hpp"
#include "tools/profile/objects.hpp"
#include "tools/profile/pinned.hpp"
#include "tools/profile/shapes.hpp"

namespace clarion::tools::profile {

using namespace intercept;
using channel::profile::Queued;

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
    std::optional<Transfer> transfer;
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
    work.transfer = contents::transfer_of(call, command);
    if (work.transfer && command.type == CommandType::write)
        contents::inspect_target(call, command, *work.transfer);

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
    Work& work = call.state<Work>();
    const Site& site = *work.site;
    if (command.launch) log_shape_if_new(site, *command.launch, command.queue->device, work.shape);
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
    backlog::AtEnd at_end = contents::follow(call, command, std::move(work.transfer), site, logged.call);
    cl_event event = call.event_out() != nullptr ? *call.event_out() : nullptr;
    const bool is_programs = call.get(Param::event) != 0;
    command.queue->state<QueueUse>().last_event = is_programs ? event : nullptr;
    if (event == nullptr) return;
    if (is_programs) driver.clRetainEvent(event);
    backlog::add(call.objects[0], {event, logged.command, work.pace, work.shape, std::move(at_end),
                                   is_programs ? find_object(event) : nullptr});
}

}  // namespace clarion::tools::profile
