#pragma once

#include <fmt/core.h>

#include <regex>

#include "base/line_directives.hpp"

namespace clarion::base {

/// NVIDIA's compiler calls its input <kernel>, and counts lines with no regard to #line. This gives its log
/// the locations that other compilers write for that `text`.
inline std::string with_line_directives_applied(const std::string& log, std::string_view text) {
    if (log.find("<kernel>:") == std::string::npos) return log;
    static const std::regex location(R"(<kernel>:(\d{1,9}))");
    const std::vector<NumberedLine> lines = number_lines(text, "<kernel>");
    std::string result;
    auto rest = log.begin();
    for (std::smatch found; std::regex_search(rest, log.end(), found, location); rest = found[0].second) {
        const std::size_t index = std::stoul(found[1]) - 1;
        result += found.prefix().str();
        result +=
            index < lines.size() ? fmt::format("{}:{}", lines[index].file, lines[index].number) : found.str();
    }
    return result.append(rest, log.end());
}

}  // namespace clarion::base
