#include "channel/journal.hpp"
#include "intercept/handlers/handlers.hpp"
#include "intercept/mirror/registry.hpp"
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
