#pragma once

// A blur in the kernels' own terms. Nothing here touches a device.

#include <clarion/blur.hpp>

#include <bit>
#include <cmath>
#include <limits>

#include "ops/common/rounding.hpp"

namespace clarion::detail {

/// One direction of the image, with its window and border: `Axis` in blur_axis.cl.
///
/// A window that reaches past a whole period of the border is folded: it is the window of `radius`, plus
/// each pixel of the line a fixed number of times, wherever it stands.
struct BlurAxis {
    int size;
    int radius;            ///< After folding: less than twice `size`.
    int length;            ///< Of the whole window.
    int edge_repeats = 0;  ///< How often the first and the last pixel count besides; if they are one, in all.
    int inner_repeats = 0;
    int period = 0;  ///< 0 where the border does not repeat the line.
    int turn;        ///< Within a period, position i shows pixel min(i, turn - i).
    int empty_outside = 0;
    int shrinks = 0;

    [[nodiscard]] bool has_repeats() const { return edge_repeats != 0; }
};

BlurAxis make_axis(int size, int radius, Border border);

/// Which rows of a result a call makes.
struct RowPlace {
    std::size_t top = 0;     ///< The output's first row, counted in the input.
    std::size_t origin = 0;  ///< The same row in the whole image, of which the input may be a strip.
};

/// Checked and not empty.
struct BlurJob {
    DType type;
    int channels;
    BlurAxis x;
    BlurAxis y;
    Border border;
    bool weighted;
    Rounding rounding;
    int top;  ///< The output holds `rows` rows of the result, from this one on.
    int rows;
    int origin;  ///< Float kernels group rows by this number, so that strips do not change a result.
    std::optional<double> nodata;
    bool masked;

    [[nodiscard]] int row_length() const { return x.size * channels; }
    [[nodiscard]] std::uint64_t samples() const { return std::uint64_t{1} * row_length() * rows; }
    [[nodiscard]] std::uint64_t area() const { return std::uint64_t{1} * x.length * y.length; }
    /// With one to spare, for what a sum of floats gains by rounding.
    [[nodiscard]] int area_bits() const { return static_cast<int>(std::bit_width(area())) + 1; }
    [[nodiscard]] int sample_bytes() const { return static_cast<int>(type.size); }
    [[nodiscard]] bool has_floats() const { return type.is_floating(); }

    /// Whether samples may be missing.
    [[nodiscard]] bool has_gaps() const { return nodata || masked; }

    /// For integers: the most that one pixel adds to a sum, counted from the lowest sample.
    [[nodiscard]] std::uint64_t largest_term() const;

    /// For integers: the most that a window sums to, with what rounding adds.
    [[nodiscard]] std::uint64_t largest_sum() const;
};

BlurJob make_job(DType type, const ImageShape& input, std::size_t rows, RowPlace place,
                 const BlurOptions& options, bool masked = false);

/// What stands for a mean that equals nodata: a neighbouring value that a device will not flush to zero.
template <class T>
T substitute_for(T nodata) {
    if constexpr (std::is_integral_v<T>) {
        return nodata == std::numeric_limits<T>::max() ? nodata : static_cast<T>(nodata + 1);
    } else {
        constexpr T smallest = std::numeric_limits<T>::min();
        if (std::abs(nodata) < smallest) return smallest;
        return std::nextafter(nodata, std::abs(nodata) == smallest ? 2 * nodata : 0);
    }
}

inline int radius_x(const BlurOptions& options) {
    return options.radius_x.value_or(options.radius);
}

inline int radius_y(const BlurOptions& options) {
    return options.radius_y.value_or(options.radius);
}

/// The rows of an image that some rows of its result depend on. As an image of their own they give those
/// rows of the result, from `top` on.
struct SourceRows {
    std::size_t first;
    std::size_t count;  ///< With Border::wrap they may run past the last row, and go on at row 0.
    std::size_t top;
};

SourceRows source_rows(std::size_t height, std::size_t top, std::size_t rows, const BlurOptions& options);

}  // namespace clarion::detail
