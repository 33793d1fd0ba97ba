#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "intercept/bypass.hpp"
#include "intercept/float_bits.hpp"
#include "intercept/handlers.hpp"
#include "intercept/parameters.hpp"
#include "intercept/query.hpp"
#include "intercept/registry.hpp"
#include "intercept/screen.hpp"
#include "intercept/svm.hpp"
#include "intercept/wording.hpp"

namespace clarion::intercept {

namespace {

using Role = Parameter::Role;

/// A clSetKernelArg whose index is in range.
struct Setting {
    Kernel& kernel;
    std::size_t index;
    const Parameter& parameter;
    std::size_t size;
    const char* value;

    [[nodiscard]] bool takes_buffer() const {
        return parameter.role == Role::global_pointer || parameter.role == Role::constant_pointer;
    }
    [[nodiscard]] bool takes_handle() const {
        return takes_buffer() || parameter.role == Role::image || parameter.role == Role::sampler;
    }
    [[nodiscard]] std::string subject() const { return describe_parameter(kernel, index); }

    [[nodiscard]] Fault fault(const std::string& kind, std::string_view complaint) const {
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

Fault shape_fault(const Setting& setting) {
    const Parameter& parameter = setting.parameter;
    if (parameter.role == Role::other) return {};
    if (parameter.role == Role::local_pointer) {
        if (setting.value != nullptr) {
            return setting.fault("arg-type",
                                 "is local memory, which takes a size and a null pointer, but got a value");
        }
        if (setting.size != 0 || allows_empty_local_memory(setting.kernel.context)) return {};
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
    if (setting.value == nullptr && !setting.takes_buffer()) {
        return setting.fault("arg-type", "takes a value, but got a null pointer, as if it were local memory");
    }
    return {};
}

/// With no signature to go by, bytes that equal a handle are taken for it, and others for a number.
std::shared_ptr<Object> guess_object(void* handle) {
    auto object = find_object(handle);
    return object && (object->type == ObjectType::memory || object->type == ObjectType::sampler) ? object
                                                                                                 : nullptr;
}

/// The object that the argument names, if any. The call is refused where that is not one the kernel can use.
std::shared_ptr<Object> admit_object(Call& call, const Setting& setting) {
    if (setting.value == nullptr || setting.size != sizeof(cl_mem)) return nullptr;
    const Role role = setting.parameter.role;
    HandleUse use{nullptr, role == Role::sampler ? ObjectType::sampler : ObjectType::memory,
                  setting.kernel.context};
    std::memcpy(&use.handle, setting.value, sizeof use.handle);
    if (setting.takes_buffer() && use.handle == nullptr) return nullptr;
    if (!setting.takes_handle()) {
        const auto guess = role == Role::other ? guess_object(use.handle) : nullptr;
        if (!guess || (!guess->alive && may_be_created_unseen(guess->type, use.handle))) return nullptr;
        use.type = guess->type;
    }
    Screening screening = screen(use);
    if (screening.verdict != Verdict::usable) {
        call.refuse(invalid_status(use.type), handle_fault(use, screening, setting.subject()));
        return nullptr;
    }
    const auto* memory = dynamic_cast<const Memory*>(screening.object.get());
    if (memory != nullptr && role != Role::other &&
        !(role == Role::image ? memory->is_image() : memory->is_buffer())) {
        Fault fault = setting.fault(
            "arg-type", fmt::format("takes {}, but got {}", role == Role::image ? "an image" : "a buffer",
                                    describe_object(*memory)));
        fault.places = places_of(*memory);
        call.refuse(CL_INVALID_MEM_OBJECT, fault);
    }
    return std::move(screening.object);
}

Argument argument_of(const Setting& setting, const Object* object) {
    Argument argument;
    if (setting.value != nullptr) {
        argument.bytes.assign(setting.value, setting.size);
    } else if (setting.takes_buffer()) {
        argument.bytes.assign(sizeof(cl_mem), '\0');
    } else {
        argument.form = Argument::Form::local_memory;
        argument.size = setting.size;
    }
    if (const auto* memory = dynamic_cast<const Memory*>(object)) {
        argument.size = memory->size;
        argument.read_only = (memory->flags & CL_MEM_READ_ONLY) != 0;
        argument.is_sub_buffer = memory->is_buffer() && memory->root;
        argument.created = memory->created;
        argument.history = memory->history;
        const Memory& storage = memory->root ? *memory->root : *memory;
        argument.storage = storage.handle;
        argument.storage_offset = memory->offset;
        argument.written = storage.written;
    }
    return argument;
}

/// Keeps the argument if the call succeeded. A failed call leaves an earlier value in place.
void keep(const Call& call, Kernel& kernel, std::size_t index, KernelArgument argument) {
    const auto lock = lock_objects();
    if (call.status == CL_SUCCESS) {
        std::swap(kernel.arguments[index], argument);
    } else {
        kernel.arguments[index].was_refused = true;
    }
}

/// Null, with the call forwarded, unless the kernel has a parameter at the call's index.
Kernel* kernel_with_index(Call& call) {
    auto* kernel = call.object<Kernel>("kernel");
    if (kernel != nullptr && call.get("arg_index") < kernel->parameters.size()) return kernel;
    call.forward();
    return nullptr;
}

}  // namespace

void set_kernel_argument(Call& call) {
    Kernel* kernel = kernel_with_index(call);
    if (kernel == nullptr) return;
    const std::size_t index = call.get("arg_index");
    const Setting setting{*kernel, index, kernel->parameters[index], call.get("arg_size"),
                          call.get<const char*>("arg_value")};
    const Fault misshapen = shape_fault(setting);
    if (misshapen) call.report(misshapen);
    KernelArgument argument{.is_set = true, .object = admit_object(call, setting)};
    if (!call.is_done && call.forward()) argument.value = argument_of(setting, argument.object.get());
    if (call.status == CL_SUCCESS && !misshapen) {
        if (const Fault fault = integer_as_float_fault(*kernel, index, argument.value.bytes))
            call.report(fault);
    }
    keep(call, *kernel, index, std::move(argument));
}

void set_kernel_svm_argument(Call& call) {
    Kernel* kernel = kernel_with_index(call);
    if (kernel == nullptr) return;
    const std::size_t index = call.get("arg_index");
    auto* pointer = call.get<void*>("arg_value");
    auto allocation = find_svm_for_use(pointer, kernel->context);
    // A pointer to an allocation's very end is still that allocation's.
    if (!allocation && pointer != nullptr && !shares_host_memory(kernel->context))
        allocation = find_svm_for_use(static_cast<char*>(pointer) - 1, kernel->context);
    KernelArgument argument{.is_set = true,
                            .value = {.form = Argument::Form::svm_pointer, .svm_pointer = pointer}};
    if (allocation && !allocation->alive) {
        call.refuse(CL_INVALID_ARG_VALUE,
                    handle_fault({pointer, ObjectType::svm}, {Verdict::released, allocation},
                                 describe_parameter(*kernel, index)));
    } else if (call.forward() && allocation) {
        argument.object = allocation;
        argument.value.size = allocation->size;
        argument.value.svm_offset = to_word(pointer) - to_word(allocation->handle);
        argument.value.created = allocation->created;
        argument.value.storage = allocation->handle;
    }
    keep(call, *kernel, index, std::move(argument));
}

void set_kernel_exec_info(Call& call) {
    if (!call.forward()) return;
    const auto name = call.get<cl_kernel_exec_info>("param_name");
    const auto* value = call.get<const char*>("param_value");
    std::string bytes = value != nullptr ? std::string(value, call.get("param_value_size")) : "";
    auto& exec_info = call.object<Kernel>("kernel")->exec_info;
    const auto lock = lock_objects();
    std::erase_if(exec_info, [&](const auto& entry) { return entry.first == name; });
    exec_info.emplace_back(name, std::move(bytes));
}

}  // namespace clarion::intercept
