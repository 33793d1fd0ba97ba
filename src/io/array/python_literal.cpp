#include "io/array/python_literal.hpp"

#include <algorithm>

namespace clarion::io {

namespace {

void skip_any(std::string_view& rest, std::string_view characters) {
    rest.remove_prefix(std::min(rest.find_first_not_of(characters), rest.size()));
}

/// The length of the string, number or name at the start; 0 if there is none.
std::size_t atom_length(std::string_view text) {
    if (!text.starts_with('\'') && !text.starts_with('"'))
        return std::min(text.find_first_of(" \t\r\n,:()[]{}"), text.size());
    for (std::size_t i = 1; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
        if (text[i] == text[0]) return i + 1;
    }
    return 0;
}

std::optional<PythonLiteral> take_literal(std::string_view& rest, int depth_left) {
    if (rest.empty() || depth_left == 0) return std::nullopt;
    const std::string_view start = rest;
    PythonLiteral literal;
    if (const std::size_t bracket = std::string_view("([{").find(rest[0]);
        bracket != std::string_view::npos) {
        rest.remove_prefix(1);
        for (skip_any(rest, " \t\r\n"); !rest.starts_with(")]}"[bracket]); skip_any(rest, " \t\r\n,:")) {
            std::optional<PythonLiteral> item = take_literal(rest, depth_left - 1);
            if (!item) return std::nullopt;
            literal.items.push_back(std::move(*item));
        }
        rest.remove_prefix(1);
    } else {
        rest.remove_prefix(atom_length(rest));
    }
    literal.text = start.substr(0, start.size() - rest.size());
    if (literal.text.empty()) return std::nullopt;
    return literal;
}

}  // namespace

std::optional<PythonLiteral> parse_python_literal(std::string_view text) {
    constexpr int most_depth = 64;
    std::optional<PythonLiteral> literal = take_literal(text, most_depth);
    skip_any(text, " \t\r\n");
    if (!text.empty()) return std::nullopt;
    return literal;
}

}  // namespace clarion::io
