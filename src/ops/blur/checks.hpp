#pragma once

// What blur() refuses, each with an ArgumentError.

#include "ops/blur/job.hpp"

namespace clarion::detail {

void check_blur(Scalar type, const ImageShape& shape, const BlurOptions& options);

void check_same_shape(const ImageShape& input, const ImageShape& output);

/// The rows must lie apart, and inside the `available` samples.
void check_rows(std::string_view role, const ImageShape& shape, std::size_t stride, std::size_t available);

void check_mask_is_apart(std::span<const std::uint8_t> mask, std::span<std::byte> output);

template <class T>
void check_view(std::string_view role, const ImageView<T>& view) {
    check_rows(role, view.shape, view.row_stride(), view.samples.size());
    check_mask_size(view.mask.size(), view.samples.size());
}

/// Everything that blur() asks of host images.
template <class T>
void check_views(const ImageView<const T>& input, const ImageView<T>& output, const BlurOptions& options) {
    check_blur(scalar_of<T>(), input.shape, options);
    check_same_shape(input.shape, output.shape);
    check_view("input", input);
    check_view("output", output);
    check_mask_is_apart(input.mask, std::as_writable_bytes(output.samples));
}

}  // namespace clarion::detail
