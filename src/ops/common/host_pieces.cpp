#include "ops/common/host_pieces.hpp"

#include <clarion/pipeline.hpp>

#include <algorithm>

#include "ops/common/input_copy.hpp"
#include "ops/common/overlap.hpp"
#include "ops/common/rounding.hpp"

namespace clarion::detail {

namespace {

/// An array's bytes, cut into pieces of `length` elements.
template <class Byte>
struct PiecesOf {
    std::span<Byte> bytes;
    DType dtype;
    std::size_t length;

    [[nodiscard]] std::span<Byte> operator[](std::size_t piece) const {
        const auto rest = bytes.subspan(std::min(piece * length * dtype.size, bytes.size()));
        return rest.first(std::min(length * dtype.size, rest.size()));
    }

    [[nodiscard]] HostRows<Byte> row(std::size_t piece) const {
        const std::span<Byte> own = (*this)[piece];
        return {own.data(), own.size(), own.size()};
    }

    [[nodiscard]] DeviceArray typed(const Buffer<std::byte>& buffer) const {
        return {buffer, dtype, {buffer.size() / dtype.size}};
    }
};

void borrow_pieces(const Context& context, std::size_t pieces, const PiecesOf<const std::byte>& input,
                   const PiecesOf<std::byte>& output, const PieceWork& work) {
    for (std::size_t piece = 0; piece < pieces; ++piece) {
        const auto written = output.bytes.empty() ? Buffer<std::byte>() : context.borrow(output[piece]);
        const auto read = input.bytes.data() == output.bytes.data() ? written : context.borrow(input[piece]);
        work(input.typed(read), output.typed(written));
        if (!written.empty()) written.sync_to_host();
    }
}

void copy_pieces(const Context& context, std::size_t pieces, const PiecesOf<const std::byte>& input,
                 const PiecesOf<std::byte>& output, const PieceWork& work) {
    Pipeline pipeline(context, pieces);
    pipeline.add_input<std::byte>(
        [&](std::size_t piece) { return input[piece].size(); },
        [&](std::size_t piece, std::size_t at, auto part) { gather(input.row(piece), at, part); });
    pipeline.add_output<std::byte>(
        [&](std::size_t piece) { return output[piece].size(); },
        [&](std::size_t piece, std::size_t at, auto part) { scatter(part, output.row(piece), at); },
        output.bytes);
    pipeline.run([&](std::size_t /*piece*/, Pipeline::Buffers buffers) {
        work(input.typed(buffers[0]), output.typed(buffers[1]));
    });
}

}  // namespace

void for_each_piece(const Context& context, AnySpan input, DType result, std::span<std::byte> output,
                    const PieceWork& work) {
    if (input.size == 0) return;
    std::span read(static_cast<const std::byte*>(input.data), input.size * input.dtype.size);
    std::shared_ptr<const std::byte> copy;
    if (overlap(read, output) && (read.data() != output.data() || read.size() != output.size())) {
        copy = copy_input(context, read.data(), read.size());
        read = {copy.get(), read.size()};
    }

    const Device& device = context.device();
    const bool borrows = device.type == DeviceType::cpu && !context.stages();
    std::size_t length = std::min(device.max_allocation, device.global_memory / 2) /
                         (input.dtype.size + output.size() / input.size);
    if (!borrows) {
        const std::size_t best = Pipeline::pieces_for(context, std::max(read.size(), output.size()));
        length = std::min(length / Pipeline::depth, divide_up(input.size, best));
    }
    (borrows ? borrow_pieces : copy_pieces)(context, divide_up(input.size, length),
                                            {read, input.dtype, length}, {output, result, length}, work);
}

}  // namespace clarion::detail
