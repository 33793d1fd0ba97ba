#pragma once

// OpenCL's functions and their parameters as enumerations, so that the compiler checks every name.

#include <array>
#include <cstdint>
#include <string_view>

#define CLARION_PARAMETERS                                                                                   \
    addressing_mode, advice, alignment, arg_index, arg_size, arg_value, args, args_mem_loc, binaries,        \
        binary_status, blocking_copy, blocking_map, blocking_read, blocking_write, buffer,                   \
        buffer_create_info, buffer_create_type, buffer_origin, buffer_row_pitch, buffer_slice_pitch, bufobj, \
        cb_args, command_buffer, command_exec_callback_type, command_queue, context, count, device,          \
        device_list, device_timestamp, device_type, devices, display, dst_buffer, dst_image, dst_offset,     \
        dst_origin, dst_ptr, dst_row_pitch, dst_slice_pitch, egl_image, enable, errcode_ret, event,          \
        event_list, event_wait_list, execution_status, fill_color, filter_mode, flags, func_name,            \
        gl_object_name, gl_object_type, global_work_offset, global_work_size, header_include_names,          \
        host_origin, host_ptr, host_row_pitch, host_slice_pitch, host_timestamp, il, image, image_depth,     \
        image_desc, image_format, image_formats, image_height, image_row_pitch, image_slice_pitch,           \
        image_type, image_width, in_device, input_headers, input_programs, input_row_pitch,                  \
        input_slice_pitch, input_value, input_value_size, kernel, kernel_name, kernel_names, kernels,        \
        length, lengths, local_work_size, map_flags, mapped_ptr, mem_list, mem_objects, memobj, miplevel,    \
        mutable_handle, normalized_coords, num_devices, num_devices_ret, num_entries, num_events,            \
        num_events_in_wait_list, num_image_formats, num_input_headers, num_input_programs, num_kernels,      \
        num_kernels_ret, num_mem_objects, num_objects, num_platforms, num_queues, num_svm_pointers,          \
        num_sync_points_in_wait_list, offset, old_properties, options, origin, out_devices, param_name,      \
        param_value, param_value_size, param_value_size_ret, pattern, pattern_size, pfn_free_func,           \
        pfn_notify, pipe, pipe_max_packets, pipe_packet_size, platform, platforms, program, properties, ptr, \
        queues, region, renderbuffer, row_pitch, sampler, sampler_properties, size, sizes, slice_pitch,      \
        source_kernel, spec_id, spec_size, spec_value, src_buffer, src_image, src_offset, src_origin,        \
        src_ptr, src_row_pitch, src_slice_pitch, strings, svm_pointer, svm_pointers, svm_ptr, sync,          \
        sync_point, sync_point_wait_list, target, texture, user_data, user_func, value, work_dim
#define CLARION_QUOTE(...) #__VA_ARGS__
#define CLARION_TEXT_OF(...) CLARION_QUOTE(__VA_ARGS__)

namespace clarion::intercept {

enum class Api : std::uint8_t {
#define FUNCTION(name, ...) name,
#define COMMAND FUNCTION
#include "intercept/functions.def"
#define EXTENSION(name, ...) name,
#define RECORDING(name, ...) name,
#define ALIAS(...)
#include "intercept/extensions.def"
};

enum class Param : std::uint8_t { CLARION_PARAMETERS, end };

inline constexpr auto parameter_names = [] {
    std::array<std::string_view, static_cast<std::size_t>(Param::end)> names;
    std::string_view rest = CLARION_TEXT_OF(CLARION_PARAMETERS) ", ";
    for (std::string_view& name : names) {
        name = rest.substr(0, rest.find(','));
        rest.remove_prefix(name.size() + 2);
    }
    return names;
}();

constexpr std::string_view name_of(Param parameter) {
    return parameter_names[static_cast<std::size_t>(parameter)];
}

}  // namespace clarion::intercept
