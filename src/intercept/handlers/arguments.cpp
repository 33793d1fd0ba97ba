#include "intercept/handlers/handlers.hpp"
#include "intercept/handles.hpp"
#include "intercept/mirror/registry.hpp"

namespace clarion::intercept {

namespace {

using Form = KernelArgument::Form;

void keep_argument(const Call& call, KernelArgument argument) {
    argument.object = call.objects[call.index_of(Param::arg_value)];
    call.object<Kernel>(Param::kernel)->set_argument(call.get(Param::arg_index), std::move(argument));
}

/// Most programs set every argument for every launch, and change few.
void keep_bytes(const Call& call, std::string_view bytes) {
    const KernelArgument& held = call.object<Kernel>(Param::kernel)->arguments[call.get(Param::arg_index)];
    if (const auto lock = lock_objects(); held.form == Form::bytes && held.bytes == bytes &&
                                          held.object.get() == call.object<Object>(Param::arg_value))
        return;
    keep_argument(call, {Form::bytes, std::string(bytes)});
}

}  // namespace

void set_kernel_argument(Call& call) {
    const channel::Parameter* parameter = parameter_set_by(call);
    if (!call.forward() || parameter == nullptr) return;
    const std::size_t size = call.get(Param::arg_size);
    if (const auto* value = call.get<const char*>(Param::arg_value)) {
        keep_bytes(call, {value, size});
    } else if (parameter->takes_buffer()) {
        keep_bytes(call, std::string(sizeof(cl_mem), '\0'));
    } else {
        keep_argument(call, {.form = Form::local_memory, .local_size = size});
    }
}

void set_kernel_svm_argument(Call& call) {
    if (call.forward() && parameter_set_by(call) != nullptr)
        keep_argument(call, {.form = Form::svm_pointer, .svm_pointer = call.get<void*>(Param::arg_value)});
}

void set_kernel_exec_info(Call& call) {
    if (!call.forward()) return;
    const auto name = call.get<cl_kernel_exec_info>(Param::param_name);
    const auto* value = call.get<const char*>(Param::param_value);
    std::string bytes = value != nullptr ? std::string(value, call.get(Param::param_value_size)) : "";
    auto& exec_info = call.object<Kernel>(Param::kernel)->exec_info;
    const auto lock = lock_objects();
    std::erase_if(exec_info, [&](const auto& entry) { return entry.first == name; });
    exec_info.emplace_back(name, std::move(bytes));
}

}  // namespace clarion::intercept
