#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

#include "base/inert_text.hpp"

namespace clarion::base {

/// Text as one word that a shell passes on unchanged, and that cannot steer a terminal.
inline std::string shell_word(std::string_view word) {
    const auto is_plain = [](unsigned char letter) {
        return (letter < 0x80 && std::isalnum(letter) != 0) ||
               std::string_view("_-+/.,:@=").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    // At the start of a word, zsh expands "=".
    if (!word.empty() && word.front() != '=' && std::ranges::all_of(word, is_plain)) return std::string(word);
    // A tab would not survive being copied from a terminal.
    const bool can_be_shown = inert(word) == word && word.find('\t') == std::string_view::npos;
    std::string quoted = can_be_shown ? "'" : "$'";
    for (const char letter : word) {
        const auto code = static_cast<unsigned char>(letter);
        if (can_be_shown) {
            quoted += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
        } else if (code < ' ' || code > '~' || letter == '\'' || letter == '\\') {
            quoted += fmt::format("\\{:03o}", code);
        } else {
            quoted += letter;
        }
    }
    return quoted + '\'';
}

}  // namespace clarion::base
