#pragma once

// Reading a compiler's input and its log. Each take function skips blanks, and leaves `text` after its find.

#include <algorithm>
#include <charconv>
#include <string_view>
#include <vector>

namespace clarion::base {

/// Without their ends, which may be LF or CR LF.
inline std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        lines.push_back(text.substr(0, end > 0 && text[end - 1] == '\r' ? end - 1 : end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return lines;
}

inline bool take(std::string_view& text, std::string_view prefix) {
    const std::size_t start = std::min(text.find_first_not_of(" \t"), text.size());
    if (!text.substr(start).starts_with(prefix)) return false;
    text.remove_prefix(start + prefix.size());
    return true;
}

inline bool take_number(std::string_view& text, int& number) {
    take(text, "");
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    text.remove_prefix(end - text.data());
    return error == std::errc{};
}

}  // namespace clarion::base
