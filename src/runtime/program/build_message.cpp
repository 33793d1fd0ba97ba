#include "runtime/program/build_message.hpp"

#include <fmt/core.h>

#include <fstream>
#include <regex>
#include <sstream>

#include "base/quote.hpp"
#include "base/system/paths.hpp"
#include "base/text.hpp"

namespace clarion::detail {

namespace {

constexpr const char* source_name = "source";

}  // namespace

std::string with_line_directive(const std::string& text) {
    return fmt::format("#line 1 \"{}\"\n{}\n", source_name, text);
}

std::string quote_offending_line(const std::string& log, const std::string& text) {
    // Clang writes "FILE:3:5: error: why", and PoCL "error: FILE:3:5: why".
    static const std::regex clang_form(R"(^(.+?):(\d{1,9}):(\d{1,9}): (?:fatal )?error)");
    static const std::regex pocl_form(R"(^error: (.+?):(\d{1,9}):(\d{1,9})[: ])");
    constexpr std::size_t longest_location = 1024;  // std::regex recurses once for each character.

    for (const std::string& entry : base::split(log, "\n")) {
        const std::string start = entry.substr(0, longest_location);
        std::smatch location;
        if (!std::regex_search(start, location, pocl_form) && !std::regex_search(start, location, clang_form))
            continue;
        const int number = std::stoi(location[2]);
        const int column = std::stoi(location[3]);
        const std::string quote =
            location[1] == source_name
                ? base::quote_line(std::istringstream(text), number, column)
                : base::quote_line(std::ifstream(base::path_from(location.str(1))), number, column);
        return quote.empty() ? "" : fmt::format("\n{}{}", entry, quote);
    }
    return {};
}

}  // namespace clarion::detail
