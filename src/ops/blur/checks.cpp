#include "ops/blur/checks.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include <cmath>
#include <limits>

#include "ops/common/overlap.hpp"

namespace clarion::detail {

namespace {

constexpr std::size_t max_side = 100'000'000;  // Leaves the kernels' int indices room for any window.

// So many terms of 32 bits fit in 64.
constexpr std::uint64_t max_32_bit_terms = std::uint64_t{1} << 32;

void check_radius(std::string_view name, int radius) {
    if (radius >= 0 && radius <= max_blur_radius) return;
    throw ArgumentError(
        fmt::format("blur(): the {} must be 0 to {}, but is {}", name, max_blur_radius, radius));
}

void check_nodata(DType type, double nodata) {
    const bool is_held = dispatch<BlurSamples>(type, [&]<class T>(T /*zero*/) {
        if constexpr (std::is_integral_v<T>) {
            return nodata >= std::numeric_limits<T>::min() && nodata <= std::numeric_limits<T>::max() &&
                   nodata == std::trunc(nodata);
        } else {
            // It is rounded as the samples were.
            return std::fpclassify(nodata) != FP_NORMAL ||
                   (std::isfinite(static_cast<T>(nodata)) && static_cast<T>(nodata) != 0);
        }
    });
    if (!is_held) {
        throw ArgumentError(fmt::format("blur(): nodata is {}, which no {}-bit {} sample can be", nodata,
                                        8 * type.size,
                                        type.is_floating()         ? "float"
                                        : type.is_signed_integer() ? "signed"
                                                                   : "unsigned"));
    }
}

void check_weighted(DType type, const ImageShape& shape) {
    if (shape.channels % 2 != 0) {
        throw ArgumentError(fmt::format("blur(): weighted alpha needs 2 or 4 channels, but the image has {}",
                                        shape.channels));
    }
    if (type.is_signed_integer() || type.scalar == Scalar::uint32) {
        throw ArgumentError(
            "blur(): weighted alpha needs floats, or unsigned integers of 8 or 16 bits; make alpha "
            "independent");
    }
}

void check_area(DType type, const BlurOptions& options) {
    const bool weighted = options.alpha == Alpha::weighted;
    const std::uint64_t width = 2 * radius_x(options) + 1;
    const std::uint64_t height = 2 * radius_y(options) + 1;
    if (type.is_floating() || type.size * (weighted ? 2 : 1) < 4 || width * height <= max_32_bit_terms)
        return;
    throw ArgumentError(fmt::format(
        "blur(): with {} a window holds at most {} pixels (a radius of 32767), but this is {}x{}",
        weighted ? "16 bits and weighted alpha" : "32-bit integers", max_32_bit_terms, width, height));
}

}  // namespace

void check_blur(DType type, const ImageShape& shape, const BlurOptions& options) {
    if (!BlurSamples::contains(type)) {
        throw ArgumentError(
            fmt::format("blur(): samples are integers of up to 32 bits, float32 or float64, but these are {}",
                        type.name()));
    }
    check_radius("radius", options.radius);
    check_radius("x radius", radius_x(options));
    check_radius("y radius", radius_y(options));
    if (shape.channels < 1 || shape.channels > 4) {
        throw ArgumentError(
            fmt::format("blur(): an image has 1 to 4 channels, but this has {}", shape.channels));
    }
    if (shape.width > max_side || shape.height > max_side) {
        throw ArgumentError(fmt::format("blur(): {}x{} is over the limit of {} pixels a side", shape.width,
                                        shape.height, max_side));
    }
    if (options.nodata) check_nodata(type, *options.nodata);
    if (options.alpha == Alpha::weighted) check_weighted(type, shape);
    check_area(type, options);
}

void check_same_type(DType input, DType output) {
    if (input == output) return;
    throw ArgumentError(
        fmt::format("blur(): the input holds {}, but the output {}", input.name(), output.name()));
}

void check_same_shape(const ImageShape& input, const ImageShape& output) {
    if (input == output) return;
    throw ArgumentError(fmt::format("blur(): the input is {}x{}x{}, but the output is {}x{}x{}", input.width,
                                    input.height, input.channels, output.width, output.height,
                                    output.channels));
}

void check_rows(std::string_view role, const ImageShape& shape, std::size_t stride, std::size_t available) {
    if (shape.size() == 0) return;
    const std::size_t length = shape.row_length();
    if (stride < length) {
        throw ArgumentError(fmt::format("blur(): the {}'s stride of {} is less than a row's {} samples", role,
                                        stride, length));
    }
    if (available >= length && (available - length) / stride >= shape.height - 1) return;
    throw ArgumentError(
        stride == length
            ? fmt::format("blur(): the {} has {} samples, but {}x{}x{} takes {}", role, available,
                          shape.width, shape.height, shape.channels, shape.size())
            : fmt::format("blur(): the {} has {} samples, too few for {} rows of {} with a stride of {}",
                          role, available, shape.height, length, stride));
}

void check_view(std::string_view role, const InputImage& view) {
    check_rows(role, view.shape, view.stride, view.sample_count());
    check_mask_size(view.mask.size(), view.sample_count());
}

void check_views(const InputImage& input, const OutputImage& output, const BlurOptions& options) {
    check_blur(input.dtype, input.shape, options);
    check_same_type(input.dtype, output.dtype);
    check_same_shape(input.shape, output.shape);
    check_view("input", input);
    check_view("output", {output.dtype, output.bytes, output.shape, output.stride, output.mask});
    if (!input.mask.empty() && overlap(std::as_bytes(input.mask), output.bytes))
        throw ArgumentError("blur(): the output overlaps the input's mask");
}

}  // namespace clarion::detail
