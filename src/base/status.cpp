#include "base/status.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace clarion {

namespace {

struct Status {
    cl_int code;
    std::string_view name;
    std::string_view likely_cause;
};

constexpr cl_int nvidia_fault = -9999;

constexpr std::array statuses{
    Status{0, "CL_SUCCESS", ""},
    Status{-1, "CL_DEVICE_NOT_FOUND", "no device of that type is present"},
    Status{-2, "CL_DEVICE_NOT_AVAILABLE",
           "the device is switched off, or another process holds it exclusively"},
    Status{-3, "CL_COMPILER_NOT_AVAILABLE", "this driver has no compiler; load a binary instead"},
    Status{-4, "CL_MEM_OBJECT_ALLOCATION_FAILURE",
           "the device is out of memory; free buffers or work in pieces"},
    Status{-5, "CL_OUT_OF_RESOURCES",
           "a kernel went outside its memory, or needs more registers or local memory than there are"},
    Status{-6, "CL_OUT_OF_HOST_MEMORY",
           "the driver ran out of host memory, or of another resource such as threads"},
    Status{-7, "CL_PROFILING_INFO_NOT_AVAILABLE", "the queue was made without CL_QUEUE_PROFILING_ENABLE"},
    Status{-8, "CL_MEM_COPY_OVERLAP", "the source and the destination overlap"},
    Status{-9, "CL_IMAGE_FORMAT_MISMATCH", "the two images differ in format"},
    Status{-10, "CL_IMAGE_FORMAT_NOT_SUPPORTED", "the device does not have this image format"},
    Status{-11, "CL_BUILD_PROGRAM_FAILURE", "the source does not compile"},
    Status{-12, "CL_MAP_FAILURE", "the driver could not map the buffer into host memory"},
    Status{-13, "CL_MISALIGNED_SUB_BUFFER_OFFSET",
           "the sub-buffer's start is not aligned as the device requires"},
    Status{-14, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", "a command that this one waits for failed"},
    Status{-15, "CL_COMPILE_PROGRAM_FAILURE", "the source does not compile"},
    Status{-16, "CL_LINKER_NOT_AVAILABLE", "this driver has no linker"},
    Status{-17, "CL_LINK_PROGRAM_FAILURE", "a symbol is missing or defined twice"},
    Status{-18, "CL_DEVICE_PARTITION_FAILED", "the device cannot be divided further"},
    Status{-19, "CL_KERNEL_ARG_INFO_NOT_AVAILABLE",
           "the program was not built from source with -cl-kernel-arg-info"},
    Status{-30, "CL_INVALID_VALUE", "a size, offset, flag or pointer is out of range"},
    Status{-31, "CL_INVALID_DEVICE_TYPE", "there is no such device type"},
    Status{-32, "CL_INVALID_PLATFORM", "the platform handle is null or not a platform"},
    Status{-33, "CL_INVALID_DEVICE", "the device handle is null or belongs to another context"},
    Status{-34, "CL_INVALID_CONTEXT",
           "the objects belong to different contexts, or the context was released"},
    Status{-35, "CL_INVALID_QUEUE_PROPERTIES", "the device does not have these queue properties"},
    Status{-36, "CL_INVALID_COMMAND_QUEUE",
           "an earlier kernel faulted and took the queue with it, or the queue was released"},
    Status{-37, "CL_INVALID_HOST_PTR", "the host pointer does not agree with the buffer's flags"},
    Status{-38, "CL_INVALID_MEM_OBJECT", "the buffer handle is null or was released"},
    Status{-39, "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR", "the image format is not a valid one"},
    Status{-40, "CL_INVALID_IMAGE_SIZE", "the image is larger than the device allows"},
    Status{-41, "CL_INVALID_SAMPLER", "the sampler handle is null or was released"},
    Status{-42, "CL_INVALID_BINARY", "the binary was built for another device or driver"},
    Status{-43, "CL_INVALID_BUILD_OPTIONS", "the compiler does not know one of the options"},
    Status{-44, "CL_INVALID_PROGRAM", "the program handle is null or was released"},
    Status{-45, "CL_INVALID_PROGRAM_EXECUTABLE", "the program has not been built for this device"},
    Status{-46, "CL_INVALID_KERNEL_NAME", "the program has no kernel of that name"},
    Status{-47, "CL_INVALID_KERNEL_DEFINITION", "the kernel's signature differs between devices"},
    Status{-48, "CL_INVALID_KERNEL", "the kernel handle is null or was released"},
    Status{-49, "CL_INVALID_ARG_INDEX", "the kernel has fewer parameters"},
    Status{-50, "CL_INVALID_ARG_VALUE", "the argument is not of the kind that the parameter takes"},
    Status{-51, "CL_INVALID_ARG_SIZE", "the argument's size differs from the parameter's"},
    Status{-52, "CL_INVALID_KERNEL_ARGS", "an argument was not set"},
    Status{-53, "CL_INVALID_WORK_DIMENSION", "the device does not take this many dimensions"},
    Status{-54, "CL_INVALID_WORK_GROUP_SIZE", "the work-group is too large, or does not divide the range"},
    Status{-55, "CL_INVALID_WORK_ITEM_SIZE", "the work-group is too long in one dimension"},
    Status{-56, "CL_INVALID_GLOBAL_OFFSET", "the offset plus the range overflows the device's size_t"},
    Status{-57, "CL_INVALID_EVENT_WAIT_LIST", "an event to wait for is null or was released"},
    Status{-58, "CL_INVALID_EVENT", "the event handle is null or was released"},
    Status{-59, "CL_INVALID_OPERATION", "the object's flags or state forbid this call"},
    Status{-60, "CL_INVALID_GL_OBJECT", "the OpenGL object does not exist"},
    Status{-61, "CL_INVALID_BUFFER_SIZE", "the size is zero or above the device's largest allocation"},
    Status{-62, "CL_INVALID_MIP_LEVEL", "the texture has no such level"},
    Status{-63, "CL_INVALID_GLOBAL_WORK_SIZE", "the range is larger than the device can launch at once"},
    Status{-64, "CL_INVALID_PROPERTY", "a property is unknown or repeated"},
    Status{-65, "CL_INVALID_IMAGE_DESCRIPTOR", "the image's sizes or pitches are inconsistent"},
    Status{-66, "CL_INVALID_COMPILER_OPTIONS", "the compiler does not know one of the options"},
    Status{-67, "CL_INVALID_LINKER_OPTIONS", "the linker does not know one of the options"},
    Status{-68, "CL_INVALID_DEVICE_PARTITION_COUNT",
           "the device has too few compute units for this partition"},
    Status{-69, "CL_INVALID_PIPE_SIZE", "the pipe's packet size or count is out of range"},
    Status{-70, "CL_INVALID_DEVICE_QUEUE", "the argument is not a queue on the device"},
    Status{-71, "CL_INVALID_SPEC_ID", "the program has no such specialisation constant"},
    Status{-72, "CL_MAX_SIZE_RESTRICTION_EXCEEDED", "the argument is larger than the kernel allows"},
    Status{-1001, "CL_PLATFORM_NOT_FOUND_KHR", "no OpenCL driver could be loaded"},
    Status{-1138, "CL_INVALID_COMMAND_BUFFER_KHR", "the command buffer is not a valid one"},
    Status{-1139, "CL_INVALID_SYNC_POINT_WAIT_LIST_KHR", "a sync point is not this command buffer's"},
    Status{-1140, "CL_INCOMPATIBLE_COMMAND_QUEUE_KHR", "the queue does not suit the command buffer"},
    Status{nvidia_fault, "NVIDIA's status -9999", "a kernel read or wrote outside its memory"},
};

const Status* find_status(cl_int code) {
    const auto found = std::ranges::find(statuses, code, &Status::code);
    return found != statuses.end() ? &*found : nullptr;
}

}  // namespace

std::string status_name(cl_int status) {
    const Status* known = find_status(status);
    return known != nullptr ? std::string(known->name) : fmt::format("status {}", status);
}

std::string base::describe_failure(cl_int status, std::string_view call, std::string_view object,
                                   std::string_view cause) {
    if (cause.empty()) {
        const Status* known = find_status(status);
        cause =
            known != nullptr ? known->likely_cause : "this is the vendor's own code; see the driver's manual";
    }
    return fmt::format("{} failed with {} for {}: {}", call, status_name(status), object, cause);
}

bool base::may_report_earlier_fault(cl_int status) {
    return status == CL_OUT_OF_RESOURCES || status == CL_INVALID_COMMAND_QUEUE ||
           status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST || find_status(status) == nullptr ||
           status == nvidia_fault;
}

}  // namespace clarion
