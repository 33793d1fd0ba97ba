#include "replay/build.hpp"

#include "base/nvidia_log.hpp"
#include "base/text.hpp"
#include "replay/status.hpp"

namespace clarion::replay {

namespace {

using ProgramHandle = std::shared_ptr<_cl_program>;

/// As options, values would lose their blanks or their quotes.
std::string with_macros(const Macros& macros, const std::string& source) {
    std::string text;
    for (const auto& [name, value] : macros)
        text += fmt::format("#undef {}\n#define {} {}\n", name.substr(0, name.find('(')), name, value);
    return text.empty() ? source : text + "#line 1\n" + source;
}

void require_built(cl_int status, std::string_view call, cl_program program, const Device& device,
                   std::string_view source = {}) {
    if (status == CL_SUCCESS) return;
    std::string log;
    std::size_t size = 0;
    if (program != nullptr && clGetProgramBuildInfo(program, device.handle, CL_PROGRAM_BUILD_LOG, 0, nullptr,
                                                    &size) == CL_SUCCESS) {
        log.resize(size);
        clGetProgramBuildInfo(program, device.handle, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
    }
    throw BuildError(fmt::format("{} gave {} on {}", call, status_name(status), device.label()), status,
                     base::with_line_directives_applied(base::trim(log), source));
}

ProgramHandle compile_unit(const Context& context, const ProgramSpec& unit, Macros macros,
                           bool asks_argument_info) {
    macros.insert(unit.macros.begin(), unit.macros.end());
    const std::string source = with_macros(macros, unit.source);
    const char* text = source.c_str();
    cl_int status = CL_SUCCESS;
    cl_program made = clCreateProgramWithSource(context.handle(), 1, &text, nullptr, &status);
    require_success(status, "clCreateProgramWithSource", "a unit");
    ProgramHandle program(made, clReleaseProgram);
    const std::string options = unit.options + (asks_argument_info ? " -cl-kernel-arg-info" : "");
    require_built(clCompileProgram(made, 1, &context.device().handle, options.c_str(), 0, nullptr, nullptr,
                                   nullptr, nullptr),
                  "clCompileProgram", made, context.device(), source);
    return program;
}

Program link_units(const Context& context, const ProgramSpec& program, bool asks_argument_info = true) {
    std::vector<ProgramHandle> units;
    std::vector<cl_program> handles;
    handles.reserve(program.units.size());
    for (const ProgramSpec& unit : program.units)
        handles.push_back(
            units.emplace_back(compile_unit(context, unit, program.macros, asks_argument_info)).get());
    cl_int status = CL_SUCCESS;
    cl_program linked =
        clLinkProgram(context.handle(), 1, &context.device().handle, program.options.c_str(),
                      static_cast<cl_uint>(handles.size()), handles.data(), nullptr, nullptr, &status);
    if (linked != nullptr) units.emplace_back(linked, clReleaseProgram);
    // NVIDIA's assembler, which runs only now, rejects the argument information of a kernel with no
    // parameter.
    if (status != CL_SUCCESS && asks_argument_info && context.device().platform_name == "NVIDIA CUDA")
        return link_units(context, program, false);
    require_built(status, "clLinkProgram", linked, context.device());
    return context.adopt_program(linked);
}

}  // namespace

Program build(const Context& context, const ProgramSpec& program) {
    if (!program.binary.empty()) return context.load_file(program.binary);
    if (!program.units.empty()) return link_units(context, program);
    return context.build(with_macros(program.macros, program.source), program.options);
}

}  // namespace clarion::replay
