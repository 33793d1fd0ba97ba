#include "cli/common/line_options.hpp"

#include <clarion/error.hpp>

#include "cli/common/command.hpp"

namespace clarion::cli {

std::vector<Option> line_options(session::LinesRequest& request) {
    return {flag("--lines", "Count what each line of a kernel would cost a GPU", request.is_wanted),
            {"--warp", "32|64", "The work-items in a warp, for --lines (default: 32)",
             [&request](const std::string& text) {
                 if (text != "32" && text != "64") reject("32 or 64", text);
                 request.warp = text == "32" ? 32 : 64;
             }}};
}

void check_line_options(const session::LinesRequest& request) {
    if (!request.is_wanted && request.warp) throw UsageError("--warp is for --lines");
    if (!request.is_wanted && !request.kernels.empty()) throw UsageError("--kernel is for --lines");
    if (request.is_wanted && !std::filesystem::exists(session::rewriter_file()))
        throw Error(
            "--lines needs Clang, and Clarion was built without it; configure with -DCLARION_WITH_CLANG=ON");
}

Option kernel_option(std::string help, std::vector<std::string>& patterns) {
    return repeatable({"--kernel", "GLOB", std::move(help), [&patterns](const std::string& pattern) {
                           if (pattern.empty() || pattern.find_first_of(" ,") != std::string::npos)
                               reject("one kernel's name, in which * and ? are wildcards", pattern);
                           patterns.push_back(pattern);
                       }});
}

}  // namespace clarion::cli
