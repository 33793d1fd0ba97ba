// `clarion profile`: logs how long the device took over each kernel and transfer.

#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <list>
#include <map>
#include <mutex>
#include <utility>

#include "channel/event_log.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/query.hpp"
#include "tools/profile/events.hpp"
#include "tools/profile/queues.hpp"

namespace clarion::tools::profile {

using namespace intercept;

namespace {

/// Empty for a command that is neither a kernel nor a transfer.
std::string_view name_of(const Command& command) {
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

struct DeviceName {
    explicit DeviceName(cl_device_id device)
        : text(ask_text(driver.clGetDeviceInfo, device, CL_DEVICE_NAME)) {}

    std::string text;
};

/// A command whose times are yet to be read. It holds a reference to its event.
struct Pending {
    cl_event event = nullptr;
    Timed timed;
    std::string text;
};

struct Backlog {
    std::mutex mutex;
    std::map<std::shared_ptr<Object>, std::list<Pending>> by_queue;
};

/// Never destroyed, since drivers are gone by then. A forked child starts afresh: the commands are not its.
Backlog& backlog() {
    static Backlog* current = [] {
        pthread_atfork(nullptr, nullptr, [] { current = new Backlog; });
        return new Backlog;
    }();
    return *current;
}

/// False while the command has not ended. One that failed has no times.
bool log_if_ended(Pending& command) {
    if (ask<cl_int>(driver.clGetEventInfo, command.event, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE)
        return false;
    const auto read = [&](cl_profiling_info name, cl_ulong& time) {
        return driver.clGetEventProfilingInfo(command.event, name, sizeof time, &time, nullptr) == CL_SUCCESS;
    };
    cl_ulong start = 0;
    cl_ulong end = 0;
    if (read(CL_PROFILING_COMMAND_START, start) && read(CL_PROFILING_COMMAND_END, end) && start <= end) {
        command.timed.nanoseconds = end - start;
        channel::event_log::append(command.timed, command.text);
    }
    driver.clReleaseEvent(command.event);
    return true;
}

/// The program has let go of it and its context, so it may make no further call, and be waiting for them to
/// end.
bool is_abandoned(const Object& queue) {
    const auto context = find_object(queue.context);
    return queue.references == 0 && (!context || context->references == 0);
}

void log_once_ended(Pending& command) {
    const auto log = [](cl_event, cl_int, void* data) {
        log_if_ended(*std::unique_ptr<Pending>(static_cast<Pending*>(data)));
    };
    cl_event event = command.event;
    driver.clSetEventCallback(event, CL_COMPLETE, log, new Pending(std::move(command)));
}

/// It never waits. Short of a `whole` search, it stops at the first command of each queue that has not ended.
/// No lock is held meanwhile, since the driver may run the program's callbacks.
void collect(bool whole) {
    std::map<std::shared_ptr<Object>, std::list<Pending>> taken;
    if (const std::lock_guard lock(backlog().mutex); !backlog().by_queue.empty())
        taken.swap(backlog().by_queue);
    for (auto& [queue, commands] : taken) {
        while (!commands.empty() && log_if_ended(commands.front())) commands.pop_front();
        if (whole) commands.remove_if(log_if_ended);
        if (whole && is_abandoned(*queue)) std::ranges::for_each(std::exchange(commands, {}), log_once_ended);
        if (commands.empty()) continue;
        const std::lock_guard lock(backlog().mutex);
        std::list<Pending>& later = backlog().by_queue[queue];
        later.splice(later.begin(), commands);
    }
}

/// Times are fetched after the program's own waits. A callback for each event would cost the driver more, and
/// might not run before the program exits.
class Timer final : public Tool {
    void before_command(Call& call, const Command& command) override {
        if (!name_of(command).empty()) call.request_event();
    }

    void command_queued(Call& call, const Command& command) override {
        const std::string_view name = name_of(command);
        if (name.empty()) return;
        // Registered after the driver's own handlers, so it runs before them.
        [[maybe_unused]] static const int watches_exit = std::atexit([] { collect(true); });
        channel::event_log::append(Queued{});
        // Where the device shares the host's memory, a map moves nothing.
        Pending pending{
            *call.event_out(),
            {command.launch || command.type == CommandType::native_kernel,
             command.type == CommandType::map ? 0 : command.bytes},
            std::string(name) + '\n' + command.queue->state<DeviceName>(command.queue->device).text};
        if (call.get(Param::event) != 0) driver.clRetainEvent(pending.event);
        {
            const std::lock_guard lock(backlog().mutex);
            backlog().by_queue[call.objects[0]].push_back(std::move(pending));
        }
        // A program that waits only through callbacks must not pile up events.
        if (++commands_ % 256 == 0) collect(false);
    }

    void unseen_launch(std::string_view /*kernel*/, std::string_view /*how*/) override {
        channel::event_log::append(Queued{});
    }

    void host_waited() override { collect(false); }

    /// An event would keep its queue and its context alive.
    void object_released(Object& object) override {
        if (object.type == ObjectType::queue || object.type == ObjectType::context) collect(true);
    }

    std::atomic<unsigned> commands_ = 0;
};

}  // namespace

void add_to(Tools& tools) {
    tools.push_back(make_queue_profiling());
    tools.push_back(std::make_unique<Timer>());
}

}  // namespace clarion::tools::profile
