#include "runtime/program/reflection.hpp"

#include <fmt/core.h>

#include <map>

#include "base/text.hpp"
#include "kernels/type_probe.hpp"
#include "runtime/khronos.hpp"

namespace clarion::detail {

namespace {

Space space_of(cl_kernel_arg_address_qualifier qualifier) {
    switch (qualifier) {
        case CL_KERNEL_ARG_ADDRESS_GLOBAL: return Space::global;
        case CL_KERNEL_ARG_ADDRESS_CONSTANT: return Space::constant;
        case CL_KERNEL_ARG_ADDRESS_LOCAL: return Space::local;
        default: return Space::value;
    }
}

std::optional<Access> access_of(cl_kernel_arg_access_qualifier qualifier) {
    switch (qualifier) {
        case CL_KERNEL_ARG_ACCESS_READ_ONLY: return Access::read_only;
        case CL_KERNEL_ARG_ACCESS_WRITE_ONLY: return Access::write_only;
        case CL_KERNEL_ARG_ACCESS_READ_WRITE: return Access::read_write;
        default: return std::nullopt;
    }
}

/// The type of the value or of the elements, spelt so that the compiler takes it.
std::string element_type(const Parameter& parameter) {
    const std::string& name = parameter.type_name;
    if (name.ends_with('*')) return base::trim(std::string_view(name).substr(0, name.size() - 1));
    return parameter.space == Space::value ? name : fmt::format("__typeof__(*({})0)", name);
}

Parameter read_parameter(const cl::Kernel& kernel, cl_uint index) {
    cl_int status = CL_SUCCESS;
    const auto address = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index, &status);
    if (status != CL_SUCCESS) return {};
    Parameter parameter{
        .name = base::trim(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index)),
        .type_name = base::trim(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index)),
        .space = space_of(address),
        .is_const = (kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index) & CL_KERNEL_ARG_TYPE_CONST) != 0,
    };
    parameter.access = access_of(kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index));
    if (parameter.access) {
        parameter.space = Space::image;
    } else if (parameter.type_name == "sampler_t") {
        parameter.space = Space::sampler;
    } else {
        parameter.type = DType::from_kernel_name(element_type(parameter)).value_or(DType{});
    }
    return parameter;
}

bool is_unresolved(const Parameter& parameter) {
    return parameter.type.scalar == Scalar::unknown && parameter.space != Space::image &&
           parameter.space != Space::sampler && element_type(parameter) != "void";
}

/// Builds the source again with type_probe.cl behind it, and reads the answers. Nothing is launched.
std::map<std::string, DType> probe(const Queue& queue, Source source, const std::vector<std::string>& types) {
    source.text += fmt::format("\n\n{}", kernels::type_probe);
    for (std::size_t i = 0; i < types.size(); ++i) {
        // A macro from further down the source must not stand in for the typedef.
        for (const std::string& word : base::split(types[i], " *()[]")) {
            if (std::isalpha(static_cast<unsigned char>(word[0])) != 0)
                source.text += fmt::format("#undef {}\n", word);
        }
        source.text += fmt::format("CLARION_PROBE({}, {})\n", i, types[i]);
    }
    const cl::Program program = compile(queue, source).program;
    const cl::Device device(queue.device().handle, true);

    std::map<std::string, DType> answers;
    for (std::size_t i = 0; i < types.size(); ++i) {
        const auto answer = [&](std::string_view question) {
            cl_int status = CL_SUCCESS;
            const cl::Kernel kernel(program, fmt::format("clarion_probe_{}_{}", i, question).c_str(),
                                    &status);
            check(status, "clCreateKernel", "a type probe");
            const std::size_t width = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device)[0];
            if (width == 0) throw Error("the driver does not report a kernel's required work-group size");
            return width - 1;
        };
        const auto scalar = static_cast<Scalar>(std::max<std::size_t>(answer("scalar"), 1));
        answers[types[i]] = {scalar, answer("size0") | answer("size1") << 8U | answer("size2") << 16U};
    }
    return answers;
}

/// One type that cannot be probed, such as an incomplete struct, must not cost the others their check.
std::map<std::string, DType> probe_what_can_be(const Queue& queue, const Source& source,
                                               const std::vector<std::string>& types) {
    try {
        return probe(queue, source, types);
    } catch (const Error&) {
        if (types.size() == 1) return {};
    }
    std::map<std::string, DType> answers;
    for (const std::string& type : types) answers.merge(probe_what_can_be(queue, source, {type}));
    return answers;
}

void resolve_types(const Queue& queue, const Source& source, std::vector<Signature>& signatures) {
    std::map<std::string, std::vector<Parameter*>> users;
    for (Signature& signature : signatures) {
        for (Parameter& parameter : signature.parameters) {
            if (parameter.space != Space::unknown && is_unresolved(parameter)) {
                users[element_type(parameter)].push_back(&parameter);
            }
        }
    }
    if (users.empty()) return;
    std::vector<std::string> types;
    types.reserve(users.size());
    for (const auto& [type, parameters] : users) types.push_back(type);
    for (const auto& [name, type] : probe_what_can_be(queue, source, types)) {
        for (Parameter* parameter : users[name]) parameter->type = type;
    }
}

/// One kernel with no parameter costs a whole NVIDIA program its argument information. A copy in which
/// each such kernel has a parameter keeps it.
void recover_argument_info(const Queue& queue, Source copy, std::vector<Signature>& signatures) {
    std::string macros;
    bool lost = false;
    for (const auto& [name, parameters] : signatures) {
        if (parameters.empty()) macros += fmt::format("#define {0}(none) {0}(int unused)\n", name);
        lost = lost || (!parameters.empty() && parameters[0].space == Space::unknown);
    }
    if (macros.empty() || !lost) return;
    copy.text.insert(0, macros);
    try {
        for (const Signature& known : read_signatures(queue, compile(queue, copy).program)) {
            const auto same = std::ranges::find(signatures, known.name, &Signature::name);
            if (same != signatures.end() && !same->parameters.empty()) *same = known;
        }
    } catch (const BuildError&) {
        // The source calls such a kernel too. Kernel::fully_checked() says what that costs.
    }
}

}  // namespace

std::vector<Signature> read_signatures(const Queue& queue, const cl::Program& program) {
    std::vector<Signature> signatures;
    // NVIDIA's driver crashes when asked for the names of no kernels.
    if (info<CL_PROGRAM_NUM_KERNELS>(program, "clGetProgramInfo", "a program's kernels") == 0)
        return signatures;
    const std::string names =
        info<CL_PROGRAM_KERNEL_NAMES>(program, "clGetProgramInfo", "a program's kernels");
    for (const std::string& name : base::split(base::trim(names), ";")) {
        cl_int status = CL_SUCCESS;
        const cl::Kernel kernel(program, name.c_str(), &status);
        if (status != CL_SUCCESS) queue.fail(status, "clCreateKernel", name + "()");
        Signature& signature = signatures.emplace_back(Signature{.name = name});
        const cl_uint count = info<CL_KERNEL_NUM_ARGS>(kernel, "clGetKernelInfo", name);
        for (cl_uint index = 0; index < count; ++index)
            signature.parameters.push_back(read_parameter(kernel, index));
    }
    return signatures;
}

bool has_unresolved_types(const std::vector<Signature>& signatures) {
    return std::ranges::any_of(signatures, [](const Signature& signature) {
        return std::ranges::any_of(signature.parameters, is_unresolved);
    });
}

std::vector<Signature> complete_signatures(const Queue& queue, const Source& source,
                                           const cl::Program& program) {
    std::vector<Signature> signatures = read_signatures(queue, program);
    recover_argument_info(queue, source, signatures);
    if (source.options.find("-DCLARION_NO_TYPE_PROBE") == std::string::npos)
        resolve_types(queue, source, signatures);
    return signatures;
}

}  // namespace clarion::detail
