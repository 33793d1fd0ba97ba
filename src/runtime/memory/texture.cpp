#include <fmt/format.h>

#include <clarion/context.hpp>

#include <algorithm>
#include <optional>

#include "runtime/memory/texture_state.hpp"

namespace clarion {

using detail::image_origin;
using detail::TextureState;

namespace {

cl_mem_flags flags_of(Access access) {
    if (access == Access::read_write) return CL_MEM_READ_WRITE;
    return access == Access::read_only ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY;
}

cl_mem_object_type object_type(const TextureShape& shape) {
    if (shape.depth != 0) return CL_MEM_OBJECT_IMAGE3D;
    if (shape.height != 0) return shape.layers != 0 ? CL_MEM_OBJECT_IMAGE2D_ARRAY : CL_MEM_OBJECT_IMAGE2D;
    return shape.layers != 0 ? CL_MEM_OBJECT_IMAGE1D_ARRAY : CL_MEM_OBJECT_IMAGE1D;
}

/// Empty too where the driver does not know these flags.
std::vector<PixelFormat> listed_formats(const detail::Queue& queue, const TextureShape& shape,
                                        cl_mem_flags flags) {
    detail::require_unforked();
    std::vector<cl::ImageFormat> listed;
    if (queue.device().images) queue.context().getSupportedImageFormats(flags, object_type(shape), &listed);
    std::vector<PixelFormat> formats;
    for (const cl::ImageFormat& each : listed) {
        const PixelFormat format{each.image_channel_order, each.image_channel_data_type};
        if (format.pixel().size != 0 && std::ranges::count(formats, format) == 0) formats.push_back(format);
    }
    return formats;
}

/// Why the device has no image of this size, if it has none.
std::optional<std::string> size_fault(const Device& device, const TextureShape& shape,
                                      std::size_t pixel_bytes) {
    struct Side {
        std::string_view name;
        std::size_t length;
        cl_device_info limit;
    };
    const bool is_3d = shape.depth != 0;
    const auto by_kind = [&](cl_device_info solid, cl_device_info flat) { return is_3d ? solid : flat; };
    for (const Side& side :
         {Side{"width", shape.width, by_kind(CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_WIDTH)},
          Side{"height", shape.height, by_kind(CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE2D_MAX_HEIGHT)},
          Side{"depth", shape.depth, CL_DEVICE_IMAGE3D_MAX_DEPTH},
          Side{"number of layers", shape.layers, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE}}) {
        std::size_t limit = 0;
        detail::check(clGetDeviceInfo(device.handle, side.limit, sizeof limit, &limit, nullptr),
                      "clGetDeviceInfo", "the limits of images");
        if (side.length > limit)
            return fmt::format("its {} may be up to {} on {}", side.name, limit, device.label());
    }
    if (shape.size() <= device.max_allocation / pixel_bytes) return std::nullopt;
    return fmt::format("the largest allocation on {} is {} bytes", device.label(), device.max_allocation);
}

std::string format_fault(const Device& device, const PixelFormat& wanted,
                         std::span<const PixelFormat> formats) {
    std::vector<std::string> alike;
    for (const PixelFormat& format : formats) {
        if (format.type == wanted.type) alike.push_back(to_string(format));
    }
    return fmt::format("{} lacks that format; {}", device.label(),
                       alike.empty() ? "Context::pixel_formats() lists those that it has"
                                     : fmt::format("it has {}", fmt::join(alike, ", ")));
}

void check_texture(const detail::Queue& queue, const TextureShape& shape, const PixelFormat& format,
                   Access access) {
    const auto refuse = [&](std::string_view reason, cl_int status) {
        throw ArgumentError(
            fmt::format("cannot make {}: {}", detail::describe_texture(shape, format), reason), status);
    };
    const Device& device = queue.device();
    if (!device.images) refuse(device.label() + " has no images; use a buffer", CL_INVALID_OPERATION);
    if (shape.width == 0) refuse("an image cannot be empty", CL_INVALID_IMAGE_SIZE);
    if (shape.depth != 0 && (shape.height == 0 || shape.layers != 0))
        refuse("an image with a depth has a height, and no layers", CL_INVALID_IMAGE_DESCRIPTOR);
    if (const auto formats = listed_formats(queue, shape, flags_of(access));
        std::ranges::count(formats, format) == 0)
        refuse(format_fault(device, format, formats), CL_IMAGE_FORMAT_NOT_SUPPORTED);
    if (const auto fault = size_fault(device, shape, format.pixel().size))
        refuse(*fault, CL_INVALID_IMAGE_SIZE);
}

bool stands_for_pixels(DType given, DType pixel) {
    if (given.scalar == Scalar::record) return given.size == pixel.size;
    const bool is_half_bits = pixel.scalar == Scalar::float16 && given.scalar == Scalar::uint16;
    return given.scalar == Scalar::byte || given.scalar == pixel.scalar || is_half_bits;
}

}  // namespace

TextureState& TextureState::holding(std::string_view call, const Texture& texture, DType dtype,
                                    std::size_t bytes) {
    TextureState* state = of(texture);
    if (state == nullptr)
        throw ArgumentError(fmt::format("{}(): the Texture was never made; use Context::texture()", call));
    const DType pixel = state->format.pixel();
    if (stands_for_pixels(dtype, pixel) && bytes == texture.size_bytes()) return *state;
    throw ArgumentError(fmt::format("{}(): {} holds {} bytes of {}, but got {} bytes of {}", call,
                                    describe_texture(state->shape, state->format), texture.size_bytes(),
                                    pixel.name(), bytes, dtype.name()),
                        CL_INVALID_VALUE);
}

Range::Sizes TextureState::region() const {
    // Layers take the first place that is free.
    Range::Sizes sizes{shape.width, 1, 1};
    std::size_t next = 1;
    for (const std::size_t length : {shape.height, shape.depth, shape.layers}) {
        if (length != 0) sizes.at(next++) = length;
    }
    return sizes;
}

Texture Context::texture(const TextureShape& shape, const PixelFormat& format, Access access) const {
    check_texture(*queue(), shape, format, access);
    const cl_image_format pair{format.order, format.type};
    const cl_image_desc description{object_type(shape), shape.width, shape.height, shape.depth, shape.layers};
    cl_int status = CL_SUCCESS;
    cl::Memory image(clCreateImage(handle(), flags_of(access), &pair, &description, nullptr, &status), false);
    if (status != CL_SUCCESS) queue()->fail(status, "clCreateImage", detail::describe_texture(shape, format));
    ++queue()->first().buffers_allocated;

    Texture made;
    made.state_ = detail::make_handle_owner<TextureState>();
    TextureState& state = *made.state_;
    state.queue = queue();
    state.image = std::move(image);
    state.shape = shape;
    state.format = format;
    state.access = access;
    return made;
}

std::vector<PixelFormat> Context::pixel_formats(const TextureShape& shape, Access access) const {
    return listed_formats(*queue(), shape, flags_of(access));
}

bool TextureState::suits_read_write() {
    std::call_once(asked_, [&] {
        // A driver that builds such a kernel and lists no format for it has not understood the question.
        const auto formats = listed_formats(*queue, shape, CL_MEM_KERNEL_READ_AND_WRITE);
        is_suited_ = formats.empty() || std::ranges::count(formats, format) != 0;
    });
    return is_suited_;
}

TextureShape Texture::shape() const noexcept {
    return state_ ? state_->shape : TextureShape{};
}

PixelFormat Texture::format() const noexcept {
    return state_ ? state_->format : PixelFormat{};
}

Access Texture::access() const noexcept {
    return state_ ? state_->access : Access::read_write;
}

std::size_t Texture::size_bytes() const noexcept {
    return shape().size() * format().pixel().size;
}

cl_mem Texture::handle() const noexcept {
    return state_ ? state_->image() : nullptr;
}

Event Texture::read(DType dtype, std::span<std::byte> bytes) const {
    TextureState& state = TextureState::holding("Texture::read", *this, dtype, bytes.size());
    return state.queue->blocking("download", "clEnqueueReadImage", bytes.size(), state.use(false),
                                 clEnqueueReadImage, handle(), image_origin.data(), state.region().data(), 0,
                                 0, bytes.data());
}

Event Texture::write(DType dtype, std::span<const std::byte> bytes) const {
    TextureState& state = TextureState::holding("Texture::write", *this, dtype, bytes.size());
    return state.queue->blocking("upload", "clEnqueueWriteImage", bytes.size(), state.use(true),
                                 clEnqueueWriteImage, handle(), image_origin.data(), state.region().data(), 0,
                                 0, bytes.data());
}

}  // namespace clarion
