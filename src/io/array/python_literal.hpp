#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace clarion::io {

/// As much of Python's literals as a .npy header uses. It points into the text that it was read from.
struct PythonLiteral {
    std::string_view text;             ///< With its quotes or brackets.
    std::vector<PythonLiteral> items;  ///< Of a tuple or a list; a dictionary's keys and values in turn.

    [[nodiscard]] bool is_string() const { return text.starts_with('\'') || text.starts_with('"'); }
    [[nodiscard]] std::string_view unquoted() const {
        return is_string() ? text.substr(1, text.size() - 2) : text;
    }
};

/// Nothing unless the whole text is one literal.
std::optional<PythonLiteral> parse_python_literal(std::string_view text);

}  // namespace clarion::io
