#include "intercept/host_spans.hpp"

#include <algorithm>

namespace clarion::intercept {

namespace {

using Triple = std::array<std::size_t, 3>;

/// Past the last byte of a box, or SIZE_MAX.
std::size_t end_of_box(const Triple& origin, const Triple& region, const HostSpan& pitches) {
    return MemoryUse{.origin = origin,
                     .region = region,
                     .row_pitch = pitches.row_pitch,
                     .slice_pitch = pitches.slice_pitch}
        .end();
}

/// A pitch of 0 leaves no gap.
HostSpan box(const Call& call, Param pointer, const Triple& region, std::size_t row_pitch = 0,
             std::size_t slice_pitch = 0) {
    if (row_pitch == 0) row_pitch = region[0];
    return {pointer, call.get(pointer), region, row_pitch,
            slice_pitch != 0 ? slice_pitch : row_pitch * region[1]};
}

HostSpan row(const Call& call, Param pointer, Param size) {
    return box(call, pointer, {call.get(size), 1, 1});
}

HostSpan pixel_box(const Call& call, Param pointer, cl_mem_object_type shape, Triple pixels,
                   std::size_t pixel_size, std::size_t row_pitch, std::size_t slice_pitch) {
    if (shape == CL_MEM_OBJECT_IMAGE1D_ARRAY) std::swap(pixels[1], pixels[2]);
    return box(call, pointer, {pixels[0] * pixel_size, pixels[1], pixels[2]}, row_pitch, slice_pitch);
}

/// 0 for a format that only an extension defines.
std::size_t pixel_size_of(const cl_image_format* format) {
    if (format == nullptr) return 0;
    std::size_t channels = 0;
    // clang-format off
    switch (format->image_channel_order) {
        case CL_R: case CL_A: case CL_Rx: case CL_INTENSITY: case CL_LUMINANCE: case CL_DEPTH: channels = 1; break;
        case CL_RG: case CL_RA: case CL_RGx: channels = 2; break;
        case CL_RGB: case CL_RGBx: case CL_sRGB: case CL_sRGBx: channels = 3; break;
        case CL_RGBA: case CL_BGRA: case CL_ARGB: case CL_ABGR: case CL_sRGBA: case CL_sBGRA: channels = 4; break;
        default: return 0;
    }
    switch (format->image_channel_data_type) {
        case CL_UNORM_SHORT_565: case CL_UNORM_SHORT_555: return 2;
        case CL_UNORM_INT_101010: case CL_UNORM_INT_101010_2: return 4;
        case CL_SNORM_INT8: case CL_UNORM_INT8: case CL_SIGNED_INT8: case CL_UNSIGNED_INT8: return channels;
        case CL_SNORM_INT16: case CL_UNORM_INT16: case CL_SIGNED_INT16: case CL_UNSIGNED_INT16:
        case CL_HALF_FLOAT: return 2 * channels;
        case CL_SIGNED_INT32: case CL_UNSIGNED_INT32: case CL_FLOAT: return 4 * channels;
        default: return 0;
    }
    // clang-format on
}

cl_image_desc description_of(const Call& call) {
    if (call.has(Param::image_desc)) {
        const auto* given = call.get<const cl_image_desc*>(Param::image_desc);
        return given != nullptr ? *given : cl_image_desc{};
    }
    cl_image_desc image{CL_MEM_OBJECT_IMAGE2D, call.get(Param::image_width), call.get(Param::image_height)};
    image.image_row_pitch = call.get(Param::image_row_pitch);
    if (call.has(Param::image_depth)) {
        image.image_type = CL_MEM_OBJECT_IMAGE3D;
        image.image_depth = call.get(Param::image_depth);
        image.image_slice_pitch = call.get(Param::image_slice_pitch);
    }
    return image;
}

HostSpan new_object_span(const Call& call) {
    const cl_mem_flags flags = call.get(Param::flags);
    const cl_mem_flags source = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    const bool is_valid = source == CL_MEM_COPY_HOST_PTR ||
                          (source == CL_MEM_USE_HOST_PTR && (flags & CL_MEM_ALLOC_HOST_PTR) == 0);
    if (!is_valid) return {};
    if (call.has(Param::size)) return row(call, Param::host_ptr, Param::size);
    const cl_image_desc image = description_of(call);
    Triple pixels{image.image_width, 1, 1};
    switch (image.image_type) {
        case CL_MEM_OBJECT_IMAGE1D: break;
        case CL_MEM_OBJECT_IMAGE1D_ARRAY: pixels[1] = image.image_array_size; break;
        case CL_MEM_OBJECT_IMAGE2D: pixels[1] = image.image_height; break;
        case CL_MEM_OBJECT_IMAGE2D_ARRAY:
            pixels = {pixels[0], image.image_height, image.image_array_size};
            break;
        case CL_MEM_OBJECT_IMAGE3D: pixels = {pixels[0], image.image_height, image.image_depth}; break;
        default: return {};
    }
    return pixel_box(call, Param::host_ptr, image.image_type, pixels,
                     pixel_size_of(call.get<const cl_image_format*>(Param::image_format)),
                     image.image_row_pitch, image.image_slice_pitch);
}

HostSpan transfer_span(const Call& call, const MemoryUse& use) {
    if (use.shape == MemoryUse::Shape::span) return row(call, Param::ptr, Param::size);
    if (use.shape == MemoryUse::Shape::pixels) {
        const bool is_input = call.has(Param::input_row_pitch);
        return pixel_box(call, Param::ptr, use.memory()->shape, use.region, use.memory()->pixel_size,
                         call.get(is_input ? Param::input_row_pitch : Param::row_pitch),
                         call.get(is_input ? Param::input_slice_pitch : Param::slice_pitch));
    }
    const auto* origin = call.get<const std::size_t*>(Param::host_origin);
    HostSpan span =
        box(call, Param::ptr, use.region, call.get(Param::host_row_pitch), call.get(Param::host_slice_pitch));
    if (origin == nullptr || span.begin == 0) return {};
    span.begin += end_of_box({origin[0], origin[1], origin[2]}, {0, 1, 1}, span);
    return span;
}

}  // namespace

std::size_t HostSpan::size() const {
    return end_of_box({}, region, *this);
}

std::vector<HostSpan> host_spans_of(const Call& call) {
    using enum Param;
    std::vector<HostSpan> spans;
    const auto add = [&](HostSpan span, bool is_written = false) {
        span.is_written = is_written;
        if (span.begin != 0 && std::ranges::count(span.region, 0) == 0) spans.push_back(span);
    };
    const bool is_read = call.function.command == CommandType::read;
    if ((is_read || call.function.command == CommandType::write) && call.command &&
        !call.command->uses.empty())
        add(transfer_span(call, call.command->uses.front()), is_read);
    if (call.has(host_ptr)) add(new_object_span(call));
    for (const Param side : {src_ptr, dst_ptr}) {
        if (call.has(side) && call.object<Object>(side) == nullptr)
            add(row(call, side, size), side == dst_ptr);
    }
    if (call.has(pattern)) add(row(call, pattern, pattern_size));
    if (call.has(il)) add(row(call, il, length));
    // Handles and scalars are too many, and too small to cross the end of a block.
    if (call.has(arg_size) && call.get(arg_size) > sizeof(cl_mem)) add(row(call, arg_value, arg_size));
    return spans;
}

}  // namespace clarion::intercept
