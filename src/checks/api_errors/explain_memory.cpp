// Failures to create a buffer, an image or an SVM allocation.

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "checks/api_errors/explain.hpp"
#include "checks/common/wording.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/query.hpp"

namespace clarion::checks::api_errors {

namespace {

constexpr cl_mem_flags device_access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
constexpr cl_mem_flags host_access = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags needs_pointer = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;

template <class Value>
Value largest_limit(cl_context context, cl_device_info name) {
    Value largest = 0;
    for (cl_device_id device : devices_of(context))
        largest = std::max(largest, ask_device<Value>(device, name));
    return largest;
}

CallFault flags_fault(const Call& call) {
    const auto flags = call.get<cl_mem_flags>(Param::flags);
    for (const cl_mem_flags exclusive : {device_access, host_access, needs_pointer,
                                         cl_mem_flags{CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR}}) {
        if (std::popcount(flags & exclusive) < 2) continue;
        return {.cause = fmt::format("'flags' has {}, which exclude each other",
                                     describe_memory_flags(flags & exclusive))};
    }
    if (!call.has(Param::host_ptr) || ((flags & needs_pointer) != 0) == (call.get(Param::host_ptr) != 0))
        return {};
    if (call.get(Param::host_ptr) == 0) {
        return {.cause = fmt::format("'flags' has {}, but 'host_ptr' is null",
                                     describe_memory_flags(flags & needs_pointer))};
    }
    return {.cause =
                fmt::format("'host_ptr' is given, but 'flags' is {}, with neither CL_MEM_COPY_HOST_PTR nor "
                            "CL_MEM_USE_HOST_PTR",
                            describe_memory_flags(flags))};
}

CallFault size_fault(const Call& call) {
    const std::size_t size = call.get(Param::size);
    if (size == 0) return {.cause = "'size' is 0"};
    const auto limit =
        largest_limit<cl_ulong>(call.get<cl_context>(Param::context), CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    if (size <= limit) return {};
    return {.cause =
                fmt::format("'size' is {} bytes, but the device's largest allocation is {}", size, limit)};
}

CallFault sub_buffer_region_fault(const Call& call, const Memory& parent) {
    const auto* region = call.get<const cl_buffer_region*>(Param::buffer_create_info);
    if (call.get(Param::buffer_create_type) != CL_BUFFER_CREATE_TYPE_REGION) return {};
    if (region == nullptr) return {.cause = "'buffer_create_info' is null"};
    if (region->size == 0) return {.cause = "the region's size is 0"};
    if (call.status != CL_MISALIGNED_SUB_BUFFER_OFFSET) return {};
    return {.cause = fmt::format(
                "the region's origin {} is not a multiple of the device's alignment, {} bytes",
                region->origin, largest_limit<cl_uint>(parent.context, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8)};
}

/// The old functions for 2D and 3D images take as parameters what the new one takes in a struct.
cl_image_desc image_description(const Call& call) {
    if (call.has(Param::image_desc)) return *call.get<const cl_image_desc*>(Param::image_desc);
    const bool is_3d = call.has(Param::image_depth);
    cl_image_desc description{};
    description.image_type = is_3d ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
    description.image_width = call.get(Param::image_width);
    description.image_height = call.get(Param::image_height);
    description.image_depth = is_3d ? call.get(Param::image_depth) : 0;
    description.image_row_pitch = call.get(Param::image_row_pitch);
    description.image_slice_pitch = is_3d ? call.get(Param::image_slice_pitch) : 0;
    return description;
}

struct Axis {
    const char* name;
    std::size_t length;
    cl_device_info limit;
};

std::vector<Axis> axes_of(const cl_image_desc& image) {
    const Axis width{"width", image.image_width, CL_DEVICE_IMAGE2D_MAX_WIDTH};
    const Axis height{"height", image.image_height, CL_DEVICE_IMAGE2D_MAX_HEIGHT};
    const Axis layers{"array size", image.image_array_size, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE};
    switch (image.image_type) {
        case CL_MEM_OBJECT_IMAGE1D: return {width};
        case CL_MEM_OBJECT_IMAGE1D_BUFFER:
            return {{"width", image.image_width, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE}};
        case CL_MEM_OBJECT_IMAGE1D_ARRAY: return {width, layers};
        case CL_MEM_OBJECT_IMAGE2D: return {width, height};
        case CL_MEM_OBJECT_IMAGE2D_ARRAY: return {width, height, layers};
        case CL_MEM_OBJECT_IMAGE3D:
            return {{"width", image.image_width, CL_DEVICE_IMAGE3D_MAX_WIDTH},
                    {"height", image.image_height, CL_DEVICE_IMAGE3D_MAX_HEIGHT},
                    {"depth", image.image_depth, CL_DEVICE_IMAGE3D_MAX_DEPTH}};
        default: return {};
    }
}

bool lacks_format(const Call& call, const cl_image_format& format) {
    if (call.status == CL_IMAGE_FORMAT_NOT_SUPPORTED) return true;
    // PoCL answers so, and then only its list of formats tells.
    if (call.status != CL_INVALID_OPERATION) return false;
    const auto list = [&](cl_uint room, cl_image_format* formats, cl_uint* count) {
        return driver.clGetSupportedImageFormats(
                   call.get<cl_context>(Param::context), call.get<cl_mem_flags>(Param::flags) & device_access,
                   image_description(call).image_type, room, formats, count) == CL_SUCCESS;
    };
    cl_uint count = 0;
    if (!list(0, nullptr, &count)) return false;
    std::vector<cl_image_format> offered(count);
    if (count != 0 && !list(count, offered.data(), nullptr)) return false;
    return std::ranges::none_of(offered, [&](const cl_image_format& each) {
        return each.image_channel_order == format.image_channel_order &&
               each.image_channel_data_type == format.image_channel_data_type;
    });
}

CallFault image_shape_fault(const Call& call) {
    const cl_image_desc image = image_description(call);
    const std::vector<Axis> axes = axes_of(image);
    if (axes.empty())
        return {.cause = fmt::format("the image's type is {:#x}, which is no image type", image.image_type)};
    std::vector<std::string> phrases;
    for (const Axis& axis : axes) {
        const auto limit = largest_limit<std::size_t>(call.get<cl_context>(Param::context), axis.limit);
        if (axis.length == 0 || axis.length > limit) {
            return {.cause = fmt::format("the image's {} is {}, but the device takes 1 to {}", axis.name,
                                         axis.length, limit)};
        }
        phrases.push_back(fmt::format("{} {}", axis.name, axis.length));
    }
    if (call.status != CL_INVALID_IMAGE_DESCRIPTOR && call.status != CL_INVALID_IMAGE_SIZE) return {};
    return {.cause =
                fmt::format("{}, row pitch {} and slice pitch {} do not fit each other or the image's memory",
                            join(phrases), image.image_row_pitch, image.image_slice_pitch)};
}

}  // namespace

CallFault explain_buffer(const Call& call) {
    if (call.status == CL_INVALID_BUFFER_SIZE) return size_fault(call);
    return flags_fault(call);
}

CallFault explain_sub_buffer(const Call& call) {
    const auto* parent = call.object<Memory>(Param::buffer);
    if (parent == nullptr) return {};
    if (!parent->is_buffer() || parent->root) {
        return {
            .cause = fmt::format("'buffer' should be a whole buffer, but is {}", describe_object(*parent)),
            .places = places_of(*parent)};
    }
    if (CallFault fault = sub_buffer_region_fault(call, *parent)) return fault;
    if (CallFault fault = flags_fault(call)) return fault;
    if (call.status != CL_INVALID_VALUE || call.get(Param::flags) == 0) return {};
    return {.cause = fmt::format("'flags' is {}, which a sub-buffer of one created with {} cannot have",
                                 describe_memory_flags(call.get(Param::flags)),
                                 describe_memory_flags(parent->flags)),
            .places = places_of(*parent)};
}

CallFault explain_image(const Call& call) {
    const auto* format = call.get<const cl_image_format*>(Param::image_format);
    if (format == nullptr) return {.cause = "'image_format' is null"};
    if (call.has(Param::image_desc) && call.get(Param::image_desc) == 0)
        return {.cause = "'image_desc' is null"};
    const std::string channels = format_name(*format);
    if (lacks_format(call, *format)) {
        return {.title = "unsupported image format",
                .cause = "the device does not offer the format " + channels,
                .is_note = true};
    }
    if (CallFault fault = flags_fault(call)) return fault;
    if (largest_limit<cl_bool>(call.get<cl_context>(Param::context), CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE) {
        return explain_optional_feature(call);
    }
    if (CallFault fault = image_shape_fault(call)) return fault;
    return call.status == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR
               ? CallFault{.cause = channels + " is no valid format"}
               : CallFault{};
}

CallFault explain_svm_allocation(const Call& call) {
    auto* context = call.get<cl_context>(Param::context);
    if (context == nullptr) return {.cause = "'context' is null"};
    const auto flags = call.get<cl_svm_mem_flags>(Param::flags);
    cl_device_svm_capabilities needed = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
    if ((flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0) needed |= CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
    if ((flags & CL_MEM_SVM_ATOMICS) != 0) needed |= CL_DEVICE_SVM_ATOMICS;
    if ((largest_limit<cl_device_svm_capabilities>(context, CL_DEVICE_SVM_CAPABILITIES) & needed) != needed) {
        return {.title = "unsupported feature",
                .cause = "the device has no shared virtual memory with " + describe_memory_flags(flags),
                .is_note = true};
    }
    if (CallFault fault = size_fault(call)) return fault;
    if (CallFault fault = flags_fault(call)) return fault;
    if (std::popcount(call.get(Param::alignment)) > 1) {
        return {.cause =
                    fmt::format("'alignment' is {}, which is no power of two", call.get(Param::alignment))};
    }
    return {.cause = "the driver returned null for " + describe_arguments(call)};
}

}  // namespace clarion::checks::api_errors
