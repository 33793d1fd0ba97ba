// Failures of reads, writes, copies, fills and maps whose ranges lie inside their objects.

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "checks/api_errors/explain.hpp"
#include "checks/common/wording.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/query.hpp"

namespace clarion::checks::api_errors {

namespace {

CallFault memory_type_fault(const Call& call) {
    for (std::size_t index = 0; index < call.function.parameters.size(); ++index) {
        const auto* memory = dynamic_cast<const Memory*>(call.objects[index].get());
        const std::string_view name = name_of(call.function.parameters[index].parameter);
        const bool wants_image = name.ends_with("image");
        if (memory == nullptr || (wants_image ? memory->is_image() : memory->is_buffer())) continue;
        return {.kind = "released-object",
                .title = "handle of the wrong type",
                .cause = fmt::format("'{}' should be {}, but is {}", name,
                                     wants_image ? "an image" : "a buffer", describe_object(*memory)),
                .places = places_of(*memory)};
    }
    return {};
}

CallFault null_pointer_fault(const Call& call) {
    for (std::size_t index = 0; index < call.function.parameters.size(); ++index) {
        const Slot& slot = call.function.parameters[index];
        if (slot.form == Slot::Form::pointer && call.arguments[index] == 0 &&
            slot.parameter != Param::image_slice_pitch) {
            return {.cause = fmt::format("'{}' is null", name_of(slot.parameter))};
        }
    }
    return {};
}

CallFault empty_range_fault(const Call& call) {
    if (call.has(Param::size))
        return call.get(Param::size) == 0 ? CallFault{.cause = "'size' is 0"} : CallFault{};
    const std::span region(call.get<const std::size_t*>(Param::region), 3);
    if (std::ranges::find(region, 0) == region.end()) return {};
    return {.cause = fmt::format("'region' is {}, but an unused dimension takes 1, not 0",
                                 describe_sizes(region))};
}

CallFault pattern_fault(const Call& call) {
    constexpr std::size_t largest_pattern = 128;
    if (!call.has(Param::pattern_size)) return {};
    const std::size_t pattern = call.get(Param::pattern_size);
    if (!std::has_single_bit(pattern) || pattern > largest_pattern) {
        return {.cause = fmt::format("'pattern_size' is {}, but should be a power of two up to {}", pattern,
                                     largest_pattern)};
    }
    for (const Param name : {Param::offset, Param::svm_ptr, Param::size}) {
        if (!call.has(name) || call.get(name) % pattern == 0) continue;
        return {.cause = fmt::format("'pattern_size' {} does not divide '{}' {}", pattern, name_of(name),
                                     call.get(name))};
    }
    return {};
}

CallFault pitch_fault(const Call& call) {
    if (!call.has(Param::region) || call.has(Param::blocking_map)) return {};
    const auto* region = call.get<const std::size_t*>(Param::region);
    const auto* image = call.has(Param::image) ? call.object<Memory>(Param::image) : nullptr;
    const std::size_t row_bytes = region[0] * (image != nullptr ? image->pixel_size : 1);
    const auto& parameters = call.function.parameters;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        if (!name_of(parameters[index].parameter).ends_with("row_pitch")) continue;
        const Word row = call.arguments[index] != 0 ? call.arguments[index] : row_bytes;
        const Word slice = call.arguments[index + 1];
        if (row < row_bytes) {
            return {.cause = fmt::format("'{}' is {}, but a row of the region has {} bytes",
                                         name_of(parameters[index].parameter), row, row_bytes)};
        }
        if (slice != 0 && row != 0 && (slice < row * region[1] || slice % row != 0)) {
            return {.cause = fmt::format(
                        "'{}' is {}, but should be a multiple of the row pitch {} and at least {}",
                        name_of(parameters[index + 1].parameter), slice, row, row * region[1])};
        }
    }
    return {};
}

CallFault invalid_value_fault(const Call& call) {
    if (CallFault fault = null_pointer_fault(call)) return fault;
    if (CallFault fault = pattern_fault(call)) return fault;
    if (CallFault fault = empty_range_fault(call)) return fault;
    return pitch_fault(call);
}

CallFault host_access_fault(const Call& call) {
    const auto* memory = dynamic_cast<const Memory*>(call.objects[1].get());
    if (memory == nullptr) return {};
    const cl_map_flags map_flags = call.has(Param::map_flags) ? call.get<cl_map_flags>(Param::map_flags) : 0;
    const bool reads = call.has(Param::blocking_read) || (map_flags & CL_MAP_READ) != 0;
    const bool writes = call.has(Param::blocking_write) || (map_flags & ~cl_map_flags{CL_MAP_READ}) != 0;
    const cl_mem_flags barring = (reads ? CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS : 0) |
                                 (writes ? CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS : 0);
    if ((memory->flags & barring) == 0) return {};
    return {.cause = fmt::format("'{}' is {} created with {}", name_of(call.function.parameters[1].parameter),
                                 describe_object(*memory), describe_memory_flags(memory->flags & barring)),
            .places = places_of(*memory)};
}

CallFault overlap_fault(const Call& call) {
    CallFault fault{.kind = "transfer-range", .title = "copy between overlapping ranges"};
    if (call.has(Param::src_offset) && call.has(Param::dst_offset)) {
        fault.cause = fmt::format("the {} at src_offset {} overlap those at dst_offset {}",
                                  count_of(call.get(Param::size), "byte"), call.get(Param::src_offset),
                                  call.get(Param::dst_offset));
    }
    return fault;
}

CallFault format_mismatch_fault(const Call& call) {
    if (!call.has(Param::src_image) || !call.has(Param::dst_image)) return {};
    const auto format_of = [&](Param name) {
        const auto format =
            ask<cl_image_format>(driver.clGetImageInfo, call.get<cl_mem>(name), CL_IMAGE_FORMAT);
        return fmt::format("'{}' has the format {}", name_of(name), format_name(format));
    };
    return {.cause = fmt::format("{}, but {}", format_of(Param::src_image), format_of(Param::dst_image))};
}

}  // namespace

CallFault explain_transfer(const Call& call) {
    if (CallFault fault = memory_type_fault(call)) return fault;
    switch (call.status) {
        case CL_INVALID_VALUE: return invalid_value_fault(call);
        case CL_INVALID_OPERATION: return host_access_fault(call);
        case CL_MEM_COPY_OVERLAP: return overlap_fault(call);
        case CL_IMAGE_FORMAT_MISMATCH: return format_mismatch_fault(call);
        default: return {};
    }
}

CallFault explain_unmap(const Call& call) {
    const auto* memory = call.object<Memory>(Param::memobj);
    if (memory == nullptr || call.status != CL_INVALID_VALUE) return {};
    return {.cause = fmt::format("'mapped_ptr' is {:#x}, which is no current mapping of 'memobj', {}",
                                 call.get(Param::mapped_ptr), describe_object(*memory)),
            .places = places_of(*memory)};
}

}  // namespace clarion::checks::api_errors
