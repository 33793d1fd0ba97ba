#pragma once

#include <fmt/core.h>

#include <array>
#include <bit>
#include <string>
#include <string_view>

namespace clarion::base {

inline bool is_printable(char32_t code) {
    const bool is_control = (code < 0x20 && code != '\t') || (code >= 0x7f && code < 0xa0);
    const bool reorders_text = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return !is_control && !reorders_text && !is_surrogate && code <= 0x10ffff;
}

/// The bytes of the printable UTF-8 character that starts the text, or 0.
inline std::size_t printable_length(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    const std::size_t length = std::countl_one(lead);
    if (length == 0) return is_printable(lead) ? 1 : 0;
    if (length == 1 || length > 4 || length > text.size()) return 0;
    char32_t code = lead & (0x7f >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if ((byte & 0xc0) != 0x80) return 0;
        code = code << 6 | (byte & 0x3f);
    }
    constexpr std::array<char32_t, 5> least_of_length{0, 0, 0x80, 0x800, 0x10000};
    return code >= least_of_length[length] && is_printable(code) ? length : 0;
}

/// One line that cannot steer a terminal: control characters and bytes that are not UTF-8 become \xNN.
inline std::string inert(std::string_view text) {
    std::string shown;
    while (!text.empty()) {
        if (const std::size_t length = printable_length(text); length > 0) {
            shown += text.substr(0, length);
            text.remove_prefix(length);
        } else {
            shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
            text.remove_prefix(1);
        }
    }
    return shown;
}

/// The same for each line of a text.
inline std::string inert_lines(std::string_view text) {
    std::string shown;
    for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;
         text.remove_prefix(end + 1)) {
        std::string_view line = text.substr(0, end);
        if (line.ends_with('\r')) line.remove_suffix(1);
        shown.append(inert(line)).push_back('\n');
    }
    return shown + inert(text);
}

}  // namespace clarion::base
