#pragma once

#include <clarion/context.hpp>
#include <clarion/image.hpp>

#include <functional>
#include <memory>
#include <span>
#include <utility>

namespace clarion {

/// How frames get to the device and back. Either way works on any device.
enum class FrameTransfer {
    automatic,  ///< `map` on a CPU, else `copy`.
    copy,       ///< Through pinned memory, while the device works on another frame.
    map,        ///< The host and the kernels use the same buffers, which costs nothing if they share memory.
};

/// The largest FrameStreamOptions::depth.
inline constexpr std::size_t max_frame_stream_depth = 64;

/// The options of a FrameStream.
struct FrameStreamOptions {
    std::size_t depth = 4;  ///< The most frames in flight. Each has an input and an output of its own.
    FrameTransfer transfer = FrameTransfer::automatic;
};

namespace detail {

/// A FrameStream without its types.
class FrameRing {
public:
    struct Array {
        std::size_t count;
        std::size_t element_size;
    };
    using Work = std::function<void(const Memory& input, const Memory& output)>;

    FrameRing(const Context& context, Array input, Array output, Work work,
              const FrameStreamOptions& options);
    FrameRing(FrameRing&& other) noexcept;
    FrameRing& operator=(FrameRing&& other) noexcept;
    ~FrameRing();

    /// As ImageShape::size(), but throws if that overflows.
    static std::size_t samples_in(const ImageShape& shape);

    void* next_input();
    void push();
    std::pair<const void*, const void*> front();
    void pop();
    [[nodiscard]] std::size_t in_flight() const;
    [[nodiscard]] bool full() const;
    [[nodiscard]] bool wait_for_room(Milliseconds timeout) const;
    [[nodiscard]] bool wait_for_frame(Milliseconds timeout) const;
    void run(const std::function<bool()>& fill, const std::function<void()>& take);

private:
    struct State;

    [[nodiscard]] State& state() const;

    std::unique_ptr<State> state_;
};

}  // namespace detail

/// Sends frames of one size through some work on a device, and gives the results in order. One frame's
/// upload, another's kernels and a third's download run at once; on a CPU device nothing is copied. The
/// stream owns the frames' memory, which the caller fills and reads in place.
///
/// A frame is in flight from push() until pop(). One thread may produce while another consumes. Once the
/// device has failed, every call that would hand over a frame throws that Error. Dropping the stream waits
/// for the device, and discards the frames in flight.
template <Element In, Element Out = In>
class FrameStream {
public:
    /// A finished frame, valid until it is popped.
    struct Frame {
        std::span<const In> input;  ///< As it was filled, unless the work writes to it.
        std::span<const Out> output;
    };

    /// For each frame, `work(const Buffer<In>& input, const Buffer<Out>& output)` queues on `context` what
    /// makes the output. It should not wait, and must not use the buffers after it returns.
    template <class Work>
    FrameStream(const Context& context, std::size_t input_size, std::size_t output_size, Work work,
                const FrameStreamOptions& options = {})
        : input_size_(input_size),
          output_size_(output_size),
          ring_(
              context, {input_size, sizeof(In)}, {output_size, sizeof(Out)},
              [work = std::move(work)](const detail::Memory& input, const detail::Memory& output) mutable {
                  const Buffer<In> typed_input(input);
                  const Buffer<Out> typed_output(output);
                  work(typed_input, typed_output);
              },
              options) {}

    /// The same for packed images of one shape: `work` takes a DeviceImage<In> and a DeviceImage<Out>.
    template <class Work>
    FrameStream(const Context& context, const ImageShape& shape, Work work,
                const FrameStreamOptions& options = {})
        : FrameStream(
              context, detail::FrameRing::samples_in(shape), shape.size(),
              [shape, work = std::move(work)](const Buffer<In>& input, const Buffer<Out>& output) mutable {
                  const DeviceImage<In> input_image{shape, input};
                  const DeviceImage<Out> output_image{shape, output};
                  work(input_image, output_image);
              },
              options) {}

    /// The memory to fill with the next frame, valid until push(). Throws an ArgumentError if full().
    [[nodiscard]] std::span<In> next_input() { return {static_cast<In*>(ring_.next_input()), input_size_}; }

    /// Calls the work for that frame and sends it off, without waiting. If the work throws, nothing is sent.
    void push() { ring_.push(); }

    /// Waits for the oldest frame in flight. Throws an ArgumentError if empty().
    [[nodiscard]] Frame front() {
        const auto [input, output] = ring_.front();
        return {{static_cast<const In*>(input), input_size_},
                {static_cast<const Out*>(output), output_size_}};
    }

    /// Waits as front() does, and gives that frame's memory back to the stream.
    void pop() { ring_.pop(); }

    /// The number of frames that are pushed and not yet popped.
    [[nodiscard]] std::size_t in_flight() const { return ring_.in_flight(); }
    /// Whether no frame is in flight.
    [[nodiscard]] bool empty() const { return in_flight() == 0; }
    /// Whether there is no room for another frame.
    [[nodiscard]] bool full() const { return ring_.full(); }

    /// For a producer with a thread of its own: waits until not full(), and gives false if time runs out.
    [[nodiscard]] bool wait_for_room(Milliseconds timeout) const { return ring_.wait_for_room(timeout); }

    /// For a consumer with a thread of its own: waits until not empty(), and gives false if time runs out.
    [[nodiscard]] bool wait_for_frame(Milliseconds timeout) const { return ring_.wait_for_frame(timeout); }

    /// Streams until `fill` gives false instead of filling a frame. `take` gets each frame as soon as it is
    /// done, on another thread. If `fill` or the work throws, the frames before are still taken; if `take`
    /// throws, its frame stays at the front. Either way run() then throws the same.
    void run(const std::function<bool(std::span<In>)>& fill, const std::function<void(const Frame&)>& take) {
        ring_.run([&] { return fill(next_input()); }, [&] { take(front()); });
    }

private:
    std::size_t input_size_;
    std::size_t output_size_;
    detail::FrameRing ring_;
};

}  // namespace clarion
