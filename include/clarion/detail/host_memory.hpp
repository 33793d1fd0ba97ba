#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace clarion::detail {

/// Rows of `length` bytes that start `stride` apart.
template <class Byte>
struct HostRows {
    Byte* start;
    std::size_t length;
    std::size_t stride;

    /// The memory of `count` rows, or none if there are gaps between them.
    [[nodiscard]] std::span<Byte> if_packed(std::size_t count) const {
        return {start, stride == length ? length * count : 0};
    }
};

/// Copies out of rows, from byte `first` on as if they were packed.
void gather(HostRows<const std::byte> from, std::size_t first, std::span<std::byte> to);

/// The reverse.
void scatter(std::span<const std::byte> from, HostRows<std::byte> to, std::size_t first);

/// Asks for large new memory to be made of huge pages, which take far fewer faults.
void prefer_huge_pages(std::span<std::byte> memory);

/// That, and has several threads fault them in. No byte changes.
void prefault(std::span<std::byte> memory);

/// `std::vector<T>(count)`, which for a large one spends most of its time on page faults.
template <class T>
std::vector<T> fresh_vector(std::size_t count) {
    std::vector<T> values;
    values.reserve(count);
    prefault({reinterpret_cast<std::byte*>(values.data()), count * sizeof(T)});
    values.resize(count);
    return values;
}

}  // namespace clarion::detail
