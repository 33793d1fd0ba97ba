#include "io/table/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace clarion::io {

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 40;
    return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::string shell_word(std::string_view text) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 ||
               std::string_view("_.,:/=+-").find(static_cast<char>(c)) != std::string_view::npos;
    };
    if (std::ranges::all_of(text, is_plain)) return std::string(text);
    std::string word = "'";
    for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
    return word + '\'';
}

}  // namespace clarion::io
