#pragma once

// Compares bytes that a kernel sees through one or more of its arguments.

#include <clarion/validate.hpp>

#include <optional>

#include "base/array.hpp"
#include "captured/manifest.hpp"

namespace clarion::replay {

/// The part of a storage that one argument shows, and what it holds there.
struct Window {
    std::string subject;  ///< "argument 2 'out'".
    std::size_t offset = 0;
    std::size_t size = 0;
    DType element{};           ///< Of size 0 where it is not known.
    bool has_padding = false;  ///< The elements are vectors of 3, whose fourth lane means nothing.
    std::optional<captured::Image> image{};
};

/// A byte is judged in the type of the first window that shows it; in a struct or in none, it must be equal.
/// The summary names the first element that differs and both values. It is empty if all bytes are the same.
Comparison compare_windows(std::vector<std::byte> actual, std::span<const std::byte> recorded,
                           std::span<const Window> windows, const Tolerance& tolerance);

/// compare() for bytes that hold numbers of one kind each, which may be halves.
Comparison compare_numbers(Scalar actual_scalar, std::span<const std::byte> actual, Scalar expected_scalar,
                           std::span<const std::byte> expected, Tolerance tolerance);

}  // namespace clarion::replay
