#include <algorithm>
#include <utility>

#include "intercept/command_buffers/command_buffer.hpp"
#include "intercept/handlers/extension_calls.hpp"
#include "intercept/handlers/handlers.hpp"
#include "intercept/mirror/mirror.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/query.hpp"
#include "intercept/routes.hpp"
#include "intercept/stand_in.hpp"
#include "intercept/tool.hpp"

namespace clarion::intercept {

namespace {

constexpr cl_uint command_buffer_state = 0x1297;
constexpr cl_uint pending_state = 2;
constexpr cl_command_type command_buffer_command = 0x12A8;

Reference retained_event(cl_event event) {
    return retained(event, driver.clRetainEvent, driver.clReleaseEvent);
}

/// Tools may still be told of the event while this lasts.
Reference kept_alive(const std::shared_ptr<Object>& event) {
    add_keeper(*event);
    return {event->handle, [event, own = retained_event(static_cast<cl_event>(event->handle))](void*) {
                remove_keeper(event);
            }};
}

/// One run of a command buffer, as ordinary commands that every tool sees.
class Replay {
public:
    Replay(Call& call, const Queue& queue)
        : call_(call), queue_(queue), enqueued_(std::make_shared<channel::CallStack>(call.stack())) {}
    Replay(const Replay&) = delete;
    Replay& operator=(const Replay&) = delete;

    ~Replay() {
        for (cl_event event : events_) {
            if (event != nullptr) dispatch(core_function(Api::clReleaseEvent), {to_word(event)});
        }
    }

    /// Returns the event of the whole. A failure ends the program's call, and gives null.
    Reference run(const std::list<RecordedCommand>& commands) {
        for (const RecordedCommand& command : commands) {
            std::vector<cl_event> earlier;
            earlier.reserve(command.waits_for.size());
            for (const std::size_t position : command.waits_for) earlier.push_back(events_[position]);
            const std::vector<cl_event> waits = wait_list_with(earlier);
            // With no wait list, a marker would wait for commands outside the command buffer.
            if (command.function.command == CommandType::marker && waits.empty()) {
                events_.push_back(nullptr);
            } else if (!enqueue(command, waits)) {
                return nullptr;
            }
        }
        const RecordedCommand marker{.function = core_function(Api::clEnqueueMarkerWithWaitList),
                                     .recorded = *enqueued_};
        if (!enqueue(marker, wait_list_with(events_))) return nullptr;

        const auto whole = known_object(ObjectType::event, events_.back());
        Reference end = kept_alive(whole);
        if (cl_event* out = call_.event_out()) {
            cl_event first = *std::ranges::find_if(events_, [](cl_event event) { return event != nullptr; });
            // The command buffer was queued, submitted and started when its first command was.
            whole->state<StandIn>(
                StandIn{retained_event(first), command_buffer_command, CL_PROFILING_COMMAND_START});
            *out = std::exchange(events_.back(), nullptr);
        }
        call_.end_with(CL_SUCCESS);
        return end;
    }

private:
    [[nodiscard]] std::vector<cl_event> wait_list_with(std::vector<cl_event> own) const {
        std::erase(own, nullptr);
        const auto given = call_.list<cl_event>(Param::event_wait_list);
        own.insert(own.end(), given.begin(), given.end());
        return own;
    }

    bool enqueue(const RecordedCommand& command, const std::vector<cl_event>& waits) {
        Call step = Call(command.function, command.arguments)
                        .again_with({{Param::command_queue, to_word(queue_.handle)},
                                     {Param::num_events_in_wait_list, waits.size()},
                                     {Param::event_wait_list, waits.empty() ? 0 : to_word(waits.data())},
                                     {Param::event, to_word(&events_.emplace_back())}});
        step.set_origin(command.recorded, enqueued_);
        dispatch(step);
        if (step.status == CL_SUCCESS) return true;
        call_.end_with(step.status);
        call_.is_explained = step.is_explained;
        return false;
    }

    Call& call_;
    const Queue& queue_;
    std::shared_ptr<const channel::CallStack> enqueued_;
    std::vector<cl_event> events_;  ///< For each command so far.
};

/// Null unless the call is plainly valid and the queue is like the one that was recorded for.
std::shared_ptr<Queue> queue_for_replay(const Call& call, const CommandBuffer& buffer) {
    if ((call.get(Param::num_events_in_wait_list) == 0) != (call.get(Param::event_wait_list) == 0))
        return nullptr;
    const auto* given = call.get<const cl_command_queue*>(Param::queues);
    if (call.get(Param::num_queues) != (given != nullptr ? 1 : 0)) return nullptr;
    if (given == nullptr) return buffer.queue;
    auto queue = std::dynamic_pointer_cast<Queue>(find_object(*given));
    const bool is_alike = queue && queue->context == buffer.context &&
                          queue->device == buffer.queue->device &&
                          queue->properties == buffer.queue->properties;
    return is_alike ? queue : nullptr;
}

bool has_ended(const Reference& event) {
    return ask<cl_int>(driver.clGetEventInfo, static_cast<cl_event>(event.get()),
                       CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE;
}

/// As if the program had asked, so that tools learn what the program does.
bool is_seen_to_have_ended(const Reference& event) {
    cl_int state = CL_COMPLETE;
    dispatch(core_function(Api::clGetEventInfo),
             {to_word(event.get()), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, to_word(&state)});
    return state <= CL_COMPLETE;
}

void leave_to_driver(Call& call, const std::vector<std::string>& kernels, const std::string& obstacle) {
    if (!call.forward()) return;
    for (const std::string& name : kernels) {
        count_launch(name);
        notify(&Tool::unseen_launch, name, "it ran from a command buffer " + obstacle);
    }
    account_for_unseen_command(call.function.name);
}

}  // namespace

void enqueue_command_buffer(Call& call) {
    auto* buffer = call.object<CommandBuffer>(Param::command_buffer);
    if (buffer == nullptr) return pass_on(call);
    std::unique_lock lock(buffer->mutex);
    const auto queue =
        buffer->obstacle.empty() && buffer->is_finalized ? queue_for_replay(call, *buffer) : nullptr;
    if (!queue) {
        const std::vector<std::string> kernels = buffer->kernel_names;
        const std::string obstacle =
            buffer->obstacle.empty() ? "on another kind of queue than its own" : buffer->obstacle;
        lock.unlock();
        return leave_to_driver(call, kernels, obstacle);
    }
    std::erase_if(buffer->runs, has_ended);
    if (!buffer->runs.empty() && !buffer->is_simultaneous) return call.end_with(CL_INVALID_OPERATION);
    lock.unlock();
    Reference end = Replay(call, *queue).run(buffer->commands);
    lock.lock();
    if (end && buffer->has_pending_state) buffer->runs.push_back(std::move(end));
}

void get_command_buffer_info(Call& call) {
    auto* buffer = call.object<CommandBuffer>(Param::command_buffer);
    if (!call.forward() || buffer == nullptr || call.get(Param::param_name) != command_buffer_state) return;
    std::unique_lock lock(buffer->mutex);
    const std::vector<Reference> runs = buffer->runs;
    lock.unlock();
    if (!std::ranges::all_of(runs, is_seen_to_have_ended)) call.change_answer(pending_state);
}

}  // namespace clarion::intercept
