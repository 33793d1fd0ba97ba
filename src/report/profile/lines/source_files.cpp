#include "report/profile/lines/source_files.hpp"

#include <fmt/format.h>
#include <clarion/error.hpp>

#include <algorithm>
#include <utility>

#include "base/files.hpp"

namespace clarion::report::profile {

namespace {

constexpr int lines_of_context = 5;
constexpr std::size_t longest_included_file = std::size_t{1} << 20;

const std::string& file_name_of(const channel::SourceLine& line) {
    return line.origin_line != 0 ? line.origin_file : line.file;
}

int shown_number_of(const channel::SourceLine& line) {
    return line.origin_line != 0 ? line.origin_line : line.number;
}

/// A text that may hold lines.
struct Text {
    std::string whole;
    std::vector<std::string_view> lines;
    int parts = 0;

    /// From 1; 0 if it does not hold the line.
    [[nodiscard]] int number_of(const channel::SourceLine& line) const {
        if (line.source != 0) {
            const auto start_of = [&](std::string_view each) {
                return static_cast<std::size_t>(each.data() - whole.data());
            };
            return static_cast<int>(std::ranges::upper_bound(lines, line.offset, {}, start_of) -
                                    lines.begin());
        }
        // A long line was cut short.
        const bool holds = line.number >= 1 && std::cmp_less_equal(line.number, lines.size()) &&
                           lines[line.number - 1].starts_with(line.text.substr(0, 200));
        return holds ? line.number : 0;
    }
};

/// Empty where the program's text was too long to keep, or an included file is not there to read.
std::string text_behind(const channel::SourceLine& line, const Report& journal) {
    if (line.source != 0) {
        const auto found = journal.sources.find(line.source);
        return found != journal.sources.end() ? found->second.front().text : "";
    }
    std::error_code ignored;
    try {
        return std::filesystem::is_regular_file(line.file, ignored)
                   ? base::read_file(line.file, longest_included_file)
                   : "";
    } catch (const Error&) {
        return {};
    }
}

/// Lines of a text whose numbers in the user's file all differ by the same from those in the text.
struct Part {
    Text* text = nullptr;  ///< Null for a line that stands alone.
    std::string name;
    int shift = 0;

    auto operator<=>(const Part&) const = default;
};

}  // namespace

SourceFiles::SourceFiles(std::span<const LineCounts> lines, const Report& journal) {
    std::map<std::pair<std::uint64_t, std::string>, Text> texts;
    std::vector<std::pair<Part, std::multimap<int, const channel::SourceLine*>>> parts;
    for (const LineCounts& counted : lines) {
        const channel::SourceLine& line = counted.line;
        const auto [entry, is_new] = texts.try_emplace({line.source, line.source == 0 ? line.file : ""});
        Text& text = entry->second;
        if (is_new) text.lines = lines_of(text.whole = text_behind(line, journal));
        const int number = text.number_of(line);
        const Part part{number != 0 ? &text : nullptr, file_name_of(line),
                        shown_number_of(line) - std::max(number, 1)};
        auto same = std::ranges::find_if(parts, [&](const auto& other) { return other.first == part; });
        if (same == parts.end()) {
            same = parts.insert(same, {part, {}});
            ++text.parts;
        }
        same->second.emplace(std::max(number, 1), &line);
    }

    for (const auto& [part, members] : parts) {
        int first = 1;
        std::string text = members.begin()->second->text;
        if (part.text != nullptr) {
            // Where a program was joined from several files, each gets only the stretch that has counts.
            const int margin =
                part.text->parts > 1 ? lines_of_context : static_cast<int>(part.text->lines.size());
            first = std::min(std::max({members.begin()->first - margin, 1, 1 - part.shift}),
                             members.begin()->first);
            const int last =
                std::min(members.rbegin()->first + margin, static_cast<int>(part.text->lines.size()));
            const auto all = part.text->lines.begin();
            text = fmt::to_string(fmt::join(all + first - 1, all + last, "\n"));
        }
        for (const auto& [number, line] : members)
            places_[key_of(*line)] = {files_.size(), number - first + 1};
        files_.push_back({part.name, first + part.shift, std::move(text)});
    }
}

std::string line_label(std::string_view file, int number) {
    return file.empty() ? fmt::format("line {}", number)
                        : fmt::format("{}:{}", file.substr(file.rfind('/') + 1), number);
}

std::string line_label(const channel::SourceLine& line) {
    return line_label(file_name_of(line), shown_number_of(line));
}

std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::size_t length = lines.emplace_back(text.substr(0, text.find_first_of("\r\n"))).size();
        text.remove_prefix(std::min(text.size(), length + (text.substr(length).starts_with("\r\n") ? 2 : 1)));
    }
    return lines;
}

}  // namespace clarion::report::profile
