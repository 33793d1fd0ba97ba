#include "runtime/program/build_message.hpp"

#include <fmt/core.h>

#include <fstream>
#include <regex>
#include <sstream>

#include "base/text.hpp"

namespace clarion::detail {

namespace {

constexpr const char* source_name = "source";

std::string line_of(std::istream&& text, int number) {
    std::string line;
    for (int i = 0; i < number; ++i) {
        if (!std::getline(text, line)) return {};
    }
    if (line.ends_with('\r')) line.pop_back();
    return line;
}

std::string with_caret(const std::string& line, int number, int column) {
    std::string indent = line.substr(0, std::max(column, 1) - 1);
    std::ranges::replace_if(
        indent, [](char c) { return c != '\t'; }, ' ');
    return fmt::format("\n{:>5} | {}\n      | {}^", number, line, indent);
}

}  // namespace

std::string with_line_directive(const std::string& text) {
    return fmt::format("#line 1 \"{}\"\n{}\n", source_name, text);
}

std::string with_source_locations(const std::string& log) {
    static const std::regex location(R"(<kernel>:(\d{1,9}))");
    std::string result;
    auto rest = log.begin();
    for (std::smatch found; std::regex_search(rest, log.end(), found, location); rest = found[0].second) {
        result += fmt::format("{}{}:{}", found.prefix().str(), source_name, std::stoi(found[1]) - 1);
    }
    return result.append(rest, log.end());
}

std::string quote_file_line(const std::string& file, int number, int column) {
    const std::string line = line_of(std::ifstream(file), number);
    return line.empty() ? "" : with_caret(line, number, column);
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
        const std::string line = location[1] == source_name ? line_of(std::istringstream(text), number)
                                                            : line_of(std::ifstream(location[1]), number);
        if (line.empty()) return {};
        return fmt::format("\n{}{}", entry, with_caret(line, number, std::stoi(location[3])));
    }
    return {};
}

}  // namespace clarion::detail
