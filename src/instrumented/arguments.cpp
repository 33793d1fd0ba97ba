#include "instrumented/arguments.hpp"

#include <algorithm>

#include "intercept/mirror/settings.hpp"

namespace clarion::instrumented {

namespace {

bool is_null(std::string_view handle) {
    return handle.find_first_not_of('\0') == std::string_view::npos;
}

std::size_t find_binding(const Setup& setup, const rewrite::HiddenParameter& parameter, std::size_t likely) {
    const auto fits = [&](const Setup::Binding& binding) {
        return binding.pointer == parameter.pointer && binding.name == parameter.name;
    };
    if (likely < setup.bindings.size() && fits(setup.bindings[likely])) return likely;
    const auto found = std::ranges::find_if(setup.bindings, fits);
    if (found == setup.bindings.end())
        throw Uncheckable("nothing gave a value to Clarion's own argument " + parameter.name);
    return found - setup.bindings.begin();
}

}  // namespace

void HeldArguments::set(cl_kernel kernel, cl_uint position, std::size_t size, std::string_view bytes) {
    Held& held = held_[position];
    if (size != 0 && size == held.size && bytes == held.bytes) return;
    held.size = 0;
    require(driver.clSetKernelArg(kernel, position, size, bytes.empty() ? nullptr : bytes.data()),
            "clSetKernelArg");
    held.size = size;
    held.bytes = bytes;
}

void HeldArguments::update_own(cl_kernel kernel, const Launch& launch, cl_uint position) {
    using Form = intercept::KernelArgument::Form;
    const intercept::KernelArgument& argument = launch.arguments[position];
    Held& held = held_[position];
    if (argument.form == Form::local_memory) return set(kernel, position, argument.local_size, {});
    if (argument.form != Form::bytes || argument.usm_setter != nullptr) {
        held = {};
        return require(intercept::apply_argument(kernel, position, argument), "clSetKernelArg");
    }
    const bool is_handle = launch.facts->signature[position].role != channel::Parameter::Role::value;
    if (is_handle && (!argument.object || held.object.lock() != argument.object))
        held = {.object = argument.object};
    set(kernel, position, argument.bytes.size(), argument.bytes);
}

void HeldArguments::update(cl_kernel kernel, const Launch& launch, const intercept::ExecInfo& exec_info,
                           const Setup& setup) {
    held_.resize(launch.arguments.size() + launch.facts->hidden.size());
    cl_uint position = 0;
    while (position < launch.arguments.size()) update_own(kernel, launch, position++);
    require(intercept::apply_settings(kernel, {}, exec_info), "clSetKernelExecInfo");

    for (const rewrite::HiddenParameter& parameter : launch.facts->hidden) {
        Held& held = held_[position];
        held.binding = find_binding(setup, parameter, held.binding);
        const Setup::Binding& bound = setup.bindings[held.binding];
        const std::string_view bytes(bound.bytes.data(), bound.is_local_memory ? 0 : bound.size);
        // A new buffer of the checker's may have the handle of one that is gone.
        if (bytes.size() == sizeof(cl_mem) && !is_null(bytes) &&
            parameter.type.find('*') != std::string::npos)
            held.size = 0;
        set(kernel, position++, bound.size, bytes);
    }
}

}  // namespace clarion::instrumented
