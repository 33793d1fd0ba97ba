#pragma once

#include <clarion/dtype.hpp>
#include <clarion/validate.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clarion::io {

using Shape = std::vector<std::size_t>;

inline constexpr std::size_t max_array_bytes = std::size_t{256} << 30U;

/// All that is known of an array besides its values.
struct ArrayLayout {
    DType item;  ///< A complex number is its scalar with twice the size.
    Shape shape;

    /// NumPy's Python text for an item that `item` does not settle: a bool, a complex number or a record.
    std::string description{};

    /// The image file whose metadata goes with these pixels, if any.
    std::filesystem::path image{};

    /// Throws an Error past max_array_bytes.
    [[nodiscard]] std::size_t byte_count() const;

    /// With a last axis for the parts of a complex number.
    [[nodiscard]] Shape scalar_shape() const;
};

/// Values in C order, and in the host's byte order.
struct Array : ArrayLayout {
    std::vector<std::byte> bytes{};
};

/// "float32", as NumPy calls it.
std::string dtype_name(Scalar scalar);

/// "(480, 640)", "(3,)" or "()".
std::string shape_text(const Shape& shape);

/// "a (480, 640) array of float32".
std::string describe(const ArrayLayout& layout);

/// A line for each row of the last axis, with digits that read back exactly. Records are their bytes.
std::string as_text(const Array& array);

/// The types may differ. Throws an Error if the shapes do, unless one array is the other flattened.
Comparison compare_arrays(const Array& actual, const Array& expected, Tolerance tolerance);

}  // namespace clarion::io
