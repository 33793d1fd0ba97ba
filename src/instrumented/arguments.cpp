#include "instrumented/arguments.hpp"

#include <algorithm>

#include "intercept/mirror/settings.hpp"

namespace clarion::instrumented {

namespace {

const Setup::Binding& find_binding(const Setup& setup, const rewrite::HiddenParameter& parameter) {
    const auto found = std::ranges::find_if(setup.bindings, [&](const Setup::Binding& binding) {
        return binding.pointer == parameter.pointer && binding.name == parameter.name;
    });
    if (found == setup.bindings.end())
        throw Uncheckable("nothing gave a value to Clarion's own argument " + parameter.name);
    return *found;
}

bool have_same_name(const Setup::Binding& one, const Setup::Binding& other) {
    return one.pointer == other.pointer && one.name.data() == other.name.data() &&
           one.name.size() == other.name.size();
}

bool have_same_value(const Setup::Binding& one, const Setup::Binding& other) {
    return one.size == other.size && one.is_local_memory == other.is_local_memory &&
           std::memcmp(one.bytes.data(), other.bytes.data(), one.bytes.size()) == 0;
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

void HeldArguments::update_hidden(cl_kernel kernel, cl_uint position,
                                  const rewrite::HiddenParameter& parameter, Hidden& held,
                                  const Setup& setup) {
    const bool is_in_place =
        held.place < setup.bindings.size() && have_same_name(setup.bindings[held.place], held.binding);
    const Setup::Binding& bound = is_in_place ? setup.bindings[held.place] : find_binding(setup, parameter);
    if (is_in_place && !held.is_buffer && have_same_value(bound, held.binding)) return;
    held = {};
    require(driver.clSetKernelArg(kernel, position, bound.size,
                                  bound.is_local_memory ? nullptr : bound.bytes.data()),
            "clSetKernelArg");
    held = {bound, static_cast<std::size_t>(&bound - setup.bindings.data()),
            bound.bytes != decltype(bound.bytes){} && parameter.type.find('*') != std::string::npos};
}

void HeldArguments::update(cl_kernel kernel, const Launch& launch, const intercept::ExecInfo& exec_info,
                           const Setup& setup) {
    const auto count = static_cast<cl_uint>(launch.arguments.size());
    if (!launch.arguments.has(own_)) {
        own_.reset();
        held_.resize(count);
        for (cl_uint position = 0; position < count; ++position) update_own(kernel, launch, position);
        own_ = launch.arguments.identity();
    }
    require(intercept::apply_settings(kernel, {}, exec_info), "clSetKernelExecInfo");

    hidden_.resize(launch.facts->hidden.size());
    for (cl_uint index = 0; index < hidden_.size(); ++index)
        update_hidden(kernel, count + index, launch.facts->hidden[index], hidden_[index], setup);
}

}  // namespace clarion::instrumented
