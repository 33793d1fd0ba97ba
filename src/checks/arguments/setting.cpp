#include "checks/arguments/setting.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "checks/arguments/float_bits.hpp"
#include "checks/common/wording.hpp"
#include "intercept/mirror/parameters.hpp"
#include "intercept/query.hpp"

namespace clarion::checks::arguments {

using namespace intercept;
using namespace common;

namespace {

using channel::Parameter;
using Role = Parameter::Role;

/// A clSetKernelArg whose index is in range.
struct Setting {
    Kernel& kernel;
    std::size_t index;
    const Parameter& parameter;
    std::size_t size;
    const char* value;

    [[nodiscard]] bool takes_handle() const {
        return parameter.takes_buffer() || parameter.role == Role::image || parameter.role == Role::sampler;
    }
    [[nodiscard]] std::string subject() const { return describe_parameter(kernel, index); }

    [[nodiscard]] CallFault fault(const std::string& kind, std::string_view complaint) const {
        return {.kind = kind,
                .title = kind == "arg-size" ? "argument of the wrong size" : "argument of the wrong type",
                .cause = fmt::format("{} {}", subject(), complaint),
                .variant = std::to_string(index)};
    }
};

bool allows_empty_local_memory(cl_context context) {
    return std::ranges::all_of(devices_of(context), [](cl_device_id device) {
        return ask_text(driver.clGetDeviceInfo, device, CL_DEVICE_VERSION) >= "OpenCL 3.1";
    });
}

std::optional<CallFault> shape_fault(const Setting& setting) {
    const Parameter& parameter = setting.parameter;
    if (parameter.role == Role::other) return std::nullopt;
    if (parameter.role == Role::local_pointer) {
        if (setting.value != nullptr) {
            return setting.fault("arg-type",
                                 "is local memory, which takes a size and a null pointer, but got a value");
        }
        if (setting.size != 0 || allows_empty_local_memory(setting.kernel.context)) return std::nullopt;
        return setting.fault("arg-size", "is local memory, but got a size of 0, which needs OpenCL 3.1");
    }
    if (setting.takes_handle() && setting.size != sizeof(cl_mem)) {
        return setting.fault(
            "arg-size", fmt::format("takes a {} of {} bytes, but got {}",
                                    parameter.role == Role::sampler ? "cl_sampler" : "cl_mem", sizeof(cl_mem),
                                    count_of(setting.size, "byte")));
    }
    if (parameter.role == Role::value && parameter.size != 0 && setting.size != parameter.size) {
        return setting.fault("arg-size", fmt::format("takes {}, but got {}", count_of(parameter.size, "byte"),
                                                     count_of(setting.size, "byte")));
    }
    if (setting.value == nullptr && !parameter.takes_buffer()) {
        return setting.fault("arg-type", "takes a value, but got a null pointer, as if it were local memory");
    }
    return std::nullopt;
}

Setting setting_of(const Call& call) {
    return {*call.object<Kernel>(Param::kernel), call.get(Param::arg_index), *parameter_set_by(call),
            call.get(Param::arg_size), call.get<const char*>(Param::arg_value)};
}

}  // namespace

void check_setting(Call& call) {
    const Setting setting = setting_of(call);
    if (const auto fault = shape_fault(setting)) report(call, *fault);
    const auto* object = call.object<Object>(Param::arg_value);
    if (object == nullptr || object->type != ObjectType::memory) return;
    const auto* memory = static_cast<const Memory*>(object);
    const Role role = setting.parameter.role;
    if (role == Role::other || (role == Role::image ? memory->is_image() : memory->is_buffer())) return;
    CallFault fault = setting.fault(
        "arg-type", fmt::format("takes {}, but got {}", role == Role::image ? "an image" : "a buffer",
                                describe_object(*memory)));
    fault.places = places_of(*memory);
    refuse(call, CL_INVALID_MEM_OBJECT, fault);
}

void check_value(Call& call) {
    const Setting setting = setting_of(call);
    if (setting.value == nullptr) return;
    if (const auto fault =
            integer_as_float_fault(setting.kernel, setting.index, {setting.value, setting.size}))
        report(call, *fault);
}

}  // namespace clarion::checks::arguments
