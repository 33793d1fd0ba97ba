#include "report/profile/lines/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "report/phrases.hpp"
#include "report/profile/lines/source_files.hpp"

namespace clarion::report::profile {

namespace {

constexpr std::size_t most_lines_shown = 20;
constexpr std::size_t longest_source_shown = 120;

/// The text of each line of a kernel's files.
class Quoter {
public:
    explicit Quoter(const Kernel& kernel) {
        for (const SourceFile& file : kernel.files) files_.push_back(lines_of(file.text));
    }

    [[nodiscard]] std::string operator()(const Line& line) const {
        const std::vector<std::string_view>& lines = files_[line.file];
        if (std::cmp_greater(line.number, lines.size())) return {};
        const std::string text = base::trim(lines[line.number - 1]);
        return text.size() > longest_source_shown ? text.substr(0, longest_source_shown) + "..." : text;
    }

private:
    std::vector<std::vector<std::string_view>> files_;
};

int number_in_file(const Kernel& kernel, const Line& line) {
    return kernel.files[line.file].first_line + line.number - 1;
}

/// The accesses of each source line, in order. Of many lines, those with the most sectors and passes.
std::pair<std::vector<std::span<const Line>>, std::size_t> lines_to_show(const Kernel& kernel) {
    std::vector<std::span<const Line>> lines;
    for (const Line& line : kernel.lines) {
        if (lines.empty() || lines.back()[0].file != line.file || lines.back()[0].number != line.number)
            lines.emplace_back(&line, 0);
        lines.back() = {lines.back().data(), lines.back().size() + 1};
    }
    std::ranges::stable_sort(lines, std::greater(), [](std::span<const Line> accesses) {
        std::uint64_t sum = 0;
        for (const Line& line : accesses) sum += line.sectors + line.passes;
        return sum;
    });
    const std::size_t left_out = lines.size() - std::min(lines.size(), most_lines_shown);
    lines.resize(lines.size() - left_out);
    std::ranges::sort(lines, {}, [](std::span<const Line> accesses) { return accesses.data(); });
    return {lines, left_out};
}

void add_rows(TerminalText& text, const Kernel& kernel) {
    std::size_t width = std::string_view("requests").size();
    for (const Line& line : kernel.lines) width = std::max(width, grouped(line.sectors + line.passes).size());
    const auto row = [&](std::string_view what, const std::array<std::string, 4>& counts,
                         std::string_view lanes) {
        return fmt::format("    {:<13}  {:>{}}  {:>5}", what, fmt::join(counts, "  "), width, lanes);
    };
    text.line(row("", {"requests", "sectors", "passes", "ideal"}, "lanes"), TerminalText::faint);

    const Quoter quote(kernel);
    const auto [shown, left_out] = lines_to_show(kernel);
    for (const std::span<const Line> accesses : shown) {
        const Line& first = accesses.front();
        text.line(fmt::format("  {} | {}",
                              line_label(kernel.files[first.file].name, number_in_file(kernel, first)),
                              quote(first)));
        for (const Line& line : accesses) {
            const auto unless_zero = [](std::uint64_t count) { return count == 0 ? "" : grouped(count); };
            text.line(row(line.space + ' ' + line.access,
                          {grouped(line.requests), unless_zero(line.sectors), unless_zero(line.passes),
                           grouped(line.ideal)},
                          fmt::format("{:.1f}", line.active_lanes)));
            const double times =
                static_cast<double>(line.sectors + line.passes) / static_cast<double>(line.ideal);
            if (times < 1.5) continue;
            text.line(fmt::format("      {:.1f} times the ideal: {}", times, line.cause),
                      TerminalText::yellow);
            text.line("      fix: " + line.mend, TerminalText::faint);
        }
    }
    if (left_out > 0)
        text.line(fmt::format("  and {} less memory", counted(left_out, "line that uses", "lines that use")),
                  TerminalText::faint);
}

}  // namespace

void add_lines_table(TerminalText& text, const Kernel& kernel, bool has_rows) {
    if (!has_rows && kernel.why_not_counted.empty()) return;
    text.line("");
    text.line(fmt::format("Lines of '{}' on {}", kernel.name, kernel.device), TerminalText::bold);
    if (has_rows) add_rows(text, kernel);
    if (!kernel.why_not_counted.empty())
        text.line("  not counted: " + kernel.why_not_counted, TerminalText::yellow);
}

Json lines_json(const Kernel& kernel) {
    const Quoter quote(kernel);
    Json list = Json::array();
    for (const Line& line : kernel.lines) {
        list.push_back({{"line", line.kernel_line},
                        {"space", line.space},
                        {"access", line.access},
                        {"requests", line.requests},
                        {"sectors", line.sectors},
                        {"passes", line.passes},
                        {"ideal", line.ideal},
                        {"active_lanes", line.active_lanes},
                        {"cost", line.cost},
                        {"cause", or_null(line.cause)},
                        {"mend", or_null(line.mend)},
                        {"source", quote(line)},
                        {"file", or_null(kernel.files[line.file].name)},
                        {"file_line", number_in_file(kernel, line)}});
    }
    return list;
}

}  // namespace clarion::report::profile
