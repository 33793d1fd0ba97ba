#include "runtime/program/compile.hpp"

#include <fmt/format.h>

#include <clarion/program.hpp>

#include "base/files.hpp"
#include "base/nvidia_log.hpp"
#include "base/system/paths.hpp"
#include "base/text.hpp"
#include "runtime/khronos.hpp"
#include "runtime/program/build_message.hpp"

namespace clarion::detail {

namespace {

cl_int build(const Queue& queue, const cl::Program& program, const std::string& options) {
    const auto attempt = [&](const std::string& all) {
        return clBuildProgram(program(), 1, &queue.device().handle, all.c_str(), nullptr, nullptr);
    };
    const cl_int status = attempt(options + " -cl-kernel-arg-info");
    // NVIDIA's assembler rejects the argument information of a kernel with no parameter.
    const bool retry =
        status != CL_SUCCESS && build_log(queue, program).find("ptx input") != std::string::npos;
    return retry ? attempt(options) : status;
}

}  // namespace

Source Source::from_text(std::string name, std::string_view text, std::string_view options) {
    if (text.find('\0') != std::string_view::npos) {
        throw ArgumentError(
            fmt::format("{} holds NUL bytes, so it is not OpenCL C: save source as UTF-8, and "
                        "open a binary with load() or load_file()",
                        name));
    }
    return {std::move(name), std::string(base::without_byte_order_mark(text)), std::string(options)};
}

Source Source::from_file(const std::filesystem::path& path, std::string_view options) {
    Source source =
        from_text(fmt::format("'{}'", base::text_of(path)), base::read_file(path, max_source_size), options);
    const std::string whole = base::path_for_driver(path);
    if (!std::filesystem::is_regular_file(path) || whole.find_first_of("\"\n") != std::string::npos)
        return source;
    // A compiler looks beside an included file first. With -I, a header in the working directory would win,
    // and drivers would split a folder's name at its blanks.
    source.text = fmt::format("#include \"{}\"", whole);
    return source;
}

std::string build_log(const Queue& queue, const cl::Program& program) {
    return base::trim(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(cl::Device(queue.device().handle, true)));
}

Compiled compile(const Queue& queue, const Source& source, const std::string& own_options) {
    cl_int status = CL_SUCCESS;
    const std::string text = with_line_directive(source.text);
    const cl::Program program(queue.context(), text, false, &status);
    if (status != CL_SUCCESS) queue.fail(status, "clCreateProgramWithSource", source.name);
    status = build(queue, program, source.options + own_options);
    std::string log = base::with_line_directives_applied(build_log(queue, program), text);
    if (status == CL_SUCCESS) return {program, std::move(log)};

    const std::string options =
        source.options.empty() ? "" : fmt::format(" with options '{}'", base::trim(source.options));
    const std::string object = fmt::format("{}{} on {}", source.name, options, queue.device().label());
    const std::string message = base::describe_failure(status, "clBuildProgram", object) +
                                quote_offending_line(log, source.text) +
                                (log.empty() ? "" : "\nthe compiler's log:\n" + log);
    throw BuildError(message, status, std::move(log));
}

cl::Program load_code(const Queue& queue, std::string_view code) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(code.data());
    const std::size_t size = code.size();
    cl_int status = CL_SUCCESS;
    cl::Program program(clCreateProgramWithBinary(queue.context()(), 1, &queue.device().handle, &size, &bytes,
                                                  nullptr, &status));
    if (status != CL_SUCCESS) queue.fail(status, "clCreateProgramWithBinary", "a binary");
    status = build(queue, program, "");
    if (status != CL_SUCCESS) queue.fail(status, "clBuildProgram", "a binary");
    return program;
}

std::string code_of(const Queue& queue, const cl::Program& program) {
    const auto members = info<CL_PROGRAM_DEVICES>(program, "clGetProgramInfo", "a program");
    const auto binaries = info<CL_PROGRAM_BINARIES>(program, "clGetProgramInfo", "a program's binary");
    for (std::size_t i = 0; i < members.size() && i < binaries.size(); ++i) {
        const bool is_ours = members.size() == 1 || members[i]() == queue.device().handle;
        if (is_ours && !binaries[i].empty()) return {binaries[i].begin(), binaries[i].end()};
    }
    throw Error(fmt::format("the driver of {} gives no binary for this program", queue.device().label()));
}

}  // namespace clarion::detail
