#pragma once

#include <clarion/context.hpp>

#include <algorithm>
#include <array>

namespace clarion::detail::shepard {

inline constexpr std::size_t max_record_size = 18;

/// Starts `buffer` with `count` records of `size` numbers. Several threads call `fill(record, numbers)` at
/// once.
template <Element T, class Fill>
void write_records(const Buffer<T>& buffer, std::size_t count, std::size_t size, const Fill& fill) {
    buffer.write_with(count * size, [&](std::size_t first, std::span<T> part) {
        for (std::size_t record = first / size, skipped = first % size; !part.empty();
             ++record, skipped = 0) {
            const std::size_t taken = std::min(size - skipped, part.size());
            if (taken == size) {
                fill(record, part.data());
            } else {
                std::array<T, max_record_size> whole{};
                fill(record, whole.data());
                std::copy_n(&whole[skipped], taken, part.begin());
            }
            part = part.subspan(taken);
        }
    });
}

/// The same into a new buffer.
template <Element T, class Fill>
Buffer<T> upload_records(const Context& context, std::size_t count, std::size_t size, const Fill& fill) {
    Buffer<T> buffer = context.allocate<T>(count * size);
    write_records(buffer, count, size, fill);
    return buffer;
}

}  // namespace clarion::detail::shepard
