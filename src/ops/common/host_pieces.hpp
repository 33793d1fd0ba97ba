#pragma once

#include <clarion/context.hpp>

#include <functional>
#include <span>

namespace clarion::detail {

/// Queues what is to be done with a piece of the input, and the output's piece of the same length.
using PieceWork = std::function<void(const DeviceArray& input, const DeviceArray& output)>;

/// Takes a host array of any size through the device in pieces, in their order, and is done with the host's
/// memory when it returns. A CPU works in the arrays themselves. `output` is empty, or as many elements of
/// `result`; it may overlap the input.
void for_each_piece(const Context& context, AnySpan input, DType result, std::span<std::byte> output,
                    const PieceWork& work);

}  // namespace clarion::detail
