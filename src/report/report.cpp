#include "report/report.hpp"

#include <algorithm>
#include <filesystem>

namespace clarion::report {

namespace {

bool holds_any(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts,
                               [text](auto part) { return text.find(part) != std::string_view::npos; });
}

bool is_plumbing(const Frame& frame) {
    return holds_any(frame.module, {"/libOpenCL.so", "/libclarion.so", "/libc.so", "/libstdc++.so",
                                    "/libc++.so", "/libpthread.so", "/libffi.so", "/ld-linux"}) ||
           holds_any(frame.file, {"/usr/include/", "/usr/local/include/", "/lib/gcc/", "/include/c++/",
                                  "/include/clarion/", "/CL/opencl.hpp", "/CL/cl2.hpp", "/CL/cl.hpp"}) ||
           frame.function.starts_with("cl::");
}

bool is_own_line(const Frame& frame) {
    return frame.line != 0 && !is_plumbing(frame);
}

bool is_in_header(const Frame& frame) {
    return std::filesystem::path(frame.file).extension().string().starts_with(".h");
}

}  // namespace

std::vector<Frame> Place::own_frames() const {
    const auto own = std::ranges::find_if(stack, is_own_line);
    if (own == stack.end()) {
        if (stack.empty()) return {};
        const auto outside = std::ranges::find_if_not(stack, is_plumbing);
        return {outside != stack.end() ? *outside : stack.front()};
    }
    const auto source = std::find_if(
        own, stack.end(), [](const Frame& frame) { return is_own_line(frame) && !is_in_header(frame); });
    if (source == own || source == stack.end()) return {*own};
    return {*own, *source};
}

int Report::exit_status() const {
    if (!findings.empty()) return status_with_findings;
    return failures.empty() ? program_status : 1;
}

}  // namespace clarion::report
