#include "tools/profile/lines/patience.hpp"

#include <atomic>
#include <chrono>

#include "intercept/mirror/mirror.hpp"
#include "intercept/waiting.hpp"

namespace clarion::tools::profile::lines {

namespace {

using namespace std::chrono_literals;
using instrumented::Uncheckable;
using intercept::driver;
using Clock = std::chrono::steady_clock;

struct Patience {
    std::optional<Clock::duration> length;
    const char* excuse = "";  ///< For giving up.
};

std::atomic<bool> has_opaque_commands = false;

/// Null unless the program's own code may be holding the driver up.
const char* obstacle_in_driver() {
    if (has_opaque_commands)
        return "it was queued behind a native kernel or an extension's command that had not ended";
    return intercept::may_wait_for_device()
               ? nullptr
               : "it was queued while a callback of the program's held the driver up";
}

Patience patience_in(cl_context handle) {
    if (intercept::is_any_user_event_unset())
        return {250ms, "it was queued behind a user event that was not yet set"};
    if (const char* obstacle = obstacle_in_driver()) return {5s, obstacle};
    const auto context = intercept::known_object(intercept::ObjectType::context, handle);
    if (!static_cast<intercept::Context&>(*context).has_svm) return {};
    return {60s, "it was queued behind a kernel that may have been waiting for the host"};
}

void await(cl_event event, const Patience& patience, Clock::time_point start, const char* failure) {
    if (!patience.length) driver.clWaitForEvents(1, &event);
    const cl_int status =
        intercept::await_until(event, patience.length ? start + *patience.length : Clock::time_point::max());
    if (status < 0) throw Uncheckable(fmt::format("{} failed with status {}", failure, status));
    if (status > 0) throw Uncheckable(patience.excuse);
}

}  // namespace

void note_opaque_command() {
    has_opaque_commands = true;
}

void await_predecessors(const intercept::Call& call) {
    if (intercept::is_in_callback())
        throw Uncheckable("it was queued from a callback, where OpenCL allows no wait");
    const intercept::Queue& queue = *call.command->queue;
    auto* handle = static_cast<cl_command_queue>(queue.handle);
    cl_event marker = nullptr;
    instrumented::require(driver.clEnqueueMarkerWithWaitList(handle, 0, nullptr, &marker),
                          "clEnqueueMarkerWithWaitList");
    const instrumented::Owned<cl_event> owned(marker);
    driver.clFlush(handle);
    intercept::flush_other_queues(*call.command);

    const Patience patience = patience_in(queue.context);
    const Clock::time_point start = Clock::now();
    for (cl_event event : call.list<cl_event>(intercept::Param::event_wait_list))
        await(event, patience, start, "a command before it");
    await(marker, patience, start, "a command before it");
}

void await_own(cl_event event) {
    driver.clFlush(intercept::ask<cl_command_queue>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE));
    const char* obstacle = obstacle_in_driver();
    await(event, obstacle != nullptr ? Patience{60s, obstacle} : Patience{}, Clock::now(),
          "its instrumented kernel");
}

}  // namespace clarion::tools::profile::lines
