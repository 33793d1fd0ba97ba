// Failures of calls on platforms, devices, queues and events.

#include <fmt/core.h>

#include "checks/api_errors/explain.hpp"
#include "checks/common/wording.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/query.hpp"

namespace clarion::checks::api_errors {

namespace {

std::string describe_device_type(cl_device_type type) {
    switch (type) {
        case CL_DEVICE_TYPE_DEFAULT: return "CL_DEVICE_TYPE_DEFAULT";
        case CL_DEVICE_TYPE_CPU: return "CL_DEVICE_TYPE_CPU";
        case CL_DEVICE_TYPE_GPU: return "CL_DEVICE_TYPE_GPU";
        case CL_DEVICE_TYPE_ACCELERATOR: return "CL_DEVICE_TYPE_ACCELERATOR";
        case CL_DEVICE_TYPE_CUSTOM: return "CL_DEVICE_TYPE_CUSTOM";
        case CL_DEVICE_TYPE_ALL: return "CL_DEVICE_TYPE_ALL";
        default: return fmt::format("{:#x}", type);
    }
}

cl_command_queue_properties queue_properties(const Call& call) {
    if (call.function.api == Api::clCreateCommandQueue)
        return call.get<cl_command_queue_properties>(Param::properties);
    for (const auto* pair = call.get<const cl_queue_properties*>(Param::properties);
         pair != nullptr && *pair != 0; pair += 2) {
        if (pair[0] == CL_QUEUE_PROPERTIES) return pair[1];
    }
    return 0;
}

}  // namespace

CallFault explain_listing(const Call& call) {
    if (call.status == CL_PLATFORM_NOT_FOUND_KHR) {
        return {.title = "no platform", .cause = "no OpenCL driver could be loaded", .is_note = true};
    }
    if (call.status == CL_DEVICE_NOT_FOUND) {
        return {.title = "no such device",
                .cause = "the platform has no device of type " +
                         describe_device_type(call.get<cl_device_type>(Param::device_type)),
                .is_note = true};
    }
    if (call.status == CL_INVALID_DEVICE_TYPE) {
        return {.cause = fmt::format("'device_type' is {:#x}, which is no device type",
                                     call.get(Param::device_type))};
    }
    if (call.status != CL_INVALID_VALUE || !call.has(Param::num_entries)) return {};
    const std::size_t array = call.index_of(Param::num_entries) + 1;
    const auto& parameters = call.function.parameters;
    if (call.arguments[array] == 0 && call.arguments[array + 1] == 0) {
        return {.cause = fmt::format("'{}' and '{}' are both null", name_of(parameters[array].parameter),
                                     name_of(parameters[array + 1].parameter))};
    }
    if (call.get(Param::num_entries) != 0) return {};
    return {.cause = fmt::format("'num_entries' is 0, but '{}' is not null",
                                 name_of(parameters[array].parameter))};
}

CallFault explain_partition(const Call& call) {
    auto* device = call.get<cl_device_id>(Param::in_device);
    const auto* properties = call.get<const cl_device_partition_property*>(Param::properties);
    if (device == nullptr) return {};
    if (properties == nullptr) return {.cause = "'properties' is null"};
    bool is_offered = false;
    for (const auto scheme : ask_list<cl_device_partition_property>(driver.clGetDeviceInfo, device,
                                                                    CL_DEVICE_PARTITION_PROPERTIES)) {
        is_offered = is_offered || scheme == properties[0];
    }
    if (!is_offered || call.status == CL_DEVICE_PARTITION_FAILED) {
        return {.title = "unsupported partition",
                .cause = fmt::format("{} cannot be divided by scheme {:#x}", describe_device(device),
                                     properties[0]),
                .is_note = true};
    }
    return {.cause = fmt::format(
                "scheme {:#x} with the value {}, and room for {}, does not suit {}, which has {}",
                properties[0], properties[1], count_of(call.get(Param::num_devices), "sub-device"),
                describe_device(device),
                count_of(ask_device<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS), "compute unit"))};
}

CallFault explain_queue(const Call& call) {
    auto* device = call.get<cl_device_id>(Param::device);
    if (device == nullptr || call.status != CL_INVALID_QUEUE_PROPERTIES) return {};
    return {
        .title = "unsupported queue",
        .cause = fmt::format(
            "the properties are {:#x}, but {} offers {:#x}", queue_properties(call), describe_device(device),
            ask_device<cl_command_queue_properties>(device, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES)),
        .is_note = true};
}

CallFault explain_profiling(const Call& call) {
    const auto* event = call.object<Event>(Param::event);
    if (event == nullptr || call.status != CL_PROFILING_INFO_NOT_AVAILABLE) return explain_query(call);
    if (!event->queue) return {.cause = "a user event has no times", .places = places_of(*event)};
    if ((event->queue->properties & CL_QUEUE_PROFILING_ENABLE) == 0) {
        return {.title = "timing without profiling",
                .cause = "the event's queue was created without CL_QUEUE_PROFILING_ENABLE",
                .places = places_of(*event->queue)};
    }
    return {.cause = "the event's command had not completed; wait for it first", .places = places_of(*event)};
}

CallFault explain_user_event(const Call& call) {
    const auto* event = call.object<Event>(Param::event);
    if (event == nullptr) return {};
    if (event->queue)
        return {.cause = "'event' belongs to a command, and is no user event", .places = places_of(*event)};
    if (const auto state = call.get<cl_int>(Param::execution_status); state > 0) {
        return {.cause =
                    fmt::format("'execution_status' should be CL_COMPLETE or negative, but is {}", state)};
    }
    return event->is_unset
               ? CallFault{}
               : CallFault{.cause = "the event's status was already set", .places = places_of(*event)};
}

}  // namespace clarion::checks::api_errors
