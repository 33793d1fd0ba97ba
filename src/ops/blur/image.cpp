#include <fmt/core.h>

#include <clarion/error.hpp>
#include <clarion/image.hpp>

namespace clarion::detail {

std::size_t start_of(const Region& region, const ImageShape& shape, std::size_t stride,
                     std::size_t available) {
    if (region.left > shape.width || region.width > shape.width - region.left || region.top > shape.height ||
        region.height > shape.height - region.top) {
        throw ArgumentError(fmt::format("crop(): {}x{} pixels from ({}, {}) do not fit in an image of {}x{}",
                                        region.width, region.height, region.left, region.top, shape.width,
                                        shape.height));
    }
    if (region.width == 0 || region.height == 0) return 0;
    const std::size_t start = region.top * stride + region.left * shape.channels;
    if (start < available) return start;
    throw ArgumentError(
        fmt::format("crop(): the image has {} samples, too few to reach row {}", available, region.top));
}

void check_mask_size(std::size_t mask, std::size_t samples) {
    if (mask == 0 || mask == samples) return;
    throw ArgumentError(
        fmt::format("a mask has a byte for each of its image's {} samples, but this has {}", samples, mask));
}

}  // namespace clarion::detail
