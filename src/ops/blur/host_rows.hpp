#pragma once

#include <algorithm>

#include "ops/blur/job.hpp"
#include "ops/common/overlap.hpp"

namespace clarion::detail {

/// From the view's first sample to its last.
template <class T>
std::span<T> extent(const ImageView<T>& view) {
    return view.samples.first((view.shape.height - 1) * view.row_stride() + view.shape.row_length());
}

template <class T>
bool overlap(const ImageView<const T>& input, const ImageView<T>& output) {
    return overlap(extent(input), extent(output));
}

/// The view's mask as an image of its own.
template <class T>
ImageView<const std::uint8_t> mask_view(const ImageView<T>& view) {
    return {view.mask, view.shape, view.stride};
}

/// Packed, with its mask.
template <class T>
Image<T> copy_of(const ImageView<const T>& view) {
    Image<T> copy{view.shape};
    const std::size_t length = view.shape.row_length();
    for (std::size_t y = 0; y < view.shape.height; ++y)
        std::ranges::copy(view.samples.subspan(y * view.row_stride(), length), &copy.samples[y * length]);
    if (!view.mask.empty()) copy.mask = copy_of(mask_view(view)).samples;
    return copy;
}

/// Fills `output` with rows of the blur of `input`, and waits. The views are checked and not empty, and may
/// overlap. Only the source_rows() go to the device, in strips if they are too many for it.
template <class T>
void blur_rows(const Context& context, ImageView<const T> input, ImageView<T> output, RowPlace place,
               const BlurOptions& options);

}  // namespace clarion::detail
