#pragma once

#include <clarion/buffer.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace clarion {

/// The size of an image whose channels are interleaved, top row first.
struct ImageShape {
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t channels = 1;

    [[nodiscard]] std::size_t row_length() const noexcept { return width * channels; }
    [[nodiscard]] std::size_t size() const noexcept { return row_length() * height; }
    bool operator==(const ImageShape&) const = default;
};

/// A rectangle of pixels.
struct Region {
    std::size_t left = 0;
    std::size_t top = 0;
    std::size_t width = 0;
    std::size_t height = 0;
};

namespace detail {

/// Where a region starts among an image's `available` samples. Throws an ArgumentError if it sticks out.
std::size_t start_of(const Region& region, const ImageShape& shape, std::size_t stride,
                     std::size_t available);

/// Throws an ArgumentError unless there is no mask, or a byte of it for each sample.
void check_mask_size(std::size_t mask, std::size_t samples);

}  // namespace detail

/// Pixels in host memory that someone else owns. T is const for an input.
template <class T>
struct ImageView {
    std::span<T> samples;
    ImageShape shape;
    std::size_t stride = 0;  ///< Elements from one row's start to the next; 0 means packed.

    /// Empty, or a byte for each of `samples`, which is not 0 where that sample is missing.
    std::span<const std::uint8_t> mask{};

    [[nodiscard]] std::size_t row_stride() const noexcept {
        return stride != 0 ? stride : shape.row_length();
    }

    /// The same memory, as an image of this region alone.
    [[nodiscard]] ImageView crop(const Region& region) const {
        const std::size_t start = detail::start_of(region, shape, row_stride(), samples.size());
        detail::check_mask_size(mask.size(), samples.size());
        return {samples.subspan(start),
                {region.width, region.height, shape.channels},
                row_stride(),
                mask.empty() ? mask : mask.subspan(start)};
    }

    [[nodiscard]] ImageView rows(std::size_t top, std::size_t count) const {
        return crop({0, top, shape.width, count});
    }

    operator ImageView<const T>() const { return {samples, shape, stride, mask}; }
};

/// Packed pixels in host memory.
template <Element T>
struct Image {
    ImageShape shape;
    std::vector<T> samples = std::vector<T>(shape.size());
    std::vector<std::uint8_t> mask{};  ///< As an ImageView's.

    operator ImageView<T>() & { return {samples, shape, 0, mask}; }
    operator ImageView<const T>() const { return {samples, shape, 0, mask}; }
};

/// Pixels on a device.
template <Element T>
struct DeviceImage {
    ImageShape shape;
    Buffer<T> samples;
    std::size_t stride = 0;       ///< Elements from one row's start to the next; 0 means packed.
    std::size_t first = 0;        ///< The element that the top row starts at.
    Buffer<std::uint8_t> mask{};  ///< As an ImageView's.

    [[nodiscard]] std::size_t row_stride() const noexcept {
        return stride != 0 ? stride : shape.row_length();
    }

    /// The same buffer, as an image of this region alone.
    [[nodiscard]] DeviceImage crop(const Region& region) const {
        return {{region.width, region.height, shape.channels},
                samples,
                row_stride(),
                first + detail::start_of(region, shape, row_stride(), samples.size()),
                mask};
    }
};

}  // namespace clarion
