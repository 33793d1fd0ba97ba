#include "intercept/explain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "intercept/mirror.hpp"
#include "intercept/query.hpp"
#include "intercept/registry.hpp"
#include "intercept/screen.hpp"
#include "intercept/wording.hpp"

namespace clarion::intercept {

namespace {

Fault null_handle_fault(const Call& call, std::size_t index) {
    const Slot& slot = call.function.parameters[index];
    if (call.arguments[index] != 0 || call.status != invalid_status(slot.object_type)) return {};
    return {.cause = fmt::format("'{}' should be {}, but is null", slot.name,
                                 with_article(noun_of(slot.object_type)))};
}

Fault list_length_fault(const Call& call, std::size_t index) {
    const std::string_view name = call.function.parameters[index].name;
    const std::string_view length_name = call.function.parameters[index - 1].name;
    const Word length = call.arguments[index - 1];
    const bool is_null = call.arguments[index] == 0;
    const bool may_be_empty = name == "event_wait_list" || name == "input_headers" || name == "mem_list" ||
                              (name == "device_list" && call.has("options"));
    if ((length == 0) != is_null) {
        return {.cause = fmt::format("'{}' is {}, but '{}' is {}null", length_name, length, name,
                                     is_null ? "" : "not ")};
    }
    return is_null && !may_be_empty ? Fault{.cause = fmt::format("'{}' is empty", name)} : Fault{};
}

Fault failed_event_fault(const Call& call, std::size_t index) {
    std::size_t position = 0;
    for (void* event : call.handles(index)) {
        const auto state = ask<cl_int>(driver.clGetEventInfo, static_cast<cl_event>(event),
                                       CL_EVENT_COMMAND_EXECUTION_STATUS);
        if (state < 0) {
            return {.cause = fmt::format("{}[{}] ended with status {}", call.function.parameters[index].name,
                                         position, state),
                    .places = places_of(*known_object(ObjectType::event, event))};
        }
        ++position;
    }
    return {};
}

Fault parameter_fault(const Call& call, std::size_t index) {
    const Slot& slot = call.function.parameters[index];
    if (slot.form == Slot::Form::handle) return null_handle_fault(call, index);
    if (slot.form != Slot::Form::handle_list) return {};
    if (call.status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST &&
        slot.object_type == ObjectType::event) {
        return failed_event_fault(call, index);
    }
    return list_length_fault(call, index);
}

Fault callback_fault(const Call& call) {
    if (call.status != CL_INVALID_VALUE || !call.has("pfn_notify") || call.get("pfn_notify") != 0) return {};
    if (call.function.name.ends_with("Callback")) return {.cause = "'pfn_notify' is null"};
    if (call.get("user_data") != 0) return {.cause = "'user_data' is given, but 'pfn_notify' is null"};
    return {};
}

/// A device that the call's first object, a context, a program or a kernel, does not have.
Fault foreign_device_fault(const Call& call) {
    const auto& owner = call.objects[0];
    if (call.status != CL_INVALID_DEVICE || !owner || owner->context == nullptr) return {};
    std::vector<cl_device_id> given;
    if (call.has("device")) given.push_back(call.get<cl_device_id>("device"));
    if (call.has("device_list"))
        std::ranges::copy(call.list<cl_device_id>("device_list"), std::back_inserter(given));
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

Fault unsupported(const Call& call, std::string_view what) {
    return {.title = fmt::format("unsupported {}", what),
            .cause = fmt::format("the driver does not offer this, for {}", describe_arguments(call)),
            .is_note = true};
}

/// The size of the answer to the call's query, or 0 where the driver has no such query.
std::size_t answer_size(const Call& call) {
    std::size_t size = 0;
    Call again(call.function, call.arguments);
    again.arguments[call.index_of("param_value_size")] = 0;
    again.arguments[call.index_of("param_value")] = 0;
    again.arguments[call.index_of("param_value_size_ret")] = to_word(&size);
    return again.forward() ? size : 0;
}

}  // namespace

Fault explain_failure(const Call& call) {
    for (std::size_t index = 0; index < call.function.parameters.size(); ++index) {
        if (Fault fault = parameter_fault(call, index)) return fault;
    }
    if (Fault fault = callback_fault(call)) return fault;
    if (Fault fault = foreign_device_fault(call)) return fault;
    return call.function.explain != nullptr ? call.function.explain(call) : Fault{};
}

Fault explain_optional_feature(const Call& call) {
    const bool is_missing = call.status == CL_INVALID_OPERATION || call.status == CL_INVALID_GL_OBJECT;
    return is_missing ? unsupported(call, "feature") : Fault{};
}

Fault explain_query(const Call& call) {
    if (call.status == CL_INVALID_ARG_INDEX) return explain_argument(call);
    if (call.status == CL_INVALID_PROGRAM_EXECUTABLE) return explain_kernel(call);
    const Word name = call.get("param_name");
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
    if (needed <= call.get("param_value_size")) return {};
    return {.cause = fmt::format("query {:#x} for {} gives {}, but 'param_value_size' is {}", name, subject,
                                 count_of(needed, "byte"), call.get("param_value_size"))};
}

}  // namespace clarion::intercept
