#pragma once

#include <clarion/blur_strips.hpp>

#include <optional>

#include "io/image/image_output.hpp"

namespace clarion::io {

/// One file's pixels on their way through the devices.
struct PixelJob {
    const DeviceGroup& devices;
    ImageFile& input;
    ImageOutput& output;
    std::span<const BlurOptions> filters;  ///< For each page.
    bool validates;
    Progress progress;
};

/// Gives what the validation found, if there was one; a difference is a ValidationError.
std::optional<std::string> blur_pixels(const PixelJob& job);

}  // namespace clarion::io
