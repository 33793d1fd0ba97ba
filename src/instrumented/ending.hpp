#pragma once

// An event can cost a GPU's driver more than the launch itself: 7 µs beside 4 on a profiled queue of
// NVIDIA's. So launches that follow one another in an in-order queue form a series, with one marker at its
// end.

#include <atomic>

#include "instrumented/context.hpp"
#include "intercept/mirror/objects.hpp"

namespace clarion::instrumented {

class Series;

/// Negative for a failure, and positive until the command has ended.
cl_int state_of(const Owned<cl_event>& event);

/// Tells when a launch has ended: by its own event, or by the marker of its series. Any thread may use it.
class Ending {
public:
    explicit Ending(Owned<cl_event> event) : event_(std::move(event)), state_(ask_driver) {}
    explicit Ending(std::weak_ptr<Series> series) : series_(std::move(series)), is_shared_(true) {}

    [[nodiscard]] bool is_shared() const { return is_shared_; }

    /// As state_of(). It stays CL_QUEUED until there is a marker.
    [[nodiscard]] cl_int state() const;
    [[nodiscard]] bool has_ended() const { return state() <= CL_COMPLETE; }

    /// Has a marker sent to the device if there is none yet, unless another thread is busy with the queue.
    void hasten() const;

    void wait() const;

private:
    friend class Series;
    static constexpr cl_int ask_driver = CL_QUEUED + 1;

    std::weak_ptr<Series> series_;
    Owned<cl_event> event_;  ///< It is set before `state_` says to ask the driver.
    mutable std::atomic<cl_int> state_ = CL_QUEUED;
    bool is_shared_ = false;
};

/// The latest launches of one of the program's queues. It has to be closed before the queue gets any other
/// command, or is flushed, finished or released: whatever wait covers a launch then covers its marker too.
class Series : public std::enable_shared_from_this<Series> {
public:
    static constexpr unsigned max_launches = 32;

    /// Null where each launch keeps its own event: out of order, and on a CPU, whose drivers make one anyway.
    static Series* of(const intercept::Queue& queue);

    explicit Series(cl_command_queue queue) : queue_(queue) {}

    /// `enqueue` queues a launch, and gives its event if it is asked for one. It may throw.
    template <class Enqueue>
    std::shared_ptr<Ending> add(bool needs_event, Enqueue enqueue) {
        const std::lock_guard lock(mutex_);
        // A lone launch between other commands is better off with an event than with a marker.
        if (needs_event || !follows_launch_) {
            mark_end();
            auto own = std::make_shared<Ending>(enqueue(true));
            follows_launch_ = true;
            return own;
        }
        if (!open_) open_ = std::make_shared<Ending>(weak_from_this());
        std::shared_ptr<Ending> shared = open_;
        enqueue(false);
        if (++length_ == max_launches) mark_end();
        return shared;
    }

    void close();

private:
    friend class Ending;

    /// Hold the mutex.
    void mark_end();

    std::mutex mutex_;
    cl_command_queue queue_;  ///< It is alive while there is an `open_`.
    std::shared_ptr<Ending> open_;
    unsigned length_ = 0;
    bool follows_launch_ = false;
};

}  // namespace clarion::instrumented
