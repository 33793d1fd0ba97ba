#include "intercept/mirror/parameters.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "intercept/query.hpp"

namespace clarion::intercept {

using channel::Parameter;

namespace {

struct Scalar {
    std::string_view name;
    std::uint64_t size;
    bool is_float = false;
};

constexpr std::array scalars{
    Scalar{"char", 1},       Scalar{"uchar", 1},       Scalar{"short", 2},        Scalar{"ushort", 2},
    Scalar{"int", 4},        Scalar{"uint", 4},        Scalar{"long", 8},         Scalar{"ulong", 8},
    Scalar{"half", 2, true}, Scalar{"float", 4, true}, Scalar{"double", 8, true},
};

constexpr std::array<std::pair<std::string_view, std::uint64_t>, 6> stored_lanes{
    {{"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}}};

/// Drivers leave typedefs unresolved, so any other name could be a struct, a sampler or a queue.
void read_built_in_type(Parameter& parameter) {
    const std::string_view type = parameter.type;
    for (const Scalar& scalar : scalars) {
        if (!type.starts_with(scalar.name)) continue;
        for (const auto& [suffix, lanes] : stored_lanes) {
            if (type.substr(scalar.name.size()) != suffix) continue;
            parameter.role = Parameter::Role::value;
            parameter.size = scalar.size * lanes;
            parameter.float_size = scalar.is_float ? scalar.size : 0;
        }
    }
}

Parameter ask_parameter(cl_kernel kernel, cl_uint index) {
    const auto query = driver.clGetKernelArgInfo;
    Parameter parameter{.name = ask_text(query, kernel, index, CL_KERNEL_ARG_NAME),
                        .type = ask_text(query, kernel, index, CL_KERNEL_ARG_TYPE_NAME)};
    const auto access = [&] { return ask<cl_uint>(query, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER); };
    if (parameter.type.ends_with('*')) {
        switch (ask<cl_kernel_arg_address_qualifier>(query, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER)) {
            case CL_KERNEL_ARG_ADDRESS_GLOBAL: parameter.role = Parameter::Role::global_pointer; break;
            case CL_KERNEL_ARG_ADDRESS_CONSTANT: parameter.role = Parameter::Role::constant_pointer; break;
            case CL_KERNEL_ARG_ADDRESS_LOCAL: parameter.role = Parameter::Role::local_pointer; break;
            default: break;
        }
        const auto qualifiers = ask<cl_bitfield>(query, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
        if ((qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0) parameter.type.insert(0, "const ");
    } else if (parameter.type.starts_with("image") && parameter.type.ends_with("_t") &&
               access() != CL_KERNEL_ARG_ACCESS_NONE) {
        parameter.role = Parameter::Role::image;
        if (access() == CL_KERNEL_ARG_ACCESS_WRITE_ONLY) parameter.type.insert(0, "write_only ");
        if (access() == CL_KERNEL_ARG_ACCESS_READ_WRITE) parameter.type.insert(0, "read_write ");
    } else if (parameter.type == "sampler_t") {
        parameter.role = Parameter::Role::sampler;
    } else {
        read_built_in_type(parameter);
    }
    return parameter;
}

}  // namespace

channel::Signature parameters_of(cl_kernel kernel, const std::string& name, const Code& code) {
    const auto count = ask<cl_uint>(driver.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
    const auto parsed = code.signatures.find(name);
    if (parsed != code.signatures.end() && parsed->second.size() == count) return parsed->second;
    channel::Signature parameters(count);
    const auto devices = devices_of(ask<cl_context>(driver.clGetKernelInfo, kernel, CL_KERNEL_CONTEXT));
    if (std::ranges::any_of(devices, has_argument_info)) {
        for (cl_uint index = 0; index < count; ++index) parameters[index] = ask_parameter(kernel, index);
    }
    return parameters;
}

std::string describe_parameter(const Kernel& kernel, std::size_t index) {
    const Parameter& parameter = kernel.parameters.at(index);
    if (parameter.type.empty()) return fmt::format("argument {}", index);
    return fmt::format("argument {} '{}' ({})", index, parameter.name, parameter.type);
}

}  // namespace clarion::intercept
