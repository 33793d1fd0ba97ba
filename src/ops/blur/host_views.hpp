#pragma once

// Host images taken apart, for code that moves their rows whatever their type.

#include <clarion/image.hpp>

#include <algorithm>
#include <span>
#include <vector>

#include "ops/common/input_copy.hpp"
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

/// T is a byte of some kind.
template <class T>
auto rows_of(const ImageView<T>& view) {
    using Byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>;
    return HostRows<Byte>{reinterpret_cast<Byte*>(view.samples.data()), view.shape.row_length(),
                          view.row_stride()};
}

/// As gather(), from the rows of `upper` followed by those of `lower`.
template <class T>
void gather_joined(const ImageView<const T>& upper, const ImageView<const T>& lower, std::size_t first,
                   std::span<std::byte> to) {
    const std::size_t seam = upper.shape.size();
    const std::size_t above = std::min(to.size(), seam - std::min(seam, first));
    gather(rows_of(upper), first, to.first(above));
    gather(rows_of(lower), std::max(first, seam) - seam, to.subspan(above));
}

/// A packed copy of an input that is about to be overwritten.
class ImageCopy {
    std::shared_ptr<const std::byte> samples_;
    std::vector<std::uint8_t> mask_;

public:
    ImageCopy(const Context& context, const InputImage& image)
        : samples_(copy_input(context, image.bytes.data(), byte_view(image).shape.row_length(),
                              image.shape.height, byte_view(image).stride)),
          mask_(packed(mask_view(image))),
          view(image.dtype, {samples_.get(), byte_view(image).shape.size()}, image.shape, 0, mask_) {}
    ImageCopy(const ImageCopy&) = delete;
    ImageCopy& operator=(const ImageCopy&) = delete;

    InputImage view;
};

}  // namespace clarion::detail
