#include "checks/api_errors/explain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "checks/common/wording.hpp"
#include "intercept/mirror/mirror.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/query.hpp"

namespace clarion::checks::api_errors {

namespace {

CallFault null_handle_fault(const Call& call, std::size_t index) {
    const Slot& slot = call.function.parameters[index];
    if (call.arguments[index] != 0 || call.status != invalid_status(slot.object_type)) return {};
    return {.cause = fmt::format("'{}' should be {}, but is null", name_of(slot.parameter),
                                 with_article(noun_of(slot.object_type)))};
}

CallFault list_length_fault(const Call& call, std::size_t index) {
    const Param list = call.function.parameters[index].parameter;
    const std::string_view name = name_of(list);
    const std::string_view length_name = name_of(call.function.parameters[index - 1].parameter);
    const Word length = call.arguments[index - 1];
    const bool is_null = call.arguments[index] == 0;
    const bool may_be_empty = list == Param::event_wait_list || list == Param::input_headers ||
                              list == Param::mem_list ||
                              (list == Param::device_list && call.has(Param::options));
    if ((length == 0) != is_null) {
        return {.cause = fmt::format("'{}' is {}, but '{}' is {}null", length_name, length, name,
                                     is_null ? "" : "not ")};
    }
    return is_null && !may_be_empty ? CallFault{.cause = fmt::format("'{}' is empty", name)} : CallFault{};
}

CallFault failed_event_fault(const Call& call, std::size_t index) {
    std::size_t position = 0;
    for (void* event : call.list(call.function.parameters[index].parameter)) {
        const auto state = ask<cl_int>(driver.clGetEventInfo, static_cast<cl_event>(event),
                                       CL_EVENT_COMMAND_EXECUTION_STATUS);
        if (state < 0) {
            return {.cause = fmt::format("{}[{}] ended with status {}",
                                         name_of(call.function.parameters[index].parameter), position, state),
                    .places = places_of(*known_object(ObjectType::event, event))};
        }
        ++position;
    }
    return {};
}

CallFault parameter_fault(const Call& call, std::size_t index) {
    const Slot& slot = call.function.parameters[index];
    if (slot.form == Slot::Form::handle) return null_handle_fault(call, index);
    if (slot.form != Slot::Form::handle_list) return {};
    if (call.status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST &&
        slot.object_type == ObjectType::event) {
        return failed_event_fault(call, index);
    }
    return list_length_fault(call, index);
}

CallFault callback_fault(const Call& call) {
    if (call.status != CL_INVALID_VALUE || !call.has(Param::pfn_notify) || call.get(Param::pfn_notify) != 0)
        return {};
    if (call.function.name.ends_with("Callback")) return {.cause = "'pfn_notify' is null"};
    if (call.get(Param::user_data) != 0) return {.cause = "'user_data' is given, but 'pfn_notify' is null"};
    return {};
}

/// A device that the call's first object, a context, a program or a kernel, does not have.
CallFault foreign_device_fault(const Call& call) {
    const auto& owner = call.objects[0];
    if (call.status != CL_INVALID_DEVICE || !owner || owner->context == nullptr) return {};
    std::vector<cl_device_id> given;
    if (call.has(Param::device)) given.push_back(call.get<cl_device_id>(Param::device));
    if (call.has(Param::device_list))
        std::ranges::copy(call.list<cl_device_id>(Param::device_list), std::back_inserter(given));
    const auto own = devices_of(owner->context);
    for (cl_device_id device : given) {
        if (std::ranges::find(own, device) != own.end()) continue;
        return {.kind = "released-object",
                .title = "use of a device from another context",
                .cause = fmt::format("{} is not one of the context's devices", describe_device(device)),
                .places = places_of(*known_object(ObjectType::context, owner->context))};
    }
    return {};
}

CallFault unsupported(const Call& call, std::string_view what) {
    return {.title = fmt::format("unsupported {}", what),
            .cause = fmt::format("the driver does not offer this, for {}", describe_arguments(call)),
            .is_note = true};
}

/// The size of the answer to the call's query, or 0 where the driver has no such query.
std::size_t answer_size(const Call& call) {
    std::size_t size = 0;
    Call again = call.again_with({{Param::param_value_size, 0},
                                  {Param::param_value, 0},
                                  {Param::param_value_size_ret, to_word(&size)}});
    return again.forward() ? size : 0;
}

CallFault explain_by_function(const Call& call) {
    using enum Api;
    switch (call.function.api) {
        case clGetPlatformIDs:
        case clGetDeviceIDs:
        case clCreateContextFromType: return explain_listing(call);
        case clCreateSubDevices: return explain_partition(call);
        case clGetDeviceAndHostTimer:
        case clGetHostTimer:
        case clSetDefaultDeviceCommandQueue:
        case clCreatePipe:
        case clCreateSampler:
        case clCreateSamplerWithProperties:
        case clCreateProgramWithIL:
        case clSetProgramReleaseCallback:
        case clSetProgramSpecializationConstant:
        case clSetKernelExecInfo:
        case clEnqueueNativeKernel:
        case clGetGLObjectInfo: return explain_optional_feature(call);
        case clCreateCommandQueue:
        case clCreateCommandQueueWithProperties: return explain_queue(call);
        case clCreateBuffer:
        case clCreateBufferWithProperties: return explain_buffer(call);
        case clCreateSubBuffer: return explain_sub_buffer(call);
        case clCreateImage:
        case clCreateImageWithProperties:
        case clCreateImage2D:
        case clCreateImage3D: return explain_image(call);
        case clEnqueueUnmapMemObject: return explain_unmap(call);
        case clCreateProgramWithSource:
        case clCreateProgramWithBinary: return explain_program(call);
        case clBuildProgram:
        case clCompileProgram:
        case clLinkProgram: return explain_build(call);
        case clCreateKernel:
        case clCreateKernelsInProgram: return explain_kernel(call);
        case clSetKernelArg:
        case clSetKernelArgSVMPointer: return explain_argument(call);
        case clSetUserEventStatus: return explain_user_event(call);
        case clGetEventProfilingInfo: return explain_profiling(call);
        default: break;
    }
    if (call.has(Param::param_name)) return explain_query(call);
    switch (call.function.command.value_or(CommandType::other)) {
        case CommandType::read:
        case CommandType::write:
        case CommandType::copy:
        case CommandType::fill:
        case CommandType::map: return explain_transfer(call);
        case CommandType::launch: return explain_launch(call);
        default: return {};
    }
}

}  // namespace

CallFault explain_failure(const Call& call) {
    for (std::size_t index = 0; index < call.function.parameters.size(); ++index) {
        if (CallFault fault = parameter_fault(call, index)) return fault;
    }
    if (CallFault fault = callback_fault(call)) return fault;
    if (CallFault fault = foreign_device_fault(call)) return fault;
    return explain_by_function(call);
}

CallFault explain_optional_feature(const Call& call) {
    const bool is_missing = call.status == CL_INVALID_OPERATION || call.status == CL_INVALID_GL_OBJECT;
    return is_missing ? unsupported(call, "feature") : CallFault{};
}

CallFault explain_query(const Call& call) {
    if (call.status == CL_INVALID_ARG_INDEX) return explain_argument(call);
    if (call.status == CL_INVALID_PROGRAM_EXECUTABLE) return explain_kernel(call);
    const Word name = call.get(Param::param_name);
    const std::string subject = call.objects[0] ? describe_object(*call.objects[0]) : "the platform";
    if (call.status == CL_KERNEL_ARG_INFO_NOT_AVAILABLE) {
        return {.title = "unsupported query",
                .cause = "the program was not built from source with -cl-kernel-arg-info",
                .is_note = true};
    }
    // These two are how a driver says that a query does not apply to this queue or memory object.
    const bool does_not_apply =
        call.status == CL_INVALID_COMMAND_QUEUE || call.status == CL_INVALID_MEM_OBJECT;
    if (call.status != CL_INVALID_VALUE && !does_not_apply) return explain_optional_feature(call);
    const std::size_t needed = answer_size(call);
    if (needed == 0) {
        return {.title = "unsupported query",
                .cause = fmt::format("the driver does not answer query {:#x} for {}", name, subject),
                .variant = std::to_string(name),
                .is_note = true};
    }
    if (needed <= call.get(Param::param_value_size)) return {};
    return {.cause = fmt::format("query {:#x} for {} gives {}, but 'param_value_size' is {}", name, subject,
                                 count_of(needed, "byte"), call.get(Param::param_value_size))};
}

}  // namespace clarion::checks::api_errors
