#include <fmt/core.h>

#include <clarion/error.hpp>
#include <clarion/pipeline.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/memory/memory_state.hpp"
#include "runtime/staging/transfer.hpp"

namespace clarion {

namespace detail {

PieceArrays::PieceArrays(const TransferJob& job, std::size_t piece) {
    for (std::size_t array = 0; array < job.inputs.size() + job.outputs.size(); ++array) {
        const Flow& flow = job.flow(array);
        const std::size_t count = flow.length(piece);
        if (count > SIZE_MAX / flow.element_size)
            throw ArgumentError(
                fmt::format("Pipeline: a piece of {} elements is larger than any memory", count));
        const Stretch whole{&flow, piece, 0, count, job.place(piece, array, count * flow.element_size)};
        if (count != 0) (array < job.inputs.size() ? inputs : outputs).push_back(whole);
    }
}

Event run_transfer(Queue& queue, const TransferJob& job) {
    require_unforked();
    if (job.pieces == 0) return {};
    return queue.stages() ? run_staged(queue, job) : run_mapped(queue, job);
}

}  // namespace detail

std::size_t Pipeline::pieces_for(const Context& context, std::size_t bytes) {
    const std::size_t block = context.queue()->staging().block_bytes;
    // Each piece costs some calls to the driver, and the first and the last are overlapped only in part. So
    // their best number is a square root, until they would take too much of the device's memory.
    const double balanced =
        std::round(std::sqrt(3 * static_cast<double>(bytes) / static_cast<double>(block)));
    return std::max({std::size_t{1}, static_cast<std::size_t>(balanced), bytes / (4 * block)});
}

void Pipeline::run(const Work& work, const PipelineHooks& hooks) const {
    if (!work) throw ArgumentError("Pipeline::run(): `work` is empty");
    const std::size_t arrays = inputs_.size() + outputs_.size();
    std::vector<detail::Memory> held(depth * arrays);
    std::vector<Buffer<std::byte>> buffers(depth * arrays);
    const auto place = [&](std::size_t piece, std::size_t array, std::size_t bytes) {
        const std::size_t slot = piece % depth * arrays + array;
        buffers[slot] = {};
        if (held[slot].size() < bytes) {
            // With room for a later piece that is a little larger. The names are not the operators' own,
            // since these buffers are written from outside the queue's order.
            const std::size_t most = context_.device().max_allocation;
            const std::size_t step = std::max<std::size_t>(1, std::bit_floor(bytes) / 8);
            const std::size_t size = bytes >= most ? bytes : std::min(most, (bytes + step - 1) / step * step);
            held[slot] = {};
            held[slot] =
                context_.lend_on_device(fmt::format("clarion pipeline {} {}", piece % depth, array), size, 1);
        }
        buffers[slot] =
            bytes != 0 ? Buffer<std::byte>(held[slot].first(bytes)) : context_.allocate<std::byte>(0);
        return detail::Place{buffers[slot].handle()};
    };
    const auto work_on = [&](std::size_t piece) {
        const std::size_t first = piece % depth * arrays;
        // The work may use other queues: they follow the uploads, and this queue follows them.
        std::vector<detail::Use> uses;
        for (const detail::Memory& memory : std::span(held).subspan(first, arrays)) {
            if (memory.size() != 0) uses.push_back(use_of(memory, true));
        }
        claim(*context_.queue(), uses);
        try {
            work(piece, std::span(buffers).subspan(first, arrays));
        } catch (...) {
            order(*context_.queue(), uses);
            throw;
        }
        order(*context_.queue(), uses);
    };
    detail::run_transfer(*context_.queue(),
                         {pieces_, inputs_, outputs_, std::cref(place), std::cref(work_on), hooks});
}

}  // namespace clarion
