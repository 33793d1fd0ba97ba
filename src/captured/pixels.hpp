#pragma once

// The image formats that a capture can hold.

#include <clarion/dtype.hpp>

#include "captured/manifest.hpp"

namespace clarion::captured {

struct ChannelOrder {
    cl_channel_order value;
    std::string_view name;
    std::size_t channels;
};

struct ChannelType {
    cl_channel_type value;
    std::string_view name;
    DType sample;
    bool is_packed = false;  ///< One sample holds every channel.
};

std::span<const ChannelOrder> channel_orders();
std::span<const ChannelType> channel_types();

/// RGBA floats are {float32, 16}, and a packed pixel is one integer. The size is 0 for an unknown format.
DType pixel_of(const Image& image);

/// From the start of one row to that of the next.
std::uint64_t row_pitch_of(const Image& image);

}  // namespace clarion::captured
