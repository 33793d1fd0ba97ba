#pragma once

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/from_chars.hpp"
#include "base/system/environment.hpp"

namespace clarion::base {

/// The non-empty pieces between any of the separators.
inline std::vector<std::string> split(std::string_view text, std::string_view separators) {
    std::vector<std::string> pieces;
    for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(separators, start);
        pieces.emplace_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return pieces;
}

/// The parts between separators, empty ones too, without the spaces around them: "a, ,b" has three.
inline std::vector<std::string> fields(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
        end = text.find(separator, start);
        std::string& part = parts.emplace_back(text.substr(start, end - start));
        part.erase(part.find_last_not_of(' ') + 1).erase(0, part.find_first_not_of(' '));
    }
    return parts;
}

inline std::string trim(std::string_view text) {
    constexpr std::string_view blanks{" \t\r\n\0", 5};
    const std::size_t start = text.find_first_not_of(blanks);
    if (start == std::string_view::npos) return {};
    return std::string(text.substr(start, text.find_last_not_of(blanks) + 1 - start));
}

inline std::string lowercase(std::string text) {
    std::ranges::transform(text, text.begin(),
                           [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return text;
}

constexpr std::string_view without_byte_order_mark(std::string_view text) {
    constexpr std::string_view mark = "\ufeff";
    return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

/// Nothing unless all of the text is one number that T can hold.
template <class T, class... Base>
std::optional<T> whole_text_as(std::string_view text, Base... base) {
    T number{};
    const auto [stop, error] =
        clarion::base::from_chars(text.data(), text.data() + text.size(), number, base...);
    if (error != std::errc{} || stop != text.data() + text.size()) return std::nullopt;
    return number;
}

/// "1 byte", "3 bytes".
inline std::string count_of(std::uint64_t count, std::string_view noun) {
    return std::to_string(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

/// "(480, 640)", "(3,)" or "()", as Python writes a shape.
inline std::string shape_text(std::span<const std::size_t> shape) {
    std::string text;
    for (const std::size_t length : shape) text += (text.empty() ? "" : ", ") + std::to_string(length);
    return '(' + text + (shape.size() == 1 ? ",)" : ")");
}

}  // namespace clarion::base
