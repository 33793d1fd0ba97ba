#pragma once

#include <clarion/buffer.hpp>
#include <clarion/device_array.hpp>

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace clarion {

/// The size of an image whose channels are interleaved, top row first.
struct ImageShape {
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t channels = 1;

    /// The number of samples in a row.
    [[nodiscard]] std::size_t row_length() const noexcept { return width * channels; }
    /// The number of samples in the image.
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

    /// The number of elements from one row's start to the next, also for packed rows.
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

    /// The same memory, as an image of `count` rows from `top` on.
    [[nodiscard]] ImageView rows(std::size_t top, std::size_t count) const {
        return crop({0, top, shape.width, count});
    }

    /// A read-only view of the same pixels.
    operator ImageView<const T>() const { return {samples, shape, stride, mask}; }
};

/// Packed pixels in host memory.
template <Element T>
struct Image {
    ImageShape shape;
    std::vector<T> samples = std::vector<T>(shape.size());
    std::vector<std::uint8_t> mask{};  ///< As an ImageView's.

    /// A view of these pixels.
    operator ImageView<T>() & { return {samples, shape, 0, mask}; }
    /// A read-only view of these pixels.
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

    /// The number of elements from one row's start to the next, also for packed rows.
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

/// An ImageView whose type of sample is a value, as blur() takes it. An Image, an ImageView and a list such
/// as `{samples, shape}` convert to one; with a type from a file, say `{dtype, bytes, shape}`.
template <class Byte>
struct AnyImageView {
    DType dtype;
    std::span<Byte> bytes;
    ImageShape shape;
    std::size_t stride;  ///< In samples, also for packed rows.
    std::span<const std::uint8_t> mask;

    /// Views bytes that hold samples of `type`. A `row_stride` of 0 means packed rows.
    AnyImageView(DType type, std::span<Byte> memory, const ImageShape& size, std::size_t row_stride = 0,
                 std::span<const std::uint8_t> missing = {})
        : dtype(type),
          bytes(memory),
          shape(size),
          stride(row_stride != 0 ? row_stride : size.row_length()),
          mask(missing) {}

    /// Views a contiguous array of samples.
    template <std::ranges::contiguous_range R>
    AnyImageView(R&& samples, const ImageShape& size, std::size_t row_stride = 0,
                 std::span<const std::uint8_t> missing = {})
        : AnyImageView(dtype_of<std::ranges::range_value_t<R>>,
                       {reinterpret_cast<Byte*>(std::ranges::data(samples)), std::span(samples).size_bytes()},
                       size, row_stride, missing) {}

    /// Views the pixels of an ImageView.
    template <class T>
    AnyImageView(const ImageView<T>& view) : AnyImageView(view.samples, view.shape, view.stride, view.mask) {}
    /// Views an Image, to read it.
    template <class T>
    AnyImageView(const Image<T>& image) : AnyImageView(image.samples, image.shape, 0, image.mask) {}
    /// Views an Image, to read or write it.
    template <class T>
    AnyImageView(Image<T>& image) : AnyImageView(image.samples, image.shape, 0, image.mask) {}

    /// All that `bytes` holds, with what lies between the rows.
    [[nodiscard]] std::size_t sample_count() const noexcept {
        return dtype.size != 0 ? bytes.size() / dtype.size : 0;
    }

    /// The same memory, as an image of `count` rows from `top` on.
    [[nodiscard]] AnyImageView rows(std::size_t top, std::size_t count) const {
        const std::size_t start =
            detail::start_of({0, top, shape.width, count}, shape, stride, sample_count());
        detail::check_mask_size(mask.size(), sample_count());
        return {dtype,
                bytes.subspan(start * dtype.size),
                {shape.width, count, shape.channels},
                stride,
                mask.empty() ? mask : mask.subspan(start)};
    }
};

/// An image that blur() reads.
using InputImage = AnyImageView<const std::byte>;
/// An image that blur() writes.
using OutputImage = AnyImageView<std::byte>;

/// A DeviceImage whose type of sample is a value. A DeviceImage converts to one. The shape of `samples` is
/// ignored.
struct AnyDeviceImage {
    ImageShape shape;
    DeviceArray samples;
    std::size_t stride;  ///< Also for packed rows.
    std::size_t first;
    Buffer<std::uint8_t> mask;

    /// Views `array` from the element `start` on. A `row_stride` of 0 means packed rows.
    AnyDeviceImage(const ImageShape& size, DeviceArray array, std::size_t row_stride = 0,
                   std::size_t start = 0, Buffer<std::uint8_t> missing = {})
        : shape(size),
          samples(std::move(array)),
          stride(row_stride != 0 ? row_stride : size.row_length()),
          first(start),
          mask(std::move(missing)) {}

    /// Views the pixels of a DeviceImage.
    template <class T>
    AnyDeviceImage(const DeviceImage<T>& image)
        : AnyDeviceImage(image.shape, image.samples, image.stride, image.first, image.mask) {}
};

}  // namespace clarion
