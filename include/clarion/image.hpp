#pragma once

#include <clarion/buffer.hpp>

#include <cstddef>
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

/// Pixels in host memory that someone else owns. T is const for an input.
template <class T>
struct ImageView {
    std::span<T> samples;
    ImageShape shape;
    std::size_t stride = 0;  ///< Elements from one row's start to the next; 0 means packed.

    [[nodiscard]] std::size_t row_stride() const noexcept {
        return stride != 0 ? stride : shape.row_length();
    }

    operator ImageView<const T>() const { return {samples, shape, stride}; }
};

/// Packed pixels in host memory.
template <Element T>
struct Image {
    ImageShape shape;
    std::vector<T> samples = std::vector<T>(shape.size());

    operator ImageView<T>() & { return {samples, shape}; }
    operator ImageView<const T>() const { return {samples, shape}; }
};

/// Packed pixels on a device.
template <Element T>
struct DeviceImage {
    ImageShape shape;
    Buffer<T> samples;
};

}  // namespace clarion
