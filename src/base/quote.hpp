#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <istream>
#include <string>

namespace clarion::base {

/// A line of source and a caret under one column: lines to append to a message. Empty if there is no such
/// line.
inline std::string quote_line(std::istream&& source, int number, int column) {
    std::string line;
    for (int i = 0; i < number; ++i) {
        if (!std::getline(source, line)) return {};
    }
    if (line.ends_with('\r')) line.pop_back();
    std::string indent = line.substr(0, std::max(column, 1) - 1);
    std::ranges::replace_if(
        indent, [](char c) { return c != '\t'; }, ' ');
    return line.empty() ? "" : fmt::format("\n{:>5} | {}\n      | {}^", number, line, indent);
}

}  // namespace clarion::base
