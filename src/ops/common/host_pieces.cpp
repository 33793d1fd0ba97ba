#include "ops/common/host_pieces.hpp"

#include "ops/common/host_inputs.hpp"
#include "ops/common/input_copy.hpp"
#include "ops/common/overlap.hpp"
#include "ops/common/rounding.hpp"

namespace clarion::detail {

void for_each_piece(const Context& context, AnySpan input, DType result, std::span<std::byte> output,
                    const PieceWork& work) {
    if (input.size == 0) return;
    HostInput source{input.dtype, input.data, input.size};
    const std::span<const std::byte> bytes = Elements{0, input.size}.of(source);
    std::shared_ptr<const std::byte> copy;
    if (overlap(bytes, output) && (bytes.data() != output.data() || bytes.size() != output.size())) {
        copy = copy_input(context, bytes.data(), bytes.size());
        source.data = copy.get();
    }

    const std::size_t result_size = output.empty() ? 0 : result.size;
    const HostRoute route(context, {&source, 1}, input.size, result_size, result_size);
    const std::size_t pieces = divide_up(input.size, route.per_piece);
    const ElementsOfPiece read = [&](std::size_t piece) { return route.piece_of(input.size, piece); };
    const ElementsOfPiece written = [&](std::size_t piece) {
        return output.empty() ? Elements{} : read(piece);
    };
    const auto work_on = [&](std::size_t piece, Pipeline::Buffers buffers) {
        work({buffers[0], input.dtype, {read(piece).count}}, {buffers[1], result, {written(piece).count}});
    };

    if (!route.borrows) {
        Pipeline pipeline(context, pieces);
        add_arrays(pipeline, {&source, 1}, read, output, result, written);
        pipeline.run(work_on);
        return;
    }
    for (std::size_t piece = 0; piece < pieces; ++piece) {
        const auto to = context.borrow(written(piece).of(output.data(), result));
        const auto from = source.data == output.data() ? to : context.borrow(read(piece).of(source));
        work_on(piece, std::array{from, to});
        if (!to.empty()) to.sync_to_host();
    }
}

}  // namespace clarion::detail
