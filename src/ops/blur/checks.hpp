#pragma once

// What blur() refuses, each with an ArgumentError.

#include "ops/blur/job.hpp"

namespace clarion::detail {

void check_blur(DType type, const ImageShape& shape, const BlurOptions& options);

void check_same_type(DType input, DType output);
void check_same_shape(const ImageShape& input, const ImageShape& output);

/// The rows must lie apart, and inside the `available` samples.
void check_rows(std::string_view role, const ImageShape& shape, std::size_t stride, std::size_t available);

void check_view(std::string_view role, const InputImage& view);

/// Everything that blur() asks of host images.
void check_views(const InputImage& input, const OutputImage& output, const BlurOptions& options);

}  // namespace clarion::detail
