#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "base/checksum.hpp"
#include "channel/finding.hpp"

namespace clarion::channel {

/// The text that a program handed to OpenCL, as the strings that it was joined from. It keeps views of both.
class SourceText {
public:
    SourceText(std::string_view text, std::span<const std::size_t> string_starts)
        : text_(text), string_starts_(string_starts), checksum_(base::checksum(text)) {
        for (std::size_t at = 0; at < text.size(); ++at) {
            if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n")))
                line_starts_.push_back(at + 1);
        }
    }

    /// Where the line that holds this byte starts. A line also ends where a string does.
    [[nodiscard]] std::size_t start_of_line(std::size_t offset) const {
        return std::max(line_starts_[count_up_to(line_starts_, offset) - 1], start_of_string(offset));
    }

    /// The line that holds this byte, with no regard to #line. Where there are several strings, it is counted
    /// within its own, and its file is "<string 2>".
    [[nodiscard]] SourceLine line_at(std::size_t offset) const {
        offset = std::min(offset, text_.size());
        const std::size_t string = count_up_to(string_starts_, offset);
        const std::size_t start = start_of_line(offset);
        const std::string_view rest = text_.substr(
            start, string < string_starts_.size() ? string_starts_[string] - start : std::string_view::npos);
        const bool has_strings = string_starts_.size() > 1;
        const std::size_t joined = count_up_to(line_starts_, offset);
        return {.file = has_strings ? "<string " + std::to_string(string) + ">" : "",
                .number = static_cast<int>(1 + joined - count_up_to(line_starts_, start_of_string(offset))),
                .text = std::string(rest.substr(0, rest.find_first_of("\r\n"))),
                .source = checksum_,
                .offset = start,
                .joined_number = has_strings ? static_cast<int>(joined) : 0};
    }

    /// For a place as a compiler gives it: in the joined text, from 1.
    [[nodiscard]] SourceLine line_at(std::size_t line, std::size_t column) const {
        const std::size_t index = std::clamp<std::size_t>(line, 1, line_starts_.size()) - 1;
        const std::size_t last = index + 1 < line_starts_.size() ? line_starts_[index + 1] - 1 : text_.size();
        return line_at(std::min(line_starts_[index] + std::max<std::size_t>(column, 1) - 1, last));
    }

private:
    static std::size_t count_up_to(std::span<const std::size_t> starts, std::size_t offset) {
        return std::ranges::upper_bound(starts, offset) - starts.begin();
    }

    [[nodiscard]] std::size_t start_of_string(std::size_t offset) const {
        const std::size_t string = count_up_to(string_starts_, offset);
        return string > 0 ? string_starts_[string - 1] : 0;
    }

    std::string_view text_;
    std::span<const std::size_t> string_starts_;
    std::uint64_t checksum_;
    std::vector<std::size_t> line_starts_{0};
};

}  // namespace clarion::channel
