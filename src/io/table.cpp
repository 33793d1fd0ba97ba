#include "io/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/csv.hpp"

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

void survey(Column& column, std::string_view text, std::size_t line) {
    const auto sight = [&](std::optional<Sighting>& first) {
        if (!first) first = Sighting{line, std::string(text)};
    };
    const Cell cell(text);
    if (cell.missing) return sight(column.first_missing);
    if (cell.is_text()) {
        ++column.texts;
        return sight(column.first_text);
    }
    ++column.numbers;
    if (cell.is_ambiguous()) {
        const bool has_comma = text.find(',') != std::string_view::npos;
        sight(has_comma ? column.first_ambiguous_comma : column.first_ambiguous_point);
    } else if (!cell.with_point || !cell.with_comma) {
        (cell.with_point ? column.shows_decimal_point : column.shows_decimal_comma) = true;
        column.shows_thousands |= text.find(cell.with_point ? ',' : '.') != std::string_view::npos;
    }
}

std::string list_lines(std::span<const std::size_t> lines) {
    constexpr std::size_t most = 5;
    return fmt::format("line{} {}{}", lines.size() == 1 ? "" : "s",
                       fmt::join(lines.first(std::min(most, lines.size())), ", "),
                       lines.size() > most ? fmt::format(" and {} more", lines.size() - most) : "");
}

}  // namespace

/// Gives the lines of the comments that it passed over.
template <class Visit>
std::vector<std::size_t> Table::for_each_row(const Visit& visit) const {
    std::vector<std::size_t> comments;
    for (CsvReader reader(text_, layout_.separator); reader.next();) {
        if (reader.line() < layout_.first_line) continue;
        if (is_comment(reader.cells(), layout_.separator)) {
            comments.push_back(reader.line());
        } else {
            visit(reader.cells(), reader.line());
        }
    }
    return comments;
}

Table::Table(std::string_view text, const HeaderTest& is_header, const Notify& notify)
    : text_(without_byte_order_mark(text)), layout_(find_layout(text_, is_header)) {
    for (const std::string& name : layout_.header) columns_.push_back({name});
    while (columns_.size() > layout_.first_width && columns_.back().name.empty()) columns_.pop_back();
    if (!has_header()) columns_.resize(layout_.first_width);

    std::vector<std::size_t> skipped = layout_.skipped;
    const auto comments = for_each_row([this](std::span<const std::string_view> cells, std::size_t line) {
        check_width(cells, line);
        for (std::size_t i = 0; i < columns_.size(); ++i) survey(columns_[i], cells[i], line);
        ++rows_;
    });
    skipped.insert(skipped.end(), comments.begin(), comments.end());
    if (!skipped.empty()) notify(fmt::format("skipped {}: a title, a comment or units", list_lines(skipped)));
}

void Table::check_width(std::span<const std::string_view> cells, std::size_t line) const {
    if (cells.size() == columns_.size()) return;
    const bool is_long = cells.size() > columns_.size();
    // One row that is longer than the others has had its cells shifted, even if its last is empty.
    if (is_long && cells.size() == layout_.first_width &&
        std::ranges::all_of(cells.subspan(columns_.size()), &std::string_view::empty)) {
        return;
    }
    std::string advice = is_long ? "put quotes around a cell that holds the separator, or name every column"
                                 : "give it every cell, with NA for a missing value, or delete it";
    if (line == layout_.first_line && cells.size() == columns_.size() + 1) {
        advice = "if the rows start with a name or number, add a name for it to the header; else " + advice;
    }
    throw LineError(
        line,
        fmt::format("the row that starts with {} has {} cell{}, but {} {} has {}; {}", excerpt(cells.front()),
                    cells.size(), cells.size() == 1 ? "" : "s", has_header() ? "the header on line" : "line",
                    has_header() ? layout_.header_line : layout_.first_line, columns_.size(), advice));
}

std::string Table::label(std::size_t column) const {
    const std::string& name = columns_[column].name;
    return "column " + (name.empty() ? std::to_string(column + 1) : excerpt(name));
}

DecimalMark Table::infer_mark(std::span<const std::size_t> chosen, std::string_view option) const {
    const auto shown = [this](bool Column::*sign) {
        return std::ranges::any_of(columns_, [sign](const Column& c) { return c.texts == 0 && c.*sign; });
    };
    const bool point = shown(&Column::shows_decimal_point);
    const bool comma = shown(&Column::shows_decimal_comma);
    // Reading a mark as thousands makes a number 1000 times larger, so it takes proof from the file.
    const bool thousands = point != comma && shown(&Column::shows_thousands);
    // Spreadsheets that group thousands with points also separate cells with semicolons.
    const bool points_may_group = comma || (!point && layout_.separator == ';');

    for (const std::size_t index : chosen) {
        const Column& column = columns_[index];
        std::optional<Sighting> doubt;
        if (points_may_group) doubt = column.first_ambiguous_point;
        if (!doubt && (point || !comma)) doubt = column.first_ambiguous_comma;
        if (doubt && !thousands) {
            const Cell cell(doubt->text);
            throw LineError(doubt->line,
                            fmt::format("{} in {} can mean {} or {}; pass '{} point' for the first or "
                                        "'{} comma' for the second",
                                        excerpt(doubt->text), label(index), *cell.with_point,
                                        *cell.with_comma, option, option));
        }
    }
    return comma ? DecimalMark::comma : DecimalMark::point;
}

std::vector<double> Table::numbers(std::span<const std::size_t> chosen, const DecimalChoice& decimal) const {
    for (const std::size_t index : chosen) {
        if (const auto& text = columns_[index].first_text) {
            throw LineError(text->line, fmt::format("{} in {} is not a finite number; correct it, or choose "
                                                    "other columns with --coords and --values",
                                                    excerpt(text->text), label(index)));
        }
    }
    const DecimalMark mark = decimal.mark ? *decimal.mark : infer_mark(chosen, decimal.option);
    std::vector<double> values;
    values.reserve(rows_ * chosen.size());
    for_each_row([&](std::span<const std::string_view> cells, std::size_t) {
        for (const std::size_t index : chosen) values.push_back(Cell(cells[index]).value(mark));
    });
    return values;
}

}  // namespace clarion::io
