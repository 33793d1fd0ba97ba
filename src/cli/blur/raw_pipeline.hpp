#pragma once

#include <clarion/blur.hpp>

#include "cli/blur/raw_file.hpp"

namespace clarion::cli {

enum class RawSample { uint8, uint16, float32 };

/// Reads, filters and writes side by side, until the input ends.
void filter_raw_frames(const DeviceGroup& group, const RawInput& input, const RawOutput& output,
                       const ImageShape& shape, RawSample sample, const BlurOptions& filter, bool validating);

}  // namespace clarion::cli
