#pragma once

// Host images taken apart, for code that moves their rows whatever their type.

#include <clarion/image.hpp>

#include <span>
#include <vector>

#include "ops/common/overlap.hpp"

namespace clarion::detail {

/// T is the view's type.
template <class T>
ImageView<const T> typed_view(const InputImage& view) {
    return {{reinterpret_cast<const T*>(view.bytes.data()), view.sample_count()},
            view.shape,
            view.stride,
            view.mask};
}

/// The samples as an image with a channel for each byte of a pixel.
template <class Byte>
ImageView<Byte> byte_view(const AnyImageView<Byte>& view) {
    const auto [width, height, channels] = view.shape;
    return {view.bytes, {width, height, channels * view.dtype.size}, view.stride * view.dtype.size};
}

/// The mask as an image of its own.
inline ImageView<const std::uint8_t> mask_view(const InputImage& view) {
    return {view.mask, view.shape, view.stride};
}

/// From the view's first sample to its last.
template <class T>
std::span<T> extent(const ImageView<T>& view) {
    return view.samples.first((view.shape.height - 1) * view.row_stride() + view.shape.row_length());
}

inline bool overlap(const InputImage& input, const OutputImage& output) {
    return overlap(extent(byte_view(input)), extent(byte_view(output)));
}

/// The samples without gaps between the rows. The view of a missing mask has none.
template <class T>
std::vector<T> packed(const ImageView<const T>& view) {
    std::vector<T> copy;
    if (view.samples.empty() || view.shape.size() == 0) return copy;
    copy.reserve(view.shape.size());
    for (std::size_t y = 0; y < view.shape.height; ++y) {
        const std::span row = view.samples.subspan(y * view.row_stride(), view.shape.row_length());
        copy.insert(copy.end(), row.begin(), row.end());
    }
    return copy;
}

}  // namespace clarion::detail
