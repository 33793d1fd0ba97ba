#pragma once

// An array in host memory whose type is known only at run time.

#include <fmt/core.h>

#include <clarion/dtype.hpp>
#include <clarion/error.hpp>

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace clarion::base {

using Shape = std::vector<std::size_t>;

inline constexpr std::size_t max_array_bytes = std::size_t{256} << 30U;

struct ArrayLayout {
    DType item;  ///< A complex number is its scalar with twice the size.
    Shape shape;

    /// Throws an Error past max_array_bytes.
    [[nodiscard]] std::size_t byte_count() const {
        if (std::ranges::count(shape, 0) > 0) return 0;
        std::size_t count = item.size;
        for (const std::size_t length : shape) {
            if (count > max_array_bytes / length)
                throw Error(
                    fmt::format("{} is over the limit of {} GiB", describe(), max_array_bytes >> 30U));
            count *= length;
        }
        return count;
    }

    /// With a last axis for the parts of a complex number.
    [[nodiscard]] Shape scalar_shape() const {
        Shape whole = shape;
        if (item.lanes() > 1) whole.push_back(item.lanes());
        return whole;
    }

    [[nodiscard]] bool has_records() const { return item.scalar == Scalar::record; }

    /// "a (480, 640) array of float32".
    [[nodiscard]] std::string describe() const {
        return fmt::format("a {} array of {}", shape_text(shape),
                           has_records()      ? fmt::format("{}-byte records", item.size)
                           : item.lanes() > 1 ? fmt::format("complex{}", 8 * item.size)
                                              : item.name());
    }

    bool operator==(const ArrayLayout&) const = default;
};

/// Values in C order, and in the host's byte order.
struct Array : ArrayLayout {
    std::vector<std::byte> bytes{};
};

}  // namespace clarion::base
