#include "tools/profile/backlog.hpp"

#include <algorithm>
#include <cstdlib>
#include <list>
#include <map>
#include <mutex>
#include <utility>

#include "channel/event_log.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/per_process.hpp"
#include "intercept/query.hpp"
#include "tools/profile/overhead.hpp"

namespace clarion::tools::profile::backlog {

using namespace intercept;

namespace {

using ByQueue = std::map<std::shared_ptr<Object>, std::list<Pending>>;

struct Backlog {
    std::mutex mutex;
    ByQueue by_queue;
    std::uint64_t added = 0;
};

/// False while the command has not ended. One that failed has no times.
bool log_if_ended(const Pending& command, Occasion occasion) {
    if (ask<cl_int>(driver.clGetEventInfo, command.event, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE)
        return false;
    const auto read = [&](cl_profiling_info name, std::uint64_t& time) {
        return driver.clGetEventProfilingInfo(command.event, name, sizeof time, &time, nullptr) == CL_SUCCESS;
    };
    channel::profile::Ended times{command.command};
    const bool has_times = read(CL_PROFILING_COMMAND_QUEUED, times.queued) &&
                           read(CL_PROFILING_COMMAND_START, times.start) &&
                           read(CL_PROFILING_COMMAND_END, times.end) && times.start <= times.end;
    if (has_times) {
        channel::event_log::append(times);
        if (command.pace != nullptr)
            command.pace->add(command.shape, static_cast<std::int64_t>(times.end - times.start));
    }
    if (command.at_end) command.at_end(has_times && occasion == Occasion::wait);
    if (command.programs_event) command.programs_event->state<Held>().is_held = false;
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
        log_if_ended(*std::unique_ptr<Pending>(static_cast<Pending*>(data)), Occasion::meanwhile);
    };
    cl_event event = command.event;
    driver.clSetEventCallback(event, CL_COMPLETE, log, new Pending(std::move(command)));
}

}  // namespace

void add(const std::shared_ptr<Object>& queue, Pending command) {
    // Registered after the driver's own handlers, so it runs before them.
    [[maybe_unused]] static const int watches_exit = std::atexit([] { collect(Occasion::last_chance); });
    if (command.programs_event) command.programs_event->state<Held>();
    Backlog& backlog = per_process<Backlog>();
    std::unique_lock lock(backlog.mutex);
    backlog.by_queue[queue].push_back(std::move(command));
    // A program that waits seldom, or only through callbacks, must not pile up events.
    if (++backlog.added % 64 != 0) return;
    lock.unlock();
    collect(Occasion::meanwhile);
}

// No lock is held meanwhile, since the driver may run the program's callbacks.
void collect(Occasion occasion) {
    Backlog& backlog = per_process<Backlog>();
    ByQueue taken;
    if (const std::lock_guard lock(backlog.mutex); !backlog.by_queue.empty()) taken.swap(backlog.by_queue);
    if (taken.empty()) return;
    const Overhead overhead;
    const auto has_ended = [occasion](const Pending& command) { return log_if_ended(command, occasion); };
    for (auto& [queue, commands] : taken) {
        while (!commands.empty() && has_ended(commands.front())) commands.pop_front();
        if (occasion == Occasion::last_chance) {
            commands.remove_if(has_ended);
            if (is_abandoned(*queue)) std::ranges::for_each(std::exchange(commands, {}), log_once_ended);
        }
        if (commands.empty()) continue;
        const std::lock_guard lock(backlog.mutex);
        std::list<Pending>& later = backlog.by_queue[queue];
        later.splice(later.begin(), commands);
    }
}

}  // namespace clarion::tools::profile::backlog
