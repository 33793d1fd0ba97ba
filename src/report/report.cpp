#include "report/report.hpp"

#include <algorithm>
#include <filesystem>

namespace clarion::report {

namespace {

bool holds_any(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts,
                               [text](auto part) { return text.find(part) != std::string_view::npos; });
}

/// A folder of the user's may have such a package's name, but is then no package.
bool is_pythons_plumbing(const std::string& file) {
    const bool is_generated = file.starts_with('<') && holds_any(file, {"<pyopencl", "<generated", "<frozen",
                                                                        "<decorator", "<__array"});
    if (is_generated ||
        (holds_any(file, {"/lib/python3.", "/lib64/python3."}) && !holds_any(file, {"-packages/"})))
        return true;
    std::filesystem::path folder;
    for (const std::filesystem::path& name : std::filesystem::path(file).parent_path()) {
        folder /= name;
        std::error_code ignored;
        if ((name == "pyopencl" || name == "pytools" || name == "clarion" || name == "numpy") &&
            exists(folder / "__init__.py", ignored))
            return true;
    }
    return false;
}

bool is_plumbing(const Frame& frame) {
    return holds_any(frame.module,
                     {"/libOpenCL.so", "/libOpenCL-", "/libpython3", "/libclarion.so", "/libc.so",
                      "/libstdc++.so", "/libc++.so", "/libpthread.so", "/libffi.so", "/ld-linux"}) ||
           holds_any(frame.file, {"/usr/include/", "/usr/local/include/", "/lib/gcc/", "/include/c++/",
                                  "/include/clarion/", "/CL/opencl.hpp", "/CL/cl2.hpp", "/CL/cl.hpp"}) ||
           frame.function.starts_with("cl::") ||
           is_pythons_plumbing(frame.module.empty() ? frame.file : frame.module);
}

bool is_own_line(const Frame& frame) {
    return frame.line != 0 && !is_plumbing(frame);
}

bool is_in_header_or_package(const Frame& frame) {
    return std::filesystem::path(frame.file).extension().string().starts_with(".h") ||
           holds_any(frame.module.empty() ? frame.file : frame.module,
                     {"/site-packages/", "/dist-packages/"});
}

}  // namespace

std::vector<Frame> Place::own_frames() const {
    const auto own = std::ranges::find_if(stack, is_own_line);
    if (own == stack.end()) {
        if (stack.empty()) return {};
        const auto outside = std::ranges::find_if_not(stack, is_plumbing);
        return {outside != stack.end() ? *outside : stack.front()};
    }
    const auto source = std::find_if(own, stack.end(), [](const Frame& frame) {
        return is_own_line(frame) && !is_in_header_or_package(frame);
    });
    if (source == own || source == stack.end()) return {*own};
    return {*own, *source};
}

std::optional<Frame> Place::own_caller() const {
    const auto own = std::ranges::find_if(stack, is_own_line);
    // A lambda or a comprehension is called from its own line.
    const auto caller = std::find_if(own, stack.end(), [own](const Frame& frame) {
        return is_own_line(frame) && (frame.line != own->line || frame.file != own->file);
    });
    return caller != stack.end() ? std::optional(*caller) : std::nullopt;
}

int Report::exit_status() const {
    if (!findings.empty()) return status_with_findings;
    return failures.empty() ? program_status : 1;
}

}  // namespace clarion::report
