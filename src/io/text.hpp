#pragma once

#include <string>
#include <string_view>

namespace clarion::io {

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/// Folds ASCII letters only, whatever the locale.
inline std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lower;
}

/// Without the spaces, tabs and no-break spaces around it.
constexpr std::string_view trim(std::string_view text) {
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view space : {" ", "\t", "\u00a0"}) {
            if (text.starts_with(space)) text.remove_prefix(space.size());
            if (text.ends_with(space)) text.remove_suffix(space.size());
        }
    }
    return text;
}

}  // namespace clarion::io
