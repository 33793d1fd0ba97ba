#include <clarion/detail/host_memory.hpp>

#include <algorithm>
#include <cstring>

namespace clarion::detail {

namespace {

/// Calls `copy(in_rows, packed_offset, bytes)` for each unbroken run among `count` bytes from `first` on.
template <class Byte, class Copy>
void for_each_run(HostRows<Byte> rows, std::size_t first, std::size_t count, const Copy& copy) {
    if (count == 0) return;
    if (rows.stride == rows.length) return copy(rows.start + first, 0, count);
    std::size_t row = first / rows.length;
    for (std::size_t done = 0, column = first % rows.length; done < count; ++row, column = 0) {
        const std::size_t bytes = std::min(count - done, rows.length - column);
        copy(rows.start + row * rows.stride + column, done, bytes);
        done += bytes;
    }
}

}  // namespace

// Non-temporal stores make a large job slower: the pinned blocks are better off in the shared cache.

void gather(HostRows<const std::byte> from, std::size_t first, std::span<std::byte> to) {
    for_each_run(from, first, to.size(), [&](const std::byte* run, std::size_t at, std::size_t bytes) {
        std::memcpy(to.data() + at, run, bytes);
    });
}

void scatter(std::span<const std::byte> from, HostRows<std::byte> to, std::size_t first) {
    for_each_run(to, first, from.size(), [&](std::byte* run, std::size_t at, std::size_t bytes) {
        std::memcpy(run, from.data() + at, bytes);
    });
}

}  // namespace clarion::detail
