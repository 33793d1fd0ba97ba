#include <algorithm>
#include <thread>

#include "channel/journal.hpp"
#include "intercept/handlers/handlers.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/query.hpp"
#include "intercept/stand_in.hpp"
#include "intercept/tool.hpp"
#include "intercept/waiting.hpp"

namespace clarion::intercept {

namespace {

using EventFunction = void(CL_CALLBACK*)(cl_event, cl_int, void*);

struct EventCallback {
    EventFunction function;
    void* user_data;
    std::shared_ptr<Object> event;
};

std::atomic<int> unset_user_events = 0;
std::atomic<int> pending_callbacks = 0;
thread_local int running_callbacks = 0;

void stop_counting_as_unset(Event& event) {
    if (event.is_unset.exchange(false)) --unset_user_events;
}

void CL_CALLBACK run_event_callback(cl_event event, cl_int status, void* data) {
    const std::unique_ptr<EventCallback> callback(static_cast<EventCallback*>(data));
    ++running_callbacks;
    try {
        notify(&Tool::event_reached, static_cast<Event&>(*callback->event), status);
    } catch (const std::exception&) {
        channel::journal::count_missed_call();
    }
    callback->function(event, status, callback->user_data);
    --running_callbacks;
    --pending_callbacks;
    try {
        remove_keeper(callback->event);
    } catch (const std::bad_alloc&) {
        // The event then passes for alive, which is better than unwinding through the driver.
    }
}

const StandIn* stand_in_of(const Call& call) {
    return call.objects[0] ? call.objects[0]->find_state<StandIn>() : nullptr;
}

}  // namespace

void create_user_event(Call& call) {
    if (!call.forward()) return;
    if (const auto event = mirror_result(call)) {
        static_cast<Event&>(*event).is_unset = true;
        ++unset_user_events;
    }
}

void set_user_event_status(Call& call) {
    if (call.forward()) stop_counting_as_unset(*call.object<Event>(Param::event));
}

void release_event(Call& call) {
    release_object(call);
    auto* event = call.object<Event>(Param::event);
    if (event != nullptr && !event->alive && !event->is_awaited) stop_counting_as_unset(*event);
}

void set_event_callback(Call& call) {
    const auto function = call.get<EventFunction>(Param::pfn_notify);
    const auto& event = call.objects[0];
    if (function == nullptr || !event) {
        call.forward();
        return;
    }
    // The driver keeps the event until its callbacks have run, and they may use it.
    auto* callback = new EventCallback{function, call.get<void*>(Param::user_data), event};
    add_keeper(*event);
    call.substitute(Param::pfn_notify, &run_event_callback);
    call.substitute(Param::user_data, callback);
    ++pending_callbacks;
    if (call.forward()) return;  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): the callback deletes it.
    --pending_callbacks;
    delete callback;
    remove_keeper(event);
}

void wait_for_device(Call& call) {
    call.forward();
    announce_wait();
}

void get_event_info(Call& call) {
    wait_for_device(call);
    if (call.status != CL_SUCCESS || call.get(Param::param_name) != CL_EVENT_COMMAND_TYPE) return;
    if (const StandIn* stand_in = stand_in_of(call)) call.change_answer(stand_in->command);
}

void get_event_profiling_info(Call& call) {
    const StandIn* stand_in = stand_in_of(call);
    if (call.forward() && stand_in != nullptr && call.get(Param::param_name) <= stand_in->last_time)
        call.again_with({{Param::event, to_word(stand_in->timed.get())}}).forward();
}

cl_int await_until(cl_event event, std::chrono::steady_clock::time_point deadline) {
    using namespace std::chrono_literals;
    using Clock = std::chrono::steady_clock;
    for (const Clock::time_point start = Clock::now();;) {
        const auto status = ask<cl_int>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
        const Clock::time_point now = Clock::now();
        if (status <= CL_COMPLETE || now >= deadline) return status;
        std::this_thread::sleep_for(std::clamp<Clock::duration>((now - start) / 8, 20us, 5ms));
    }
}

bool may_wait_for_device() {
    return !is_any_user_event_unset() && pending_callbacks == 0;
}

bool is_any_user_event_unset() {
    return unset_user_events > 0;
}

bool is_in_callback() {
    return running_callbacks > 0;
}

void announce_wait() {
    if (!is_in_callback()) notify(&Tool::host_waited);
}

}  // namespace clarion::intercept
