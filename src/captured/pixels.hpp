#pragma once

#include "base/pixel_formats.hpp"
#include "captured/manifest.hpp"

namespace clarion::captured {

inline DType pixel_of(const Image& image) {
    return base::pixel_of(image.order, image.channel_type);
}

/// From the start of one row to that of the next.
inline std::uint64_t row_pitch_of(const Image& image) {
    return image.row_pitch != 0 ? image.row_pitch : image.region[0] * pixel_of(image).size;
}

}  // namespace clarion::captured
