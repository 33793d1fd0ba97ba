#include "runtime/queue.hpp"

#include <fmt/core.h>

#include "runtime/khronos.hpp"
#include "runtime/polled_wait.hpp"

namespace clarion::detail {

namespace {

thread_local int unprofiled_scopes = 0;

}  // namespace

Unprofiled::Unprofiled() {
    ++unprofiled_scopes;
}

Unprofiled::~Unprofiled() {
    --unprofiled_scopes;
}

cl::CommandQueue open_queue(const cl::Context& context, const Device& device, Timed timed) {
    cl_int status = CL_SUCCESS;
    cl::CommandQueue opened(context, cl::Device(device.handle, true),
                            timed == Timed::yes ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
    check(status, "clCreateCommandQueue", device.label());
    return opened;
}

Queue::Queue(Device device, cl::Context context, cl::CommandQueue queue, bool adopted, const Staging& staging)
    : device_(std::move(device)),
      context_(std::move(context)),
      queue_(std::move(queue)),
      adopted_(adopted),
      finish_at_exit_(queue_()),
      staging_(staging) {
    logged_->handle = queue_;
}

Queue::Queue(std::shared_ptr<Queue> first, cl::CommandQueue queue)
    : Queue(first->device_, first->context_, std::move(queue), false, first->staging_) {
    first_ = std::move(first);
    number_ = ++first_->further_made_;
    ++further_queues;
    // Earlier commands are in no log.
    queue_behind(first_->mark().handle());
}

Queue::~Queue() {
    // Nothing could finish this work later. An adopted queue's owner still can.
    if (!adopted_) clFinish(handle());
    logged_->has_ended = !adopted_;
    if (first_) --further_queues;
}

bool Queue::stages() const noexcept {
    return staging_.forced || (device_.type != DeviceType::cpu && !device_.shares_host_memory);
}

cl_sampler Queue::sampler(const Sampler& wanted) {
    require_unforked();
    const std::scoped_lock held(first().samplers_mutex_);
    auto& samplers = first().samplers_;
    for (const auto& [known, made] : samplers) {
        if (known == wanted) return made();
    }
    cl_int status = CL_SUCCESS;
    const cl::Sampler made(context_, wanted.normalised_coordinates ? CL_TRUE : CL_FALSE,
                           static_cast<cl_addressing_mode>(wanted.addressing),
                           static_cast<cl_filter_mode>(wanted.filter), &status);
    check(status, "clCreateSampler", device_.label());
    return samplers.emplace_back(wanted, made).second();
}

CopyQueues& Queue::copy_queues() {
    require_unforked();
    const Lock held = lock();
    const bool timed = is_recorded(held) && unprofiled_scopes == 0;
    std::optional<CopyQueues>& pair = timed ? timed_copies_ : untimed_copies_;
    return pair ? *pair : pair.emplace(*this, timed ? Timed::yes : Timed::no);
}

void Queue::finish_copies() noexcept {
    for (std::optional<CopyQueues>* pair : {&untimed_copies_, &timed_copies_}) {
        Lock held = lock();
        if (!*pair) continue;
        held.unlock();
        (*pair)->finish();
    }
}

Event Queue::own(cl_event event, std::uint64_t launches_so_far) {
    Event owned;
    owned.queue_ = shared_from_this();
    owned.last_ = event;
    owned.launches_so_far_ = launches_so_far;
    return owned;
}

void Queue::record(const Lock& /*held*/, const Event& event, Timing::Kind kind, std::string_view name,
                   std::size_t bytes) {
    if (first().recordings_.empty() || unprofiled_scopes != 0) return;
    for (Recording* recording : first().recordings_)
        recording->commands.push_back({event, kind, std::string(name), bytes, number_});
}

Event Queue::note_launch(const Lock& held, cl_event event, const std::shared_ptr<const std::string>& kernel,
                         const Range& range) {
    Launch& slot = recent_launches_[launches_ % recent_launches_.size()];
    if (slot.kernel != kernel) slot.kernel = kernel;
    slot.range = range;
    ++launches_;
    if (event == nullptr) return {};
    Event launch = own(event, launches_);
    record(held, launch, Timing::Kind::kernel, *kernel, 0);
    return launch;
}

Event Queue::note_transfer(cl_int status, cl_event event, std::uint64_t launches_before, const char* name,
                           const char* call, std::size_t bytes) {
    if (status != CL_SUCCESS) fail(status, call, fmt::format("the {} of {} bytes", name, bytes));
    Event transfer = own(event, launches_before);
    record(lock(), transfer, Timing::Kind::transfer, name, bytes);
    return transfer;
}

Event Queue::note_transfer_beside(cl_int status, cl_event event, const Event& after, Timed timed,
                                  const char* name, const char* call, std::size_t bytes) {
    if (status == CL_SUCCESS && timed == Timed::no) return own(event, after.launches_so_far_);
    return note_transfer(status, event, after.launches_so_far_, name, call, bytes);
}

Event Queue::as_one_command(const std::function<Event()>& queue_commands) {
    // The others are not kept out while earlier work ends, which may be waiting for them.
    finish();
    return exclusively(queue_commands);
}

Event Queue::exclusively(const std::function<Event()>& queue_commands) {
    require_unforked();
    const std::scoped_lock closed(gate_);
    sole_user_ = std::this_thread::get_id();
    const auto leave = [](std::atomic<std::thread::id>* user) { *user = std::thread::id(); };
    const std::unique_ptr<std::atomic<std::thread::id>, decltype(leave)> until_return(&sole_user_, leave);
    return queue_commands();
}

Event Queue::mark() {
    require_unforked();
    const std::uint64_t launches_before = launches_;
    cl_event event = nullptr;
    const cl_int status = clEnqueueMarkerWithWaitList(handle(), 0, nullptr, &event);
    if (status != CL_SUCCESS) fail(status, "clEnqueueMarkerWithWaitList", "the queue");
    Event marker = own(event, launches_before);
    flush();
    return marker;
}

void Queue::wait_for(const Event& event) const {
    if (event.handle() == nullptr) return;
    if (event.queue_->context()() != context_()) {
        throw ArgumentError(
            "Context::wait_for(): the event belongs to another Context; wait() for it on the host",
            CL_INVALID_CONTEXT);
    }
    event.queue_->flush();
    queue_behind(event.handle());
}

void Queue::queue_behind(cl_event event) const {
    const cl_int status = clEnqueueBarrierWithWaitList(handle(), 1, &event, nullptr);
    if (status != CL_SUCCESS) fail(status, "clEnqueueBarrierWithWaitList", "the queue");
}

void Queue::flush() const {
    require_unforked();
    const cl_int status = clFlush(handle());
    if (status != CL_SUCCESS) fail(status, "clFlush", "the queue");
}

void Queue::wait(cl_event event, std::uint64_t launches_before, const Poll& poll) {
    require_unforked();
    if (poll) {
        flush();
        poll_until_over(event, device_.type, poll);
    }
    const cl_int status = clWaitForEvents(1, &event);
    cl_int outcome = CL_COMPLETE;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof outcome, &outcome, nullptr);
    // The wait's own status only says that something failed; the event's says how.
    if (outcome < 0) fail_late(outcome, "clWaitForEvents", "a command");
    if (status != CL_SUCCESS) fail_late(status, "clWaitForEvents", "a command");
    confirm(launches_before);
}

void Queue::finish(const Poll& poll) {
    require_unforked();
    if (poll && may_be_busy()) {
        mark().wait(poll);
        return;
    }
    const std::uint64_t launches_before = launches_;
    const cl_int status = clFinish(handle());
    if (status != CL_SUCCESS) fail_late(status, "clFinish", "the queue");
    confirm(launches_before);
}

/// With a kernel, that is: transfers end soon by themselves, unless they wait for another queue.
bool Queue::may_be_busy() const {
    const Lock held = lock();
    return adopted_ || any_is_further() || launches_ != confirmed_launches_;
}

void Queue::confirm(std::uint64_t launches) {
    const Lock held = lock();
    confirmed_launches_ = std::max(confirmed_launches_, launches);
}

std::string Queue::unconfirmed_launches() const {
    const Lock held = lock();
    const std::uint64_t count = launches_ - confirmed_launches_;
    if (count == 0) return {};
    const std::uint64_t shown = std::min<std::uint64_t>(count, recent_launches_.size());
    std::string text = "\nlaunched since the last good synchronisation:";
    if (count > shown) text += fmt::format("\n  {} earlier launches, then", count - shown);
    for (std::uint64_t number = launches_ - shown; number < launches_; ++number) {
        const Launch& launch = recent_launches_[number % recent_launches_.size()];
        text += fmt::format("\n  {}() over {}", *launch.kernel, to_string(launch.range));
    }
    return text;
}

void Queue::fail_late(cl_int status, std::string_view call, std::string_view object) const {
    throw Error(base::describe_failure(status, call, fmt::format("{} on {}", object, device_.label())) +
                    unconfirmed_launches(),
                status);
}

void Queue::fail(cl_int status, std::string_view call, std::string_view object) const {
    if (base::may_report_earlier_fault(status)) fail_late(status, call, object);
    throw Error(base::describe_failure(status, call, fmt::format("{} on {}", object, device_.label())),
                status);
}

void Queue::attach(Recording& recording) {
    require_unforked();
    const Lock held = lock();
    first().recordings_.push_back(&recording);
}

void Queue::detach(Recording& recording) {
    if (driver_was_forked()) return;
    const Lock held = lock();
    std::erase(first().recordings_, &recording);
}

}  // namespace clarion::detail
