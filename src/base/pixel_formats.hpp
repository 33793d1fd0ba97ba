#pragma once

// OpenCL's image formats.

#include <clarion/dtype.hpp>
#include <clarion/opencl.hpp>

#include <algorithm>
#include <array>
#include <string_view>

namespace clarion::base {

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

inline constexpr auto channel_orders = std::to_array<ChannelOrder>({
    {CL_R, "CL_R", 1},
    {CL_A, "CL_A", 1},
    {CL_RG, "CL_RG", 2},
    {CL_RA, "CL_RA", 2},
    {CL_RGB, "CL_RGB", 3},
    {CL_RGBA, "CL_RGBA", 4},
    {CL_BGRA, "CL_BGRA", 4},
    {CL_ARGB, "CL_ARGB", 4},
    {CL_INTENSITY, "CL_INTENSITY", 1},
    {CL_LUMINANCE, "CL_LUMINANCE", 1},
    {CL_Rx, "CL_Rx", 2},
    {CL_RGx, "CL_RGx", 3},
    {CL_RGBx, "CL_RGBx", 4},
    {CL_DEPTH, "CL_DEPTH", 1},
    {CL_sRGB, "CL_sRGB", 3},
    {CL_sRGBx, "CL_sRGBx", 4},
    {CL_sRGBA, "CL_sRGBA", 4},
    {CL_sBGRA, "CL_sBGRA", 4},
    {CL_ABGR, "CL_ABGR", 4},
});

inline constexpr auto channel_types = std::to_array<ChannelType>({
    {CL_SNORM_INT8, "CL_SNORM_INT8", {Scalar::int8, 1}},
    {CL_SNORM_INT16, "CL_SNORM_INT16", {Scalar::int16, 2}},
    {CL_UNORM_INT8, "CL_UNORM_INT8", {Scalar::uint8, 1}},
    {CL_UNORM_INT16, "CL_UNORM_INT16", {Scalar::uint16, 2}},
    {CL_SIGNED_INT8, "CL_SIGNED_INT8", {Scalar::int8, 1}},
    {CL_SIGNED_INT16, "CL_SIGNED_INT16", {Scalar::int16, 2}},
    {CL_SIGNED_INT32, "CL_SIGNED_INT32", {Scalar::int32, 4}},
    {CL_UNSIGNED_INT8, "CL_UNSIGNED_INT8", {Scalar::uint8, 1}},
    {CL_UNSIGNED_INT16, "CL_UNSIGNED_INT16", {Scalar::uint16, 2}},
    {CL_UNSIGNED_INT32, "CL_UNSIGNED_INT32", {Scalar::uint32, 4}},
    {CL_HALF_FLOAT, "CL_HALF_FLOAT", {Scalar::float16, 2}},
    {CL_FLOAT, "CL_FLOAT", {Scalar::float32, 4}},
    {CL_UNORM_SHORT_565, "CL_UNORM_SHORT_565", {Scalar::uint16, 2}, true},
    {CL_UNORM_SHORT_555, "CL_UNORM_SHORT_555", {Scalar::uint16, 2}, true},
    {CL_UNORM_INT_101010, "CL_UNORM_INT_101010", {Scalar::uint32, 4}, true},
    {CL_UNORM_INT_101010_2, "CL_UNORM_INT_101010_2", {Scalar::uint32, 4}, true},
});

/// RGBA floats are {float32, 16}, and a packed pixel is one integer. The size is 0 for an unknown format.
constexpr DType pixel_of(cl_channel_order order, cl_channel_type type) noexcept {
    const auto layout = std::ranges::find(channel_orders, order, &ChannelOrder::value);
    const auto channel = std::ranges::find(channel_types, type, &ChannelType::value);
    if (layout == channel_orders.end() || channel == channel_types.end()) return {};
    return {channel->sample.scalar, channel->sample.size * (channel->is_packed ? 1 : layout->channels)};
}

}  // namespace clarion::base
