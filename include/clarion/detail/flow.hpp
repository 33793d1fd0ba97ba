#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <utility>

namespace clarion::detail {

/// The host's end of an array that goes to a device, or comes from one, in pieces.
struct Flow {
    static constexpr std::size_t max_element_size = 4096;

    std::size_t element_size;
    std::function<std::size_t(std::size_t piece)> length;
    /// Fills or takes `count` of a piece's elements.
    std::function<void(std::size_t piece, std::size_t first, void* elements, std::size_t count)> visit;
    std::span<std::byte> destination;

    /// For `visit(piece, first, std::span<T>)`.
    template <class T, class Visit>
    static Flow of(std::function<std::size_t(std::size_t)> length, Visit visit,
                   std::span<std::byte> destination = {}) {
        static_assert(sizeof(T) <= max_element_size, "move larger elements as bytes");
        return {sizeof(T), std::move(length),
                [visit = std::move(visit)](std::size_t piece, std::size_t first, void* elements,
                                           std::size_t count) {
                    visit(piece, first, std::span<T>(static_cast<T*>(elements), count));
                },
                destination};
    }

    /// One piece, for `visit(first, std::span<T>)`.
    template <class T, class Visit>
    static Flow whole(std::size_t count, Visit visit, std::span<std::byte> destination = {}) {
        return of<T>([count](std::size_t) { return count; },
                     [visit = std::move(visit)](std::size_t, std::size_t first, std::span<T> part) {
                         visit(first, part);
                     },
                     destination);
    }
};

}  // namespace clarion::detail
