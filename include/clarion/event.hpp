#pragma once

#include <clarion/opencl.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>

namespace clarion {

namespace detail {
class Queue;
}

/// The unit of all times.
using Milliseconds = std::chrono::duration<double, std::milli>;

/// Called on a waiting thread, about every 20 ms. To stop waiting, throw: the exception passes through, and
/// the work goes on.
using Poll = std::function<void()>;

/// Work that was sent to a device. Dropping an Event neither waits for the work nor cancels it.
class Event {
public:
    /// No work: complete, and took no time.
    Event() = default;
    /// Refers to the same work as `other`.
    Event(const Event& other);
    /// Takes over the work of `other`.
    Event(Event&& other) noexcept;
    /// Refers to the work of `other` instead.
    Event& operator=(Event other) noexcept;
    ~Event();

    /// Blocks until the work is done; throws if it, or work before it, failed.
    void wait(const Poll& poll = {}) const;

    /// Whether wait() would end at once. It has the device start on the work.
    [[nodiscard]] bool is_done() const;

    /// Waits, then gives the time from start to end on the device's clock.
    [[nodiscard]] Milliseconds elapsed() const;

    /// One Event from the start of this one to the end of `last`, for jobs of several commands in one queue.
    [[nodiscard]] Event through(const Event& last) const;

    /// The last command's event, or null for no work. Valid while this Event lives.
    [[nodiscard]] cl_event handle() const noexcept { return last_; }

private:
    friend class detail::Queue;

    std::shared_ptr<detail::Queue> queue_;
    cl_event first_ = nullptr;  // Null unless made by through().
    cl_event last_ = nullptr;
    std::uint64_t launches_so_far_ = 0;
};

}  // namespace clarion
