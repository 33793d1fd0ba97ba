#include <clarion/event.hpp>

#include "runtime/khronos.hpp"
#include "runtime/polled_wait.hpp"
#include "runtime/queue.hpp"

namespace clarion {

namespace {

cl_event retained(cl_event event) {
    if (event != nullptr && !detail::driver_is_gone()) clRetainEvent(event);
    return event;
}

void release(cl_event event) {
    if (event != nullptr && !detail::driver_is_gone()) clReleaseEvent(event);
}

}  // namespace

Event::Event(const Event& other)
    : queue_(other.queue_),
      first_(retained(other.first_)),
      last_(retained(other.last_)),
      launches_so_far_(other.launches_so_far_) {}

Event::Event(Event&& other) noexcept
    : queue_(std::move(other.queue_)),
      first_(std::exchange(other.first_, nullptr)),
      last_(std::exchange(other.last_, nullptr)),
      launches_so_far_(other.launches_so_far_) {}

Event& Event::operator=(Event other) noexcept {
    std::swap(queue_, other.queue_);
    std::swap(first_, other.first_);
    std::swap(last_, other.last_);
    launches_so_far_ = other.launches_so_far_;
    return *this;
}

Event::~Event() {
    release(first_);
    release(last_);
}

void Event::wait(const Poll& poll) const {
    if (last_ != nullptr) queue_->wait(last_, launches_so_far_, poll);
}

bool Event::is_done() const {
    if (last_ == nullptr) return true;
    queue_->flush();
    return detail::is_over(last_);
}

Milliseconds Event::elapsed() const {
    if (last_ == nullptr) return {};
    wait();
    return detail::event_time(last_, CL_PROFILING_COMMAND_END) -
           detail::event_time(first_ != nullptr ? first_ : last_, CL_PROFILING_COMMAND_START);
}

Event Event::through(const Event& last) const {
    if (last.last_ == nullptr) return *this;
    if (last_ == nullptr) return last;
    if (queue_ != last.queue_)
        throw ArgumentError("Event::through(): the events belong to different Contexts or queues");
    Event both = last;
    release(both.first_);
    both.first_ = retained(first_ != nullptr ? first_ : last_);
    return both;
}

}  // namespace clarion
