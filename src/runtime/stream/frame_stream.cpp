// Whose turn it is with each frame of a stream. FrameSlots moves them.

#include <fmt/core.h>

#include <clarion/error.hpp>
#include <clarion/frame_stream.hpp>

#include <condition_variable>
#include <future>
#include <limits>

#include "runtime/lifetime.hpp"
#include "runtime/stream/frame_slots.hpp"

namespace clarion::detail {

/// The slots of frames `popped` up to `pushed` are the consumer's, and the rest the producer's. So the mutex
/// is never held across a call to the device or to the user.
struct FrameRing::State {
    using Lock = std::unique_lock<std::mutex>;

    State(std::shared_ptr<FrameSlots> own_slots, Work own_work)
        : work(std::move(own_work)), slots(std::move(own_slots)) {}

    [[nodiscard]] bool has_room() const { return pushed - popped < slots->size(); }
    [[nodiscard]] bool has_frame() const { return pushed != popped; }

    [[nodiscard]] Lock lock_unless_failed() {
        Lock lock(mutex);
        if (failure) std::rethrow_exception(failure);
        return lock;
    }

    template <class Change>
    void announce(const Change& change) {
        const Lock lock(mutex);
        change();
        changed.notify_all();
    }

    /// After a failure here, nothing is known of the slots.
    template <class Calls>
    void on_device(const Calls& calls) {
        try {
            calls();
        } catch (...) {
            announce([&] { failure = failure ? failure : std::current_exception(); });
            throw;
        }
    }

    /// A failure ends the wait too, so that the waiting thread's next call reports it.
    template <class Condition>
    bool wait_at_most(const Condition& condition, Milliseconds timeout) {
        constexpr Milliseconds longest = std::chrono::years(100);  // More overflows the clock.
        Lock lock(mutex);
        return changed.wait_for(lock, timeout > Milliseconds{} ? std::min(timeout, longest) : Milliseconds{},
                                [&] { return failure || condition(); });
    }

    /// Waits for the condition or for `other_side_ended`, and gives the condition.
    template <class Condition>
    bool wait_until(const Condition& condition, const bool& other_side_ended) {
        Lock lock(mutex);
        changed.wait(lock, [&] { return other_side_ended || condition(); });
        return condition();
    }

    FrameSlots::Slot& finished_oldest(std::string_view call) {
        Lock lock = lock_unless_failed();
        if (!has_frame()) {
            throw ArgumentError(fmt::format(
                "FrameStream::{}(): no frame is in flight; push() one first, or wait_for_frame() if another "
                "thread does that",
                call));
        }
        FrameSlots::Slot& slot = slots->of_frame(popped);
        lock.unlock();
        on_device([&] { FrameSlots::wait(slot); });
        return slot;
    }

    Work work;  // Outlives the slots, and so whatever it queued.
    std::shared_ptr<FrameSlots> slots;

    std::mutex mutex;
    std::condition_variable changed;
    std::uint64_t pushed = 0;
    std::uint64_t popped = 0;
    bool input_is_lent = false;
    std::exception_ptr failure;
};

FrameRing::FrameRing(const Context& context, Array input, Array output, Work work,
                     const FrameStreamOptions& options)
    : state_(std::make_unique<State>(make_handle_owner<FrameSlots>(context, input, output, options),
                                     std::move(work))) {}

FrameRing::FrameRing(FrameRing&& other) noexcept = default;
FrameRing& FrameRing::operator=(FrameRing&& other) noexcept = default;
FrameRing::~FrameRing() = default;

FrameRing::State& FrameRing::state() const {
    require_unforked();
    if (!state_) throw ArgumentError("FrameStream: this stream was moved from");
    return *state_;
}

std::size_t FrameRing::samples_in(const ImageShape& shape) {
    constexpr std::size_t most = std::numeric_limits<std::size_t>::max();
    if (shape.width == 0 || shape.height == 0 || shape.channels <= most / shape.width / shape.height)
        return shape.size();
    throw ArgumentError(fmt::format("FrameStream: a frame of {}x{}x{} is larger than any memory", shape.width,
                                    shape.height, shape.channels),
                        CL_INVALID_BUFFER_SIZE);
}

void* FrameRing::next_input() {
    State& ring = state();
    const State::Lock lock = ring.lock_unless_failed();
    if (!ring.has_room()) {
        throw ArgumentError(fmt::format(
            "FrameStream::next_input(): the stream is full, at its depth of {}; pop() a frame first, or "
            "wait_for_room() if another thread does that",
            ring.slots->size()));
    }
    ring.input_is_lent = true;
    return ring.slots->of_frame(ring.pushed).input.host;
}

void FrameRing::push() {
    State& ring = state();
    State::Lock lock = ring.lock_unless_failed();
    if (!std::exchange(ring.input_is_lent, false))
        throw ArgumentError("FrameStream::push(): there is no frame to send; fill next_input() first");
    FrameSlots::Slot& slot = ring.slots->of_frame(ring.pushed);
    lock.unlock();

    ring.on_device([&] { ring.slots->send(slot); });
    try {
        ring.work(slot.input.on_device, slot.output.on_device);
    } catch (...) {
        ring.on_device([&] {
            ring.slots->recall(slot);
            FrameSlots::wait(slot);
        });
        throw;
    }
    ring.on_device([&] { ring.slots->recall(slot); });
    ring.announce([&] { ++ring.pushed; });
}

std::pair<const void*, const void*> FrameRing::front() {
    const FrameSlots::Slot& slot = state().finished_oldest("front");
    return {slot.input.host, slot.output.host};
}

void FrameRing::pop() {
    State& ring = state();
    ring.finished_oldest("pop");
    ring.announce([&] { ++ring.popped; });
}

std::size_t FrameRing::in_flight() const {
    State& ring = state();
    const State::Lock lock(ring.mutex);
    return ring.pushed - ring.popped;
}

bool FrameRing::full() const {
    return in_flight() == state().slots->size();
}

bool FrameRing::wait_for_room(Milliseconds timeout) const {
    State& ring = state();
    return ring.wait_at_most([&] { return ring.has_room(); }, timeout);
}

bool FrameRing::wait_for_frame(Milliseconds timeout) const {
    State& ring = state();
    return ring.wait_at_most([&] { return ring.has_frame(); }, timeout);
}

void FrameRing::run(const std::function<bool()>& fill, const std::function<void()>& take) {
    State& ring = state();
    bool producer_ended = false;
    bool consumer_ended = false;
    // Gives what a side threw, and wakes the other.
    const auto run_side = [&](const auto& loop, bool& ended) {
        std::exception_ptr thrown;
        try {
            loop();
        } catch (...) {
            thrown = std::current_exception();
        }
        ring.announce([&] { ended = true; });
        return thrown;
    };
    const auto consume = [&] {
        while (ring.wait_until([&] { return ring.has_frame(); }, producer_ended)) {
            take();
            pop();
        }
    };
    const auto produce = [&] {
        const auto may_fill = [&] { return ring.has_room() && !consumer_ended; };
        while (ring.wait_until(may_fill, consumer_ended) && fill()) push();
    };

    auto consumer = std::async(std::launch::async, [&] { return run_side(consume, consumer_ended); });
    const std::exception_ptr from_producer = run_side(produce, producer_ended);
    // The consumer's failure concerns an earlier frame.
    if (const std::exception_ptr from_consumer = consumer.get()) std::rethrow_exception(from_consumer);
    if (from_producer) std::rethrow_exception(from_producer);
}

}  // namespace clarion::detail
