#pragma once

#include <clarion/pipeline.hpp>

#include <algorithm>

#include "runtime/queue.hpp"

namespace clarion::detail {

/// A Pipeline's job or a single transfer, in the form that both share.
struct TransferJob {
    std::size_t pieces = 0;
    std::span<const Flow> inputs{};
    std::span<const Flow> outputs{};
    /// Where a piece's array lies on the device. Arrays count the inputs and then the outputs. It is not
    /// asked until the device has done with the piece that is Pipeline::depth before.
    std::function<Place(std::size_t piece, std::size_t array, std::size_t bytes)> place{};
    std::function<void(std::size_t piece)> work{};
    PipelineHooks hooks{};

    [[nodiscard]] const Flow& flow(std::size_t array) const {
        return array < inputs.size() ? inputs[array] : outputs[array - inputs.size()];
    }
};

/// Elements of a piece's array, and where they lie on the device.
struct Stretch {
    const Flow* flow;
    std::size_t piece;
    std::size_t first;
    std::size_t count;
    Place place;

    [[nodiscard]] std::size_t bytes() const { return count * flow->element_size; }

    /// Of about `bytes` each, and at least an element.
    [[nodiscard]] std::size_t parts(std::size_t bytes) const {
        return (count + per_part(bytes) - 1) / per_part(bytes);
    }

    [[nodiscard]] Stretch part(std::size_t index, std::size_t bytes) const {
        const std::size_t skipped = index * per_part(bytes);
        return {flow,
                piece,
                first + skipped,
                std::min(per_part(bytes), count - skipped),
                {place.buffer, place.offset + skipped * flow->element_size}};
    }

    /// Fills or takes one part, where the whole stretch lies at `host`, and gives that part's memory.
    std::span<std::byte> visit_part(std::size_t index, std::size_t bytes, std::byte* host) const {
        const Stretch own = part(index, bytes);
        const std::span memory(host + (own.place.offset - place.offset), own.bytes());
        flow->visit(piece, own.first, memory.data(), own.count);
        return memory;
    }

private:
    [[nodiscard]] std::size_t per_part(std::size_t bytes) const {
        return std::max<std::size_t>(1, bytes / flow->element_size);
    }
};

/// A piece's arrays, without those that are empty.
struct PieceArrays {
    std::vector<Stretch> inputs;
    std::vector<Stretch> outputs;

    PieceArrays(const TransferJob& job, std::size_t piece);
};

/// The most that one thread copies at a time.
inline std::size_t task_bytes(const Queue& queue) {
    return queue.staging().block_bytes / 16;
}

/// Through pinned memory.
Event run_staged(Queue& queue, const TransferJob& job);

/// By mapping the device's buffers, which costs nothing where it shares the host's memory.
Event run_mapped(Queue& queue, const TransferJob& job);

/// Either of those. The Event spans the transfers of a job of one piece.
Event run_transfer(Queue& queue, const TransferJob& job);

}  // namespace clarion::detail
