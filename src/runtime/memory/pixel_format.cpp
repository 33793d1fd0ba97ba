// What describes a Texture, with no device in it.

#include <fmt/format.h>

#include <clarion/error.hpp>
#include <clarion/texture.hpp>

#include "base/pixel_formats.hpp"
#include "runtime/memory/texture_state.hpp"

namespace clarion {

namespace {

/// 0 where images have none.
cl_channel_type channel_type_for(Scalar scalar, bool normalised) {
    switch (scalar) {
        case Scalar::int8: return normalised ? CL_SNORM_INT8 : CL_SIGNED_INT8;
        case Scalar::uint8: return normalised ? CL_UNORM_INT8 : CL_UNSIGNED_INT8;
        case Scalar::int16: return normalised ? CL_SNORM_INT16 : CL_SIGNED_INT16;
        case Scalar::uint16: return normalised ? CL_UNORM_INT16 : CL_UNSIGNED_INT16;
        case Scalar::int32: return normalised ? 0 : CL_SIGNED_INT32;
        case Scalar::uint32: return normalised ? 0 : CL_UNSIGNED_INT32;
        case Scalar::float16: return normalised ? 0 : CL_HALF_FLOAT;
        case Scalar::float32: return normalised ? 0 : CL_FLOAT;
        default: return 0;
    }
}

PixelFormat format_for(DType pixel, bool normalised) {
    const cl_channel_type type = channel_type_for(pixel.scalar, normalised);
    if (type == 0) {
        throw ArgumentError(fmt::format("the channels of {}, but got {}",
                                        normalised ? "a normalised image are integers of 8 or 16 bits"
                                                   : "an image are integers or floats of up to 32 bits",
                                        pixel.name()),
                            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    }
    switch (pixel.lanes()) {
        case 1: return {CL_R, type};
        case 2: return {CL_RG, type};
        case 4: return {CL_RGBA, type};
        default:
            throw ArgumentError(fmt::format("a pixel has 1, 2 or 4 channels, but got {}{}", pixel.lanes(),
                                            pixel.lanes() == 3 ? "; add a fourth" : ""),
                                CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    }
}

template <class Table>
std::string name_of_constant(const Table& table, cl_uint value) {
    const auto found = std::ranges::find(table, value, &Table::value_type::value);
    return found != table.end() ? std::string(found->name) : fmt::format("{:#x}", value);
}

}  // namespace

std::string_view to_string(Access access) {
    if (access == Access::read_write) return "read_write";
    return access == Access::read_only ? "read_only" : "write_only";
}

PixelFormat PixelFormat::of(DType pixel) {
    return format_for(pixel, false);
}

PixelFormat PixelFormat::normalised(DType pixel) {
    return format_for(pixel, true);
}

DType PixelFormat::pixel() const noexcept {
    return base::pixel_of(order, type);
}

std::string to_string(const PixelFormat& format) {
    return name_of_constant(base::channel_orders, format.order) + " of " +
           name_of_constant(base::channel_types, format.type);
}

std::string_view TextureShape::kernel_type() const noexcept {
    if (depth != 0) return "image3d_t";
    if (height != 0) return layers != 0 ? "image2d_array_t" : "image2d_t";
    return layers != 0 ? "image1d_array_t" : "image1d_t";
}

std::size_t TextureShape::size() const noexcept {
    std::size_t pixels = width;
    for (const std::size_t length : {height, depth, layers}) pixels *= std::max<std::size_t>(length, 1);
    return pixels;
}

std::string detail::describe_texture(const TextureShape& shape, const PixelFormat& format) {
    std::string size = std::to_string(shape.width);
    for (const std::size_t length : {shape.height, shape.depth}) {
        if (length != 0) size += fmt::format("x{}", length);
    }
    if (shape.layers != 0) size += fmt::format(" in {} layer(s)", shape.layers);
    return fmt::format("an {} of {} ({})", shape.kernel_type(), size, to_string(format));
}

}  // namespace clarion
