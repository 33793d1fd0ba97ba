#include "io/csv_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/csv.hpp"
#include "runtime/text.hpp"

namespace clarion::io {

namespace {

std::string_view without_byte_order_mark(std::string_view text) {
    constexpr std::string_view mark = "\ufeff";
    return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

/// "#12" may be a sample's name, so a row with numbers in it needs a space after the sign.
bool is_comment(std::span<const std::string_view> cells, char separator) {
    if (!cells.front().starts_with('#')) return false;
    const auto numbers = std::ranges::count_if(cells, [](auto text) { return Cell(text).is_number(); });
    return (numbers == 0 && !Cell(cells.front()).missing) || (cells.front() == "#" && separator == ' ');
}

std::string list_lines(std::span<const std::size_t> lines) {
    constexpr std::size_t most = 5;
    return fmt::format("line{} {}{}", lines.size() == 1 ? "" : "s",
                       fmt::join(lines.first(std::min(most, lines.size())), ", "),
                       lines.size() > most ? fmt::format(" and {} more", lines.size() - most) : "");
}

void check_width(const Layout& layout, std::size_t width, std::span<const std::string_view> cells,
                 std::size_t line) {
    if (cells.size() == width) return;
    const bool is_long = cells.size() > width;
    // One row that is longer than the others has had its cells shifted, even if its last is empty.
    if (is_long && cells.size() == layout.first_width &&
        std::ranges::all_of(cells.subspan(width), &std::string_view::empty)) {
        return;
    }
    std::string advice = is_long ? "put quotes around a cell that holds the separator, or name every column"
                                 : "give it every cell, with NA for a missing value, or delete it";
    if (line == layout.first_line && cells.size() == width + 1) {
        advice = "if the rows start with a name or number, add a name for it to the header; else " + advice;
    }
    const bool has_header = !layout.header.empty();
    throw LineError(line, fmt::format("the row that starts with {} has {} cell{}, but {} {} has {}; {}",
                                      excerpt(cells.front()), cells.size(), cells.size() == 1 ? "" : "s",
                                      has_header ? "the header on line" : "line",
                                      has_header ? layout.header_line : layout.first_line, width, advice));
}

std::vector<std::string> column_names(const Layout& layout) {
    std::vector<std::string> names = layout.header;
    while (names.size() > layout.first_width && names.back().empty()) names.pop_back();
    if (layout.header.empty()) names.resize(layout.first_width);
    return names;
}

bool is_summary_label(std::string_view cell) {
    constexpr std::array<std::string_view, 9> words{"total", "grand total", "sum",   "mean",   "average",
                                                    "avg",   "gesamt",      "somme", "moyenne"};
    const std::string label = detail::lowercase(std::string(cell));
    return std::ranges::any_of(words, [&label](std::string_view word) { return label.starts_with(word); });
}

bool ends_in_sum_or_mean(const Column& column) {
    if (column.texts > 0 || column.numbers < 3) return false;
    const double last = column.cells.back();
    double sum = -last;
    for (const double cell : column.cells) sum += std::isnan(cell) ? 0 : cell;
    const auto is_last = [last](double figure) { return std::abs(figure - last) < 1e-6 * std::abs(last); };
    return is_last(sum) || is_last(sum / static_cast<double>(column.numbers - 1));
}

/// A place may be called Total, so the figures must agree as well.
void check_no_summary(const Table& table, std::string_view label) {
    if (is_summary_label(label) && std::ranges::any_of(table.columns(), ends_in_sum_or_mean)) {
        table.fail_at(table.rows() - 1,
                      fmt::format("the row {} sums up those above it; delete it", excerpt(label)));
    }
}

}  // namespace

Table csv_table(std::string_view text, const HeaderTest& is_header, const Notify& notify) {
    text = without_byte_order_mark(text);
    const Layout layout = find_layout(text, is_header);
    // Spreadsheets that group thousands with points also separate cells with semicolons.
    Table table(column_names(layout), !layout.header.empty(), "line", layout.separator == ';');
    const std::size_t width = table.columns().size();

    std::vector<std::size_t> skipped = layout.skipped;
    std::string last_label;
    for (CsvReader reader(text, layout.separator); reader.next();) {
        if (reader.line() < layout.first_line) continue;
        const std::vector<std::string_view>& cells = reader.cells();
        if (is_comment(cells, layout.separator)) {
            skipped.push_back(reader.line());
            continue;
        }
        check_width(layout, width, cells, reader.line());
        table.start_row(static_cast<std::int64_t>(reader.line()));
        for (std::size_t i = 0; i < width; ++i) table.add(i, cells[i]);
        const auto labels =
            std::ranges::find_if(table.columns(), [](const Column& column) { return column.texts > 0; });
        if (labels != table.columns().end()) last_label = cells[labels - table.columns().begin()];
    }
    check_no_summary(table, last_label);
    if (!skipped.empty()) notify(fmt::format("skipped {}: a title, a comment or units", list_lines(skipped)));
    return table;
}

}  // namespace clarion::io
