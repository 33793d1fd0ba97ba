#pragma once

// Takes stretches of an operator's host arrays to a device.

#include <clarion/map.hpp>
#include <clarion/pipeline.hpp>

#include <algorithm>
#include <functional>

namespace clarion::detail {

/// Some elements of an array.
struct Elements {
    std::size_t first = 0;
    std::size_t count = 0;

    template <class Byte>
    [[nodiscard]] std::span<Byte> of(Byte* array, DType type) const {
        return {array + first * type.size, count * type.size};
    }
    [[nodiscard]] std::span<const std::byte> of(const HostInput& input) const {
        return of(static_cast<const std::byte*>(input.data), input.type);
    }
};

using ElementsOfPiece = std::function<Elements(std::size_t piece)>;

/// How a job over host arrays reaches one device.
struct HostRoute {
    /// Each of `count` elements brings `written` bytes back, and takes as many as `held` on the device
    /// besides its inputs.
    HostRoute(const Context& context, std::span<const HostInput> inputs, std::size_t count,
              std::size_t written, std::size_t held);

    bool borrows;  ///< Whether the device works in the arrays themselves. If not, it takes a Pipeline.
    std::size_t per_piece;  ///< The most elements at a time.

    /// One of the pieces of a job of `count` elements.
    [[nodiscard]] Elements piece_of(std::size_t count, std::size_t piece) const {
        return {piece * per_piece, std::min(per_piece, count - piece * per_piece)};
    }
};

/// The inputs as arguments, where `buffer_of(input)` gives each array's buffer, in order.
std::vector<Argument> arguments_of(std::span<const HostInput> inputs,
                                   const std::function<Buffer<std::byte>(const HostInput&)>& buffer_of);

/// The same from the buffers of a Pipeline that add_arrays() has set up.
std::vector<Argument> arguments_of(std::span<const HostInput> inputs, Pipeline::Buffers buffers);

/// Adds the arrays among the inputs, and then the output. All must outlive the Pipeline's run.
void add_arrays(Pipeline& pipeline, std::span<const HostInput> inputs, const ElementsOfPiece& read,
                std::span<std::byte> output, DType type, const ElementsOfPiece& written);

}  // namespace clarion::detail
