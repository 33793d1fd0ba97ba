#include "captured/pixels.hpp"

#include <algorithm>
#include <array>

namespace clarion::captured {

std::span<const ChannelOrder> channel_orders() {
    static constexpr auto orders = std::to_array<ChannelOrder>({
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
    return orders;
}

std::span<const ChannelType> channel_types() {
    static constexpr auto types = std::to_array<ChannelType>({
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
    return types;
}

DType pixel_of(const Image& image) {
    const auto order = std::ranges::find(channel_orders(), image.order, &ChannelOrder::value);
    const auto type = std::ranges::find(channel_types(), image.channel_type, &ChannelType::value);
    if (order == channel_orders().end() || type == channel_types().end()) return {};
    return {type->sample.scalar, type->sample.size * (type->is_packed ? 1 : order->channels)};
}

std::uint64_t row_pitch_of(const Image& image) {
    return image.row_pitch != 0 ? image.row_pitch : image.region[0] * pixel_of(image).size;
}

}  // namespace clarion::captured
