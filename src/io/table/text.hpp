#pragma once

#include <string>
#include <string_view>

namespace clarion::io {

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

constexpr bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

constexpr bool is_utf16(std::string_view text) {
    return text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff");
}

/// Without the spaces, tabs and no-break spaces around it.
constexpr std::string_view trim(std::string_view text) {
    if (!text.empty() && is_digit(text.front()) && is_digit(text.back())) return text;
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view space : {" ", "\t", "\u00a0"}) {
            if (text.starts_with(space)) text.remove_prefix(space.size());
            if (text.ends_with(space)) text.remove_suffix(space.size());
        }
    }
    return text;
}

/// A file's text as messages show it: in quotes, escaped, and cut short if it is long.
std::string excerpt(std::string_view text);

}  // namespace clarion::io
