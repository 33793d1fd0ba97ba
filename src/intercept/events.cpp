#include "intercept/handlers.hpp"
#include "intercept/registry.hpp"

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
    if (call.forward()) stop_counting_as_unset(*call.object<Event>("event"));
}

void release_event(Call& call) {
    release_object(call);
    auto* event = call.object<Event>("event");
    if (event != nullptr && !event->alive && !event->is_awaited) stop_counting_as_unset(*event);
}

void set_event_callback(Call& call) {
    const auto function = call.get<EventFunction>("pfn_notify");
    const auto& event = call.objects[0];
    if (function == nullptr || !event) {
        call.forward();
        return;
    }
    // The driver keeps the event until its callbacks have run, and they may use it.
    auto* callback = new EventCallback{function, call.get<void*>("user_data"), event};
    add_keeper(*event);
    const auto given = call.arguments;
    call.arguments[call.index_of("pfn_notify")] = to_word(&run_event_callback);
    call.arguments[call.index_of("user_data")] = to_word(callback);
    ++pending_callbacks;
    const bool is_registered = call.forward();
    call.arguments = given;
    if (is_registered) return;  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): the callback deletes it.
    --pending_callbacks;
    delete callback;
    remove_keeper(event);
}

void wait_for_device(Call& call) {
    call.forward();
    after_waiting();
}

bool may_wait_for_device() {
    return !is_any_user_event_unset() && pending_callbacks == 0;
}

bool is_any_user_event_unset() {
    return unset_user_events > 0;
}

void flush_queue_of(const Event& event, const Object* waiting) {
    // The last release of a queue flushes it.
    if (event.queue && event.queue.get() != waiting && event.queue->references > 0)
        driver.clFlush(static_cast<cl_command_queue>(event.queue->handle));
}

void after_waiting() {
    if (running_callbacks == 0) collect_finished_launches();
}

}  // namespace clarion::intercept
