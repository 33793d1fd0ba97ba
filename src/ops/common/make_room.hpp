#pragma once

#include <clarion/context.hpp>

#include <algorithm>

namespace clarion::detail {

/// Replaces a buffer that is too short, and so loses its contents. Where the next need may be a little
/// greater, `spare` more elements save replacing it again.
template <Element T>
void make_room(const Context& context, Buffer<T>& buffer, std::size_t size, std::size_t spare = 0) {
    if (buffer.size() >= std::max<std::size_t>(size, 1)) return;
    const std::size_t most = context.device().max_allocation / sizeof(T);
    buffer = {};  // The device may not have room for both.
    buffer = context.allocate<T>(std::max({size, std::min(size + spare, most), std::size_t{1}}));
}

}  // namespace clarion::detail
