// Failures of calls on programs and kernels.

#include <fmt/core.h>

#include "base/text.hpp"
#include "checks/api_errors/explain.hpp"
#include "checks/common/wording.hpp"
#include "intercept/mirror/parameters.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/query.hpp"

namespace clarion::checks::api_errors {

CallFault explain_program(const Call& call) {
    const bool is_source = call.has(Param::strings);
    const Param list = is_source ? Param::strings : Param::binaries;
    const std::string_view name = name_of(list);
    const auto* pieces = call.get<const void* const*>(list);
    const auto* lengths = call.get<const std::size_t*>(Param::lengths);
    const std::size_t count = call.get(is_source ? Param::count : Param::num_devices);
    if (count == 0) return {.cause = "'count' is 0"};
    if (pieces == nullptr) return {.cause = fmt::format("'{}' is null", name)};
    if (!is_source && lengths == nullptr) return {.cause = "'lengths' is null"};
    for (std::size_t index = 0; index < count; ++index) {
        if (pieces[index] == nullptr) return {.cause = fmt::format("{}[{}] is null", name, index)};
        if (!is_source && lengths[index] == 0) return {.cause = fmt::format("lengths[{}] is 0", index)};
    }
    return {};
}

CallFault explain_build(const Call& call) {
    if (call.status != CL_INVALID_OPERATION) return {};
    if (call.has(Param::input_programs))
        return {.cause = "an input program is not compiled for the devices, or is already linked"};
    const auto* program = call.object<Program>(Param::program);
    if (program == nullptr) return {};
    if (call.has(Param::input_headers) && !code_of(*program)->has_source) {
        return {.cause = "the program has no source to compile", .places = places_of(*program)};
    }
    if (const auto lock = lock_objects(); program->keepers == 0) return {};
    return {.cause = "the program still has kernels; release them before building it again",
            .places = places_of(*program)};
}

CallFault explain_kernel(const Call& call) {
    const auto* program = call.has(Param::program) ? call.object<Program>(Param::program) : nullptr;
    if (program == nullptr) return {};
    if (call.status == CL_INVALID_PROGRAM_EXECUTABLE) {
        // A failed build is a finding already, and this only follows from it.
        const bool failed = code_of(*program)->build_failed;
        return {.cause = failed ? "the program's build failed"
                                : "the program has not been built into an executable",
                .places = places_of(*program),
                .is_note = failed};
    }
    const auto names = kernel_names_of(call.get<cl_program>(Param::program));
    if (!call.has(Param::kernel_name)) {
        if (call.get(Param::num_kernels) >= names.size()) return {};
        return {.cause = fmt::format("'num_kernels' is {}, but the program has {}",
                                     call.get(Param::num_kernels), names.size())};
    }
    const char* wanted = call.get<const char*>(Param::kernel_name);
    if (wanted == nullptr) return {.cause = "'kernel_name' is null"};
    if (call.status != CL_INVALID_KERNEL_NAME) return {};
    // PyOpenCL looks up any attribute that a program lacks, such as _source, as a kernel.
    const bool is_probe = wanted[0] == '_';
    return {.cause = fmt::format("the program has no kernel '{}'; it has {}", wanted,
                                 names.empty() ? "none" : join(names)),
            .places = places_of(*program),
            .is_note = is_probe};
}

CallFault explain_argument(const Call& call) {
    const auto* kernel = call.object<Kernel>(Param::kernel);
    if (kernel == nullptr) return {};
    const std::size_t index = call.get(Param::arg_index);
    CallFault fault{.variant = std::to_string(index)};
    if (index >= kernel->parameters.size()) {
        fault.cause = fmt::format("'arg_index' is {}, but the kernel has {}, counted from 0", index,
                                  count_of(kernel->parameters.size(), "parameter"));
    } else if (call.status == CL_INVALID_ARG_SIZE) {
        fault.kind = "arg-size";
        fault.title = "argument of the wrong size";
        fault.cause = fmt::format("{} does not take {}", describe_parameter(*kernel, index),
                                  count_of(call.get(Param::arg_size), "byte"));
    } else if (call.status == CL_INVALID_ARG_VALUE || call.status == CL_INVALID_MEM_OBJECT ||
               call.status == CL_INVALID_SAMPLER) {
        fault.kind = "arg-type";
        fault.title = "argument of the wrong type";
        fault.cause = fmt::format("{} does not take {}", describe_parameter(*kernel, index),
                                  !call.has(Param::arg_size)        ? "an SVM pointer"
                                  : call.get(Param::arg_value) == 0 ? "a null pointer"
                                                                    : "this value");
    }
    return fault;
}

}  // namespace clarion::checks::api_errors
