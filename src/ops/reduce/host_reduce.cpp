// reduce() over host arrays, in pieces.

#include <algorithm>

#include "ops/common/host_inputs.hpp"
#include "ops/common/overlap.hpp"
#include "ops/common/rounding.hpp"
#include "ops/reduce/reducer.hpp"

namespace clarion::detail {

namespace {

/// Cuts the arrays into pieces without gaps: whole slabs, rows of one slab, or some columns of one row. Those
/// with the same results follow one another, so the device holds the states of one piece's columns at a time.
class ReducePieces {
public:
    ReducePieces(const ReduceExtents& whole, std::size_t most) : whole_(whole) {
        each_.inner = std::min<std::uint64_t>(whole.inner, most);
        each_.length = std::clamp<std::uint64_t>(most / whole.inner, 1, whole.length);
        each_.slabs = std::max<std::uint64_t>(1, most / (whole.length * whole.inner));
        down_ = divide_up(whole.length, each_.length);
        across_ = divide_up(whole.inner, each_.inner);
    }

    [[nodiscard]] std::size_t size() const { return divide_up(whole_.slabs, each_.slabs) * across_ * down_; }

    /// The states that pass from one piece to the next.
    [[nodiscard]] std::size_t carried() const { return down_ > 1 ? each_.inner : 0; }

    [[nodiscard]] ReducePiece at(std::size_t index) const {
        const std::uint64_t slab = index / down_ / across_ * each_.slabs;
        const std::uint64_t column = index / down_ % across_ * each_.inner;
        const std::uint64_t row = index % down_ * each_.length;
        return {{std::min(each_.slabs, whole_.slabs - slab), std::min(each_.length, whole_.length - row),
                 std::min(each_.inner, whole_.inner - column)},
                (slab * whole_.length + row) * whole_.inner + column,
                row};
    }

    [[nodiscard]] Elements read(std::size_t index) const {
        const ReducePiece piece = at(index);
        return {piece.origin, piece.extents.elements()};
    }

    /// None, unless it has the last row.
    [[nodiscard]] Elements written(std::size_t index) const {
        const ReducePiece piece = at(index);
        return {piece.origin / whole_.inner / whole_.length * whole_.inner + piece.origin % whole_.inner,
                index % down_ == down_ - 1 ? piece.extents.results() : 0};
    }

private:
    ReduceExtents whole_;
    ReduceExtents each_;
    std::size_t down_;
    std::size_t across_;
};

void reduce_in_pieces(const Context& context, const ReduceCall& job, const Reducer& reducer,
                      std::span<const HostInput> inputs, std::span<std::byte> output) {
    // Only a short axis has results enough to count.
    const std::size_t result_bytes = job.result.size / job.extents.length;
    const HostRoute route(context, inputs, job.extents.elements(), result_bytes, reduce_state_size);
    const ReducePieces pieces(job.extents, route.per_piece);
    const auto carried = context.scratch<std::byte>("reduce carried", pieces.carried() * reduce_state_size);
    const auto run = [&](std::size_t index, std::span<const Argument> arguments,
                         const Buffer<std::byte>& results) {
        ReducePiece piece = pieces.at(index);
        piece.results = results;
        if (results.empty()) piece.states = carried;
        if (piece.first_position != 0) piece.earlier = carried;
        reducer.run(piece, checked_inputs(job.call, arguments, piece.extents.elements(), context.device()));
    };

    if (route.borrows) {
        for (std::size_t index = 0; index < pieces.size(); ++index) {
            // Dropping a borrowed buffer waits for the device.
            const std::vector<Argument> borrowed = arguments_of(
                inputs, [&](const HostInput& input) { return context.borrow(pieces.read(index).of(input)); });
            const auto results = context.borrow(pieces.written(index).of(output.data(), job.result));
            run(index, borrowed, results);
            results.sync_to_host();
        }
        return;
    }
    const ElementsOfPiece read = [&](std::size_t index) { return pieces.read(index); };
    const ElementsOfPiece written = [&](std::size_t index) { return pieces.written(index); };
    Pipeline pipeline(context, pieces.size());
    add_arrays(pipeline, inputs, read, output, job.result, written);
    pipeline.run([&](std::size_t index, Pipeline::Buffers buffers) {
        run(index, arguments_of(inputs, buffers), buffers.back());
    });
}

}  // namespace

}  // namespace clarion::detail

void clarion::launch_reduce(const Context& context, std::span<std::byte> output, std::string_view expression,
                            std::span<const HostInput> inputs, const ReduceOptions& options) {
    using namespace detail;
    const auto array =
        std::ranges::find_if(inputs, [](const HostInput& input) { return input.length.has_value(); });
    const ReduceCall job(expression, options, inputs.size(),
                         array != inputs.end() ? array->length : std::nullopt, output.size());
    bool overwrites_input = false;
    for (std::size_t n = 0; n < inputs.size(); ++n) {
        const std::optional<std::size_t> length = inputs[n].length;
        if (length) job.call.check_length(n, *length, job.extents.elements());
        overwrites_input |= overlap(Elements{0, length.value_or(1)}.of(inputs[n]), output);
    }
    const auto outlines =
        arguments_of(inputs, [](const HostInput& /*input*/) { return Buffer<std::byte>(); });
    const Reducer reducer(context, job, checked_inputs(job.call, outlines, 0, context.device()));
    if (job.extents.elements() == 0) {
        std::ranges::fill(output, std::byte{0});
    } else if (overwrites_input) {
        std::vector<std::byte> results = fresh_vector<std::byte>(output.size());
        reduce_in_pieces(context, job, reducer, inputs, results);
        std::ranges::copy(results, output.begin());
    } else {
        reduce_in_pieces(context, job, reducer, inputs, output);
    }
}
