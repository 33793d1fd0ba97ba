#include "ops/blur/job.hpp"

#include <algorithm>
#include <limits>

namespace clarion::detail {

namespace {

std::uint64_t largest_sample(DType type) {
    return ~std::uint64_t{0} >> (64 - 8 * type.size);
}

}  // namespace

BlurAxis make_axis(int size, int radius, Border border) {
    constexpr int never = std::numeric_limits<int>::max() / 2;
    BlurAxis axis{
        .size = size, .radius = std::min(radius, size - 1), .length = 2 * radius + 1, .turn = never};
    if (border == Border::zero || border == Border::shrink) {
        axis.empty_outside = 1;
        axis.shrinks = border == Border::shrink ? 1 : 0;
    } else if (size == 1) {
        axis.edge_repeats = 2 * radius;
    } else if (border == Border::replicate) {
        axis.edge_repeats = radius - axis.radius;
    } else {
        axis.period = border == Border::wrap ? size : border == Border::reflect ? 2 * size : 2 * size - 2;
        if (border != Border::wrap) axis.turn = border == Border::reflect ? axis.period - 1 : axis.period;
        axis.radius = radius % axis.period;
        const int periods = 2 * (radius / axis.period);
        axis.edge_repeats = border == Border::reflect ? 2 * periods : periods;
        axis.inner_repeats = border == Border::wrap ? periods : 2 * periods;
    }
    return axis;
}

std::uint64_t BlurJob::largest_term() const {
    return weighted ? largest_sample(type) * largest_sample(type) : largest_sample(type);
}

std::uint64_t BlurJob::largest_sum() const {
    return largest_term() * area() + (weighted ? largest_sample(type) : 1) * area() / 2;
}

BlurJob make_job(DType type, const ImageShape& input, std::size_t rows, RowPlace place,
                 const BlurOptions& options, bool masked) {
    return {.type = type,
            .channels = static_cast<int>(input.channels),
            .x = make_axis(static_cast<int>(input.width), radius_x(options), options.border),
            .y = make_axis(static_cast<int>(input.height), radius_y(options), options.border),
            .border = options.border,
            .weighted = options.alpha == Alpha::weighted,
            .rounding = options.rounding,
            .top = static_cast<int>(place.top),
            .rows = static_cast<int>(rows),
            .origin = static_cast<int>(place.origin),
            .nodata = options.nodata,
            .masked = masked};
}

SourceRows source_rows(std::size_t height, std::size_t top, std::size_t rows, const BlurOptions& options) {
    const std::size_t radius = radius_y(options);
    if (options.border == Border::wrap) {
        if (rows + 2 * radius >= height) return {0, height, top};
        return {(top + height - radius) % height, rows + 2 * radius, radius};
    }
    // What the other borders show past an edge lies within a radius of that edge.
    const std::size_t first = top - std::min(top, radius);
    return {first, std::min(height, top + rows + radius) - first, top - first};
}

}  // namespace clarion::detail
