#include "io/table/csv/csv_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "io/table/csv/csv.hpp"
#include "io/table/text.hpp"

namespace clarion::io {

namespace {

/// "#12" may be a sample's name, so a row with numbers in it needs a space after the sign.
bool is_comment(std::span<const std::string_view> cells, char separator) {
    if (!cells.front().starts_with('#')) return false;
    const auto numbers = std::ranges::count_if(cells, [](auto text) { return Cell(text).is_number(); });
    return (numbers == 0 && !Cell(cells.front()).missing) || (cells.front() == "#" && separator == ' ');
}

/// One row that is longer than the others has had its cells shifted, even if its last is empty.
bool has_width(const Layout& layout, std::size_t width, std::span<const std::string_view> cells) {
    return cells.size() == width || (cells.size() > width && cells.size() == layout.first_width &&
                                     std::ranges::all_of(cells.subspan(width), &std::string_view::empty));
}

std::string width_fault(const Layout& layout, std::size_t width, std::span<const std::string_view> cells,
                        std::size_t line) {
    std::string advice = cells.size() > width
                             ? "put quotes around a cell that holds the separator, or name every column"
                             : "give it every cell, with NA for a missing value";
    if (line == layout.first_line && cells.size() == width + 1) {
        advice = "if the rows start with a name or number, add a name for it to the header; else " + advice;
    }
    const bool has_header = !layout.header.empty();
    return fmt::format("line {}: the row that starts with {} has {}, but {} {} has {}; {}", line,
                       excerpt(cells.front()), base::count_of(cells.size(), "cell"),
                       has_header ? "the header on line" : "line",
                       has_header ? layout.header_line : layout.first_line, width, advice);
}

std::vector<std::string> column_names(const Layout& layout) {
    std::vector<std::string> names = layout.header;
    while (names.size() > layout.first_width && names.back().empty()) names.pop_back();
    if (layout.header.empty()) names.resize(layout.first_width);
    return names;
}

void tell_of_skipped(const RowPlaces& remarks, const RowPlaces& ragged, const Notify& notify) {
    if (!remarks.numbers.empty())
        notify(fmt::format("skipped {}: a title, a comment or units", remarks.list()));
    if (ragged.numbers.empty()) return;
    notify(fmt::format("skipped {} with too many or too few cells: {}",
                       base::count_of(ragged.numbers.size(), "row"), ragged.list()));
}

}  // namespace

CsvTable csv_table(const CsvText& source, const HeaderTest& is_header, const Notify& notify,
                   const RowCopies& copies_of) {
    if (is_utf16(source.text)) throw Error("it is UTF-16 text; save it as UTF-8");
    const std::string_view text = base::without_byte_order_mark(source.text);
    const Layout layout = find_layout(text, is_header);
    // Spreadsheets that group thousands with points also separate cells with semicolons.
    Table table(column_names(layout), {.has_header = !layout.header.empty(),
                                       .points_may_group = layout.separator == ';',
                                       .is_sheet = source.is_sheet,
                                       .spells_numbers = source.needs.spells_numbers});
    const std::size_t width = table.columns().size();

    SummaryRows summaries;
    RowPlaces remarks{.numbers = {layout.skipped.begin(), layout.skipped.end()}};
    RowPlaces ragged;
    std::string first_fault;
    for (CsvReader reader(text, layout.separator); reader.next();) {
        if (reader.line() < layout.first_line) continue;
        const auto line = static_cast<std::int64_t>(reader.line());
        const std::vector<std::string_view>& cells = reader.cells();
        if (is_comment(cells, layout.separator)) {
            remarks.numbers.push_back(line);
            continue;
        }
        if (!has_width(layout, width, cells)) {
            if (first_fault.empty()) first_fault = width_fault(layout, width, cells, reader.line());
            if (!source.needs.skips_bad_rows) throw Error(first_fault + ", or pass --skip-bad-rows");
            ragged.numbers.push_back(line);
            continue;
        }
        const std::span row = std::span(cells).first(width);
        for (std::size_t left = copies_of ? copies_of(row, line) : 1; left > 0; --left) {
            table.start_row(line);
            for (std::size_t i = 0; i < width; ++i) table.add(i, row[i]);
        }
        if (!copies_of) summaries.add(table, row);
    }
    // Then the row that set the width is the bad one.
    if (ragged.numbers.size() > table.rows()) throw Error(first_fault + " (most rows are like it)");
    tell_of_skipped(remarks, ragged, notify);
    return {std::move(table), std::move(summaries)};
}

}  // namespace clarion::io
