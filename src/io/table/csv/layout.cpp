#include "io/table/csv/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

#include "io/table/cell.hpp"
#include "io/table/csv/csv.hpp"
#include "io/table/text.hpp"

namespace clarion::io {

namespace {

constexpr std::size_t rows_to_look_at = 200;

struct Row {
    std::size_t line = 0;
    std::vector<std::string> cells;
    std::size_t numbers = 0;
    std::size_t texts = 0;
    bool starts_quoted = false;
    bool has_bare_number = false;
    bool is_comment = false;
    bool is_header = false;
};

/// The start of a text as one separator splits it.
struct Reading {
    char separator = ',';
    std::vector<Row> rows;
    std::optional<LineError> fault;
};

Row describe(const CsvReader& reader, const HeaderTest& is_header) {
    Row row{reader.line(), {reader.cells().begin(), reader.cells().end()}};
    row.starts_quoted = reader.is_quoted(0);
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
        const Cell cell(row.cells[i]);
        row.has_bare_number |= cell.is_number() && !reader.is_quoted(i);
        if (is_wkt_point(row.cells[i])) {
            row.numbers += 2;
        } else {
            row.numbers += cell.is_number() ? 1 : 0;
            row.texts += cell.is_text() ? 1 : 0;
        }
    }
    // NumPy and gnuplot write the header as a comment.
    std::string& first = row.cells.front();
    row.is_comment = first.starts_with("# ") || (first == "#" && reader.separator() == ' ');
    if (row.is_comment) first = std::string(trim(first.substr(1)));
    if (row.is_comment && first.empty()) row.cells.erase(row.cells.begin());
    row.is_header = is_header(row.cells);
    return row;
}

Reading read_start(std::string_view text, char separator, const HeaderTest& is_header) {
    Reading reading{separator};
    CsvReader reader(text, separator);
    try {
        while (reading.rows.size() < rows_to_look_at && reader.next()) {
            reading.rows.push_back(describe(reader, is_header));
        }
    } catch (const LineError& fault) {
        reading.fault = fault;
    }
    return reading;
}

/// Higher for the separator that gives a known header, then more rows of numbers, then fewer scraps of text.
auto plausibility(const Reading& reading) {
    std::size_t rows_of_numbers = 0;
    std::ptrdiff_t scraps = 0;
    for (const Row& row : reading.rows) {
        if (row.numbers < 2) continue;
        ++rows_of_numbers;
        scraps += static_cast<std::ptrdiff_t>(row.texts);
    }
    const bool has_header = std::ranges::any_of(reading.rows, &Row::is_header);
    // Spaces also split a title such as "x y survey" into what looks like a header.
    const bool is_certain = has_header && (reading.separator != ' ' || rows_of_numbers > 0);
    return std::tuple(is_certain, rows_of_numbers, -scraps);
}

Reading best_reading(std::string_view text, const HeaderTest& is_header) {
    std::vector<Reading> readings;
    for (const char separator : {',', ';', '\t', '|', ' '}) {
        readings.push_back(read_start(text, separator, is_header));
    }
    return std::move(*std::ranges::max_element(readings, {}, plausibility));
}

/// Also true of a row with a slip in it, which must be reported and not passed over as a title.
bool may_be_data(const Row& row, std::size_t table_width) {
    if (row.is_comment || row.is_header) return false;
    const auto starts_with_digit = [](const std::string& cell) { return !cell.empty() && is_digit(cell[0]); };
    const bool has_dash_for_unit = std::ranges::count(row.cells, "-") != 0;
    return row.numbers >= 2 || std::ranges::count_if(row.cells, starts_with_digit) >= 2 ||
           (row.cells.size() == table_width && (row.numbers == 1 || (row.texts == 0 && !has_dash_for_unit)));
}

/// R's write.table quotes names, and starts each row with one that has no cell in the header.
bool omits_row_names(const Row& header, const Row& data) {
    return header.cells.size() + 1 == data.cells.size() && header.starts_quoted && data.starts_quoted &&
           data.has_bare_number && !data.cells.back().empty();
}

/// Whether the first row is a header such as "E,N,2019,2020": it has words above two columns of numbers.
bool starts_with_names(std::span<const Row> rows) {
    if (rows.size() < 2) return false;
    const std::vector<std::string>& cells = rows.front().cells;
    std::set<std::string_view> names;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const auto has_number = [&](const Row& row) {
            const std::size_t at = i + (omits_row_names(rows.front(), row) ? 1 : 0);
            return row.is_comment || (at < row.cells.size() && Cell(row.cells[at]).is_number());
        };
        const bool is_word = Cell(cells[i]).is_text() && std::ranges::none_of(cells[i], is_digit);
        if (is_word && std::ranges::all_of(rows.subspan(1), has_number)) names.insert(cells[i]);
    }
    return names.size() >= 2;
}

/// The row above `first` with the most names, if it has two; else the end of the rows.
auto likeliest_header(const Reading& reading, std::vector<Row>::const_iterator first) {
    const auto names = [&](const Row& row) {
        const bool is_prose = row.is_comment || reading.separator == ' ';
        const bool fits = row.cells.size() == first->cells.size() || omits_row_names(row, *first);
        return is_prose && !fits ? 0 : row.texts;
    };
    const auto header = std::ranges::max_element(reading.rows.begin(), first, {}, names);
    return header == first || names(*header) < 2 ? reading.rows.end() : header;
}

}  // namespace

Layout find_layout(std::string_view text, const HeaderTest& is_header) {
    const Reading reading = best_reading(text, is_header);
    const std::vector<Row>& rows = reading.rows;
    if (rows.empty()) throw reading.fault ? Error(*reading.fault) : Error("the file is empty");

    const std::size_t width = rows.back().cells.size();
    const auto is_data = [width](const Row& row) { return may_be_data(row, width); };
    auto header = std::ranges::find_if(rows, &Row::is_header);
    // Above a known header, "Samples,155" is a remark; but a full row of numbers is data.
    const auto is_full = [width](const Row& row) {
        return !row.is_comment && row.cells.size() == width && row.numbers >= 2 && row.numbers > row.texts;
    };
    if (std::any_of(rows.begin(), header, is_full)) header = rows.end();

    auto first = std::find_if(header == rows.end() ? rows.begin() : header, rows.end(), is_data);
    if (first == rows.end()) {
        if (reading.fault) throw Error(*reading.fault);
        throw Error(fmt::format(
            "found no row of numbers at or after line {} ({}); expected UTF-8 text with a point on each "
            "line, its columns separated by commas, semicolons, tabs or spaces",
            rows.front().line, excerpt(rows.front().cells.empty() ? "#" : rows.front().cells.front())));
    }
    if (header == rows.end()) {
        header = likeliest_header(reading, first);
        const bool lacks_header = header == rows.end() || header->cells.size() + 1 < first->cells.size();
        if (lacks_header && starts_with_names({first, rows.end()})) header = first++;
    }

    Layout layout{
        .separator = reading.separator, .first_line = first->line, .first_width = first->cells.size()};
    for (auto row = rows.begin(); row != first; ++row) {
        if (row == header) {
            layout.header = row->cells;
            if (omits_row_names(*row, *first)) layout.header.emplace(layout.header.begin());
            layout.header_line = row->line;
        } else {
            layout.skipped.push_back(row->line);
        }
    }
    return layout;
}

}  // namespace clarion::io
