#pragma once

#include <clarion/context.hpp>
#include <clarion/detail/flow.hpp>

#include <functional>
#include <span>
#include <vector>

namespace clarion {

/// Optional callbacks of Pipeline::run(). All are called on the thread that runs it.
struct PipelineHooks {
    /// For pieces that are planned in the background. While it is false, the piece's Length is not asked for
    /// until there is nothing else to do.
    std::function<bool(std::size_t piece)> is_ready{};
    /// Follows the last `take` of each piece, in order.
    std::function<void(std::size_t piece)> done{};
    Poll poll{};
};

/// Takes a job from ordinary host memory through a device and back, in pieces. Several threads fill and empty
/// pinned memory while one piece is uploaded, another worked on and a third downloaded. The device holds at
/// most `depth` pieces. If it shares the host's memory, the threads fill and read its buffers themselves.
class Pipeline {
public:
    static constexpr std::size_t depth = 4;

    /// How many elements of an array a piece has, if any. It is asked once, just before the piece is filled.
    using Length = std::function<std::size_t(std::size_t piece)>;

    /// A piece's inputs and then its outputs, as they were added, each of exactly its Length.
    using Buffers = std::span<const Buffer<std::byte>>;

    /// Queues on the Context what makes a piece's outputs. It should not wait, and must not keep the buffers.
    using Work = std::function<void(std::size_t piece, Buffers buffers)>;

    /// The best number of pieces for a job that moves this many bytes in its busier direction.
    [[nodiscard]] static std::size_t pieces_for(const Context& context, std::size_t bytes);

    /// A job of so many pieces. Add its inputs and outputs, then call run().
    Pipeline(Context context, std::size_t pieces) : context_(std::move(context)), pieces_(pieces) {}

    /// `fill(piece, first, std::span<T> part)` writes the piece's elements from `first` on. Several threads
    /// call it at once, with parts of their own.
    template <Element T, class Fill>
    void add_input(Length length, Fill fill) {
        inputs_.push_back(detail::Flow::of<T>(std::move(length), std::move(fill)));
    }

    /// `take(piece, first, std::span<const T> part)` gets the piece's elements in the same way, and only once
    /// the next piece has been filled, so it may overwrite that one's source. If it writes a new array from
    /// start to end, name that as `destination`, and its pages are made ready while the device works.
    template <Element T, class Take>
    void add_output(Length length, Take take, std::span<std::byte> destination = {}) {
        outputs_.push_back(detail::Flow::of<const T>(std::move(length), std::move(take), destination));
    }

    /// Calls `work` for each piece in order, on this thread, and returns when all have been taken. If any
    /// function throws, or the device fails, it waits for what is under way and throws the same.
    void run(const Work& work, const PipelineHooks& hooks = {}) const;

private:
    Context context_;
    std::size_t pieces_;
    std::vector<detail::Flow> inputs_;
    std::vector<detail::Flow> outputs_;
};

}  // namespace clarion
