#include "intercept/routes.hpp"

#include "intercept/explain.hpp"
#include "intercept/handlers.hpp"
#include "intercept/route.hpp"

// A function, the names of its parameters, and optionally its handler and its explainer.
#define ROUTE(function, ...) Route<&cl_icd_dispatch::function>::install(table, #function, __VA_ARGS__)
#define INFO " param_name param_value_size param_value param_value_size_ret"
#define WAIT " num_events_in_wait_list event_wait_list event"

namespace clarion::intercept {

namespace {

void route_platforms(cl_icd_dispatch& table) {
    ROUTE(clGetPlatformIDs, "num_entries platforms num_platforms", nullptr, explain_listing);
    ROUTE(clGetPlatformInfo, "platform" INFO, nullptr, explain_query);
    ROUTE(clGetDeviceIDs, "platform device_type num_entries devices num_devices", get_devices,
          explain_listing);
    ROUTE(clGetDeviceInfo, "device" INFO, nullptr, explain_query);
    ROUTE(clCreateSubDevices, "in_device properties num_devices out_devices num_devices_ret",
          create_sub_devices, explain_partition);
    ROUTE(clCreateSubDevicesEXT, "in_device properties num_devices out_devices num_devices_ret",
          create_sub_devices);
    ROUTE(clRetainDevice, "device", retain_object);
    ROUTE(clRetainDeviceEXT, "device", retain_object);
    ROUTE(clReleaseDevice, "device", release_object);
    ROUTE(clReleaseDeviceEXT, "device", release_object);
    ROUTE(clGetDeviceAndHostTimer, "device device_timestamp host_timestamp", nullptr,
          explain_optional_feature);
    ROUTE(clGetHostTimer, "device host_timestamp", nullptr, explain_optional_feature);
    ROUTE(clGetExtensionFunctionAddress, "func_name", get_extension_function);
    ROUTE(clGetExtensionFunctionAddressForPlatform, "platform func_name", get_extension_function);
    ROUTE(clUnloadCompiler, "");
    ROUTE(clUnloadPlatformCompiler, "platform");
}

void route_contexts_and_queues(cl_icd_dispatch& table) {
    ROUTE(clCreateContext, "properties num_devices devices pfn_notify user_data errcode_ret", create_context);
    ROUTE(clCreateContextFromType, "properties device_type pfn_notify user_data errcode_ret", nullptr,
          explain_listing);
    ROUTE(clRetainContext, "context", retain_object);
    ROUTE(clReleaseContext, "context", release_object);
    ROUTE(clGetContextInfo, "context" INFO, nullptr, explain_query);
    ROUTE(clSetContextDestructorCallback, "context pfn_notify user_data");
    ROUTE(clCreateCommandQueue, "context device properties errcode_ret", create_queue, explain_queue);
    ROUTE(clCreateCommandQueueWithProperties, "context device properties errcode_ret", create_queue,
          explain_queue);
    ROUTE(clRetainCommandQueue, "command_queue", retain_object);
    ROUTE(clReleaseCommandQueue, "command_queue", release_queue);
    ROUTE(clGetCommandQueueInfo, "command_queue" INFO, nullptr, explain_query);
    ROUTE(clSetCommandQueueProperty, "command_queue properties enable old_properties");
    ROUTE(clSetDefaultDeviceCommandQueue, "context device command_queue", nullptr, explain_optional_feature);
    ROUTE(clFlush, "command_queue");
    ROUTE(clFinish, "command_queue", wait_for_device);
}

void route_memory(cl_icd_dispatch& table) {
    ROUTE(clCreateBuffer, "context flags size host_ptr errcode_ret", create_buffer, explain_buffer);
    ROUTE(clCreateBufferWithProperties, "context properties flags size host_ptr errcode_ret", create_buffer,
          explain_buffer);
    ROUTE(clCreateSubBuffer, "buffer flags buffer_create_type buffer_create_info errcode_ret",
          create_sub_buffer, explain_sub_buffer);
    ROUTE(clCreateImage, "context flags image_format image_desc host_ptr errcode_ret", create_image,
          explain_image);
    ROUTE(clCreateImageWithProperties,
          "context properties flags image_format image_desc host_ptr errcode_ret", create_image,
          explain_image);
    ROUTE(clCreateImage2D,
          "context flags image_format image_width image_height image_row_pitch host_ptr errcode_ret", nullptr,
          explain_image);
    ROUTE(clCreateImage3D,
          "context flags image_format image_width image_height image_depth image_row_pitch image_slice_pitch "
          "host_ptr errcode_ret",
          nullptr, explain_image);
    ROUTE(clCreatePipe, "context flags pipe_packet_size pipe_max_packets properties errcode_ret", nullptr,
          explain_optional_feature);
    ROUTE(clRetainMemObject, "memobj", retain_object);
    ROUTE(clReleaseMemObject, "memobj", release_object);
    ROUTE(clSetMemObjectDestructorCallback, "memobj pfn_notify user_data");
    ROUTE(clGetSupportedImageFormats, "context flags image_type num_entries image_formats num_image_formats");
    ROUTE(clGetMemObjectInfo, "memobj" INFO, nullptr, explain_query);
    ROUTE(clGetImageInfo, "image" INFO, nullptr, explain_query);
    ROUTE(clGetPipeInfo, "pipe" INFO, nullptr, explain_query);
    ROUTE(clCreateSampler, "context normalized_coords addressing_mode filter_mode errcode_ret", nullptr,
          explain_optional_feature);
    ROUTE(clCreateSamplerWithProperties, "context sampler_properties errcode_ret", nullptr,
          explain_optional_feature);
    ROUTE(clRetainSampler, "sampler", retain_object);
    ROUTE(clReleaseSampler, "sampler", release_object);
    ROUTE(clGetSamplerInfo, "sampler" INFO, nullptr, explain_query);
}

void route_transfers(cl_icd_dispatch& table) {
    ROUTE(clEnqueueReadBuffer, "command_queue buffer blocking_read offset size ptr" WAIT, transfer,
          explain_transfer);
    ROUTE(clEnqueueWriteBuffer, "command_queue buffer blocking_write offset size ptr" WAIT, transfer,
          explain_transfer);
    ROUTE(clEnqueueCopyBuffer, "command_queue src_buffer dst_buffer src_offset dst_offset size" WAIT,
          transfer, explain_transfer);
    ROUTE(clEnqueueFillBuffer, "command_queue buffer pattern pattern_size offset size" WAIT, transfer,
          explain_transfer);
    ROUTE(clEnqueueReadBufferRect,
          "command_queue buffer blocking_read buffer_origin host_origin region buffer_row_pitch "
          "buffer_slice_pitch host_row_pitch host_slice_pitch ptr" WAIT,
          transfer, explain_transfer);
    ROUTE(clEnqueueWriteBufferRect,
          "command_queue buffer blocking_write buffer_origin host_origin region buffer_row_pitch "
          "buffer_slice_pitch host_row_pitch host_slice_pitch ptr" WAIT,
          transfer, explain_transfer);
    ROUTE(clEnqueueCopyBufferRect,
          "command_queue src_buffer dst_buffer src_origin dst_origin region src_row_pitch src_slice_pitch "
          "dst_row_pitch dst_slice_pitch" WAIT,
          transfer, explain_transfer);
    ROUTE(clEnqueueReadImage,
          "command_queue image blocking_read origin region row_pitch slice_pitch ptr" WAIT, transfer,
          explain_transfer);
    ROUTE(clEnqueueWriteImage,
          "command_queue image blocking_write origin region input_row_pitch input_slice_pitch ptr" WAIT,
          transfer, explain_transfer);
    ROUTE(clEnqueueCopyImage, "command_queue src_image dst_image src_origin dst_origin region" WAIT, transfer,
          explain_transfer);
    ROUTE(clEnqueueFillImage, "command_queue image fill_color origin region" WAIT, transfer,
          explain_transfer);
    ROUTE(clEnqueueCopyImageToBuffer, "command_queue src_image dst_buffer src_origin region dst_offset" WAIT,
          transfer, explain_transfer);
    ROUTE(clEnqueueCopyBufferToImage, "command_queue src_buffer dst_image src_offset dst_origin region" WAIT,
          transfer, explain_transfer);
    ROUTE(clEnqueueMapBuffer, "command_queue buffer blocking_map map_flags offset size" WAIT " errcode_ret",
          map_memory, explain_transfer);
    ROUTE(clEnqueueMapImage,
          "command_queue image blocking_map map_flags origin region image_row_pitch image_slice_pitch" WAIT
          " errcode_ret",
          map_memory, explain_transfer);
    ROUTE(clEnqueueUnmapMemObject, "command_queue memobj mapped_ptr" WAIT, unmap_memory, explain_unmap);
    ROUTE(clEnqueueMigrateMemObjects, "command_queue num_mem_objects mem_objects flags" WAIT);
}

void route_svm(cl_icd_dispatch& table) {
    ROUTE(clSVMAlloc, "context flags size alignment", allocate_svm);
    ROUTE(clSVMFree, "context svm_pointer", free_svm);
    ROUTE(clEnqueueSVMFree, "command_queue num_svm_pointers svm_pointers pfn_free_func user_data" WAIT,
          enqueue_svm_free);
    ROUTE(clEnqueueSVMMemcpy, "command_queue blocking_copy dst_ptr src_ptr size" WAIT, transfer_svm,
          explain_transfer);
    ROUTE(clEnqueueSVMMemFill, "command_queue svm_ptr pattern pattern_size size" WAIT, transfer_svm,
          explain_transfer);
    ROUTE(clEnqueueSVMMap, "command_queue blocking_map map_flags svm_ptr size" WAIT, transfer_svm,
          explain_transfer);
    ROUTE(clEnqueueSVMUnmap, "command_queue svm_ptr" WAIT);
    ROUTE(clEnqueueSVMMigrateMem, "command_queue num_svm_pointers svm_pointers sizes flags" WAIT);
}

void route_programs(cl_icd_dispatch& table) {
    ROUTE(clCreateProgramWithSource, "context count strings lengths errcode_ret", create_program_with_source,
          explain_program);
    ROUTE(clCreateProgramWithBinary,
          "context num_devices device_list lengths binaries binary_status errcode_ret",
          create_program_with_binary, explain_program);
    ROUTE(clCreateProgramWithBuiltInKernels, "context num_devices device_list kernel_names errcode_ret",
          create_program_without_source);
    ROUTE(clCreateProgramWithIL, "context il length errcode_ret", create_program_without_source,
          explain_optional_feature);
    ROUTE(clRetainProgram, "program", retain_object);
    ROUTE(clReleaseProgram, "program", release_object);
    ROUTE(clBuildProgram, "program num_devices device_list options pfn_notify user_data", build_program,
          explain_build);
    ROUTE(clCompileProgram,
          "program num_devices device_list options num_input_headers input_headers header_include_names "
          "pfn_notify user_data",
          build_program, explain_build);
    ROUTE(clLinkProgram,
          "context num_devices device_list options num_input_programs input_programs pfn_notify user_data "
          "errcode_ret",
          link_program, explain_build);
    ROUTE(clGetProgramInfo, "program" INFO, get_program_info, explain_query);
    ROUTE(clGetProgramBuildInfo, "program device" INFO, nullptr, explain_query);
    ROUTE(clSetProgramReleaseCallback, "program pfn_notify user_data", nullptr, explain_optional_feature);
    ROUTE(clSetProgramSpecializationConstant, "program spec_id spec_size spec_value", nullptr,
          explain_optional_feature);
}

void route_kernels(cl_icd_dispatch& table) {
    ROUTE(clCreateKernel, "program kernel_name errcode_ret", nullptr, explain_kernel);
    ROUTE(clCreateKernelsInProgram, "program num_kernels kernels num_kernels_ret", create_kernels_in_program,
          explain_kernel);
    ROUTE(clCloneKernel, "source_kernel errcode_ret", clone_kernel);
    ROUTE(clRetainKernel, "kernel", retain_object);
    ROUTE(clReleaseKernel, "kernel", release_object);
    ROUTE(clSetKernelArg, "kernel arg_index arg_size arg_value", set_kernel_argument, explain_argument);
    ROUTE(clSetKernelArgSVMPointer, "kernel arg_index arg_value", set_kernel_svm_argument, explain_argument);
    ROUTE(clSetKernelExecInfo, "kernel param_name param_value_size param_value", set_kernel_exec_info,
          explain_optional_feature);
    ROUTE(clGetKernelInfo, "kernel" INFO, nullptr, explain_query);
    ROUTE(clGetKernelArgInfo, "kernel arg_index" INFO, nullptr, explain_query);
    ROUTE(clGetKernelWorkGroupInfo, "kernel device" INFO, nullptr, explain_query);
    ROUTE(clGetKernelSubGroupInfo,
          "kernel device param_name input_value_size input_value param_value_size param_value "
          "param_value_size_ret",
          nullptr, explain_query);
    ROUTE(clGetKernelSubGroupInfoKHR,
          "kernel device param_name input_value_size input_value param_value_size param_value "
          "param_value_size_ret",
          nullptr, explain_query);
    ROUTE(clEnqueueNDRangeKernel,
          "command_queue kernel work_dim global_work_offset global_work_size local_work_size" WAIT,
          launch_kernel, explain_launch);
    ROUTE(clEnqueueTask, "command_queue kernel" WAIT, launch_kernel, explain_launch);
    ROUTE(clEnqueueNativeKernel,
          "command_queue user_func args cb_args num_mem_objects mem_list args_mem_loc" WAIT,
          launch_native_kernel, explain_optional_feature);
}

void route_events(cl_icd_dispatch& table) {
    ROUTE(clCreateUserEvent, "context errcode_ret", create_user_event);
    ROUTE(clSetUserEventStatus, "event execution_status", set_user_event_status, explain_user_event);
    ROUTE(clRetainEvent, "event", retain_object);
    ROUTE(clReleaseEvent, "event", release_event);
    ROUTE(clSetEventCallback, "event command_exec_callback_type pfn_notify user_data", set_event_callback);
    ROUTE(clWaitForEvents, "num_events event_list", wait_for_device);
    ROUTE(clGetEventInfo, "event" INFO, wait_for_device, explain_query);
    ROUTE(clGetEventProfilingInfo, "event" INFO, nullptr, explain_profiling);
    ROUTE(clEnqueueMarker, "command_queue event");
    ROUTE(clEnqueueBarrier, "command_queue");
    ROUTE(clEnqueueWaitForEvents, "command_queue num_events event_list");
    ROUTE(clEnqueueMarkerWithWaitList, "command_queue" WAIT);
    ROUTE(clEnqueueBarrierWithWaitList, "command_queue" WAIT);
}

void route_graphics(cl_icd_dispatch& table) {
    ROUTE(clCreateFromGLBuffer, "context flags bufobj errcode_ret");
    ROUTE(clCreateFromGLRenderbuffer, "context flags renderbuffer errcode_ret");
    ROUTE(clCreateFromGLTexture, "context flags target miplevel texture errcode_ret");
    ROUTE(clCreateFromGLTexture2D, "context flags target miplevel texture errcode_ret");
    ROUTE(clCreateFromGLTexture3D, "context flags target miplevel texture errcode_ret");
    ROUTE(clGetGLObjectInfo, "memobj gl_object_type gl_object_name", nullptr, explain_optional_feature);
    ROUTE(clGetGLTextureInfo, "memobj" INFO, nullptr, explain_query);
    ROUTE(clGetGLContextInfoKHR, "properties" INFO, nullptr, explain_query);
    ROUTE(clCreateEventFromGLsyncKHR, "context sync errcode_ret");
    ROUTE(clCreateFromEGLImageKHR, "context display egl_image flags properties errcode_ret");
    ROUTE(clCreateEventFromEGLSyncKHR, "context sync display errcode_ret");
    ROUTE(clEnqueueAcquireGLObjects, "command_queue num_objects mem_objects" WAIT);
    ROUTE(clEnqueueReleaseGLObjects, "command_queue num_objects mem_objects" WAIT);
    ROUTE(clEnqueueAcquireEGLObjectsKHR, "command_queue num_objects mem_objects" WAIT);
    ROUTE(clEnqueueReleaseEGLObjectsKHR, "command_queue num_objects mem_objects" WAIT);
}

}  // namespace

const Function* keep_function(const Function& function, std::span<const Slot> parameters,
                              std::string_view names) {
    auto* kept = new Function(function);
    for (Slot slot : parameters) {
        slot.name = names.substr(0, names.find(' '));
        names.remove_prefix(std::min(slot.name.size() + 1, names.size()));
        kept->parameters.push_back(slot);
    }
    return kept;
}

void install_routes(cl_icd_dispatch& table) {
    route_platforms(table);
    route_contexts_and_queues(table);
    route_memory(table);
    route_transfers(table);
    route_svm(table);
    route_programs(table);
    route_kernels(table);
    route_events(table);
    route_graphics(table);
}

}  // namespace clarion::intercept
