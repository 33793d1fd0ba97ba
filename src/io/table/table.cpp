#include "io/table/table.hpp"

#include <fmt/format.h>
#include <clarion/error.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/table/text.hpp"

namespace clarion::io {

namespace {

void spell(Column& column, std::size_t row, std::string_view text) {
    if (text.empty()) return;
    column.spelling_ends.resize(row, column.spellings.size());
    column.spellings += text;
    column.spelling_ends.push_back(column.spellings.size());
}

void keep_cells(Column& column, const std::vector<bool>& is_kept) {
    Column kept;
    auto other_reading = column.with_comma.begin();
    for (std::size_t row = 0; row < is_kept.size(); ++row) {
        const bool is_ambiguous = other_reading != column.with_comma.end() && other_reading->first == row;
        if (is_kept[row]) {
            if (is_ambiguous) kept.with_comma.emplace_back(kept.cells.size(), other_reading->second);
            spell(kept, kept.cells.size(), column.spelling(row));
            kept.cells.push_back(column.cells[row]);
        } else if (!std::isnan(column.cells[row])) {
            --column.numbers;
        } else if (column.is_text(row)) {
            --column.texts;
        }
        if (is_ambiguous) ++other_reading;
    }
    column.cells = std::move(kept.cells);
    column.with_comma = std::move(kept.with_comma);
    column.spellings = std::move(kept.spellings);
    column.spelling_ends = std::move(kept.spelling_ends);
}

}  // namespace

std::string RowPlaces::list() const {
    constexpr std::size_t most = 5;
    return fmt::format("{}{} {}{}", unit, numbers.size() == 1 ? "" : "s",
                       fmt::join(std::span(numbers).first(std::min(most, numbers.size())), ", "),
                       numbers.size() > most ? fmt::format(" and {} more", numbers.size() - most) : "");
}

std::string_view Column::spelling(std::size_t row) const {
    if (row >= spelling_ends.size()) return {};
    const std::size_t start = row == 0 ? 0 : spelling_ends[row - 1];
    return std::string_view(spellings).substr(start, spelling_ends[row] - start);
}

std::string Column::text(std::size_t row) const {
    const std::string_view spelled = spelling(row);
    return !spelled.empty() || std::isnan(cells[row]) ? std::string(spelled) : fmt::format("{}", cells[row]);
}

bool Column::is_text(std::size_t row) const {
    return std::isnan(cells[row]) && Cell(spelling(row)).is_text();
}

std::size_t Column::first_text() const {
    std::size_t row = 0;
    while (!is_text(row)) ++row;
    return row;
}

bool Column::has_only_whole_numbers() const {
    return std::ranges::all_of(cells,
                               [](double cell) { return std::isnan(cell) || cell == std::floor(cell); });
}

Table::Table(std::span<const std::string> names, TableTraits traits)
    : traits_(std::move(traits)), places_{traits_.row_unit} {
    for (const std::string& name : names) columns_.push_back({name});
}

void Table::add(std::size_t column, std::string_view text) {
    Column& survey = columns_[column];
    if (const std::optional<double> number = traits_.is_sheet ? parse_number(text) : std::nullopt) {
        spell(survey, rows() - 1, text);
        return add(column, *number);
    }
    const Cell cell(text);
    survey.cells.push_back(cell.value(DecimalMark::point));
    if (traits_.spells_numbers || !cell.is_number()) spell(survey, rows() - 1, text);
    if (cell.missing) return;
    if (cell.is_text()) {
        ++survey.texts;
        survey.shows_wkt = survey.shows_wkt || is_wkt_point(text);
        return;
    }
    ++survey.numbers;
    if (cell.is_ambiguous()) {
        survey.with_comma.emplace_back(rows() - 1, *cell.with_comma);
    } else if (!cell.with_point || !cell.with_comma) {
        (cell.with_point ? survey.shows_decimal_point : survey.shows_decimal_comma) = true;
        survey.shows_thousands |= text.find(cell.with_point ? ',' : '.') != std::string_view::npos;
    }
}

void Table::add(std::size_t column, double number) {
    if (!std::isfinite(number)) return add(column, std::isnan(number) ? "" : "inf");
    ++columns_[column].numbers;
    columns_[column].cells.push_back(number);
}

std::size_t Table::append(std::string name, std::span<const double> numbers) {
    Column& column =
        columns_.emplace_back(Column{.name = std::move(name), .cells = {numbers.begin(), numbers.end()}});
    column.numbers = std::ranges::count_if(numbers, [](double number) { return !std::isnan(number); });
    return columns_.size() - 1;
}

void Table::keep_rows(const std::vector<bool>& is_kept) {
    for (Column& column : columns_) keep_cells(column, is_kept);
    std::size_t count = 0;
    for (std::size_t row = 0; row < is_kept.size(); ++row) {
        if (is_kept[row]) places_.numbers[count++] = places_.numbers[row];
    }
    places_.numbers.resize(count);
}

void Table::blank(std::size_t column, std::size_t row) {
    Column& survey = columns_[column];
    survey.cells[row] = std::numeric_limits<double>::quiet_NaN();
    --survey.numbers;
}

void Table::fail_at(std::size_t row, const std::string& message) const {
    throw Error(fmt::format("{}: {}", places_.of(row), message));
}

std::string Table::label(std::size_t column) const {
    const std::string& name = columns_[column].name;
    return "column " + (name.empty() ? std::to_string(column + 1) : excerpt(name));
}

/// GDAL does not tell a sheet's number 1.234 from the text "1.234", which beside the text "12,5" means 1234.
void Table::check_sheet_text(std::size_t column, std::string_view option) const {
    const Column& survey = columns_[column];
    for (std::size_t row = 0; survey.shows_decimal_comma && row < rows(); ++row) {
        const std::string_view text = survey.spelling(row);
        if (!parse_number(text) || !Cell(text).is_ambiguous()) continue;
        fail_at(row, fmt::format("{} in {} stands among text with decimal commas, so it can mean {} or {}; "
                                 "store the numbers as numbers, or pass '{} point' for the first",
                                 excerpt(text), label(column), text, *Cell(text).with_comma, option));
    }
}

void Table::check_unambiguous(std::size_t column, bool doubts_points, bool doubts_commas,
                              std::string_view option) const {
    for (const auto& [row, with_comma] : columns_[column].with_comma) {
        const double with_point = columns_[column].cells[row];
        const bool has_point = std::abs(with_point) < std::abs(with_comma);
        if (!(has_point ? doubts_points : doubts_commas)) continue;
        std::string text = fmt::format("{:.3f}", has_point ? with_point : with_comma);
        if (!has_point) std::ranges::replace(text, '.', ',');
        fail_at(row, fmt::format("{0} in {1} can mean {2} or {3}; pass '{4} point' for the first or "
                                 "'{4} comma' for the second",
                                 excerpt(text), label(column), with_point, with_comma, option));
    }
}

DecimalMark Table::decimal_mark(std::span<const std::size_t> used, const DecimalChoice& decimal) const {
    if (traits_.is_sheet && decimal.mark != DecimalMark::point) {
        for (const std::size_t index : used) check_sheet_text(index, decimal.option);
    }
    if (decimal.mark) return *decimal.mark;
    const auto shown = [&](bool Column::*sign) {
        return std::ranges::any_of(columns_, [sign](const Column& c) { return c.texts == 0 && c.*sign; }) ||
               std::ranges::any_of(used, [&](std::size_t index) { return columns_[index].*sign; });
    };
    const bool point = shown(&Column::shows_decimal_point);
    const bool comma = shown(&Column::shows_decimal_comma);
    const DecimalMark mark = comma ? DecimalMark::comma : DecimalMark::point;
    // Reading a mark as thousands makes a number 1000 times larger, so it takes proof from the file.
    if (point != comma && shown(&Column::shows_thousands)) return mark;

    const bool doubts_points = comma || (!point && traits_.points_may_group);
    const bool doubts_commas = point || !comma;
    for (const std::size_t index : used)
        check_unambiguous(index, doubts_points, doubts_commas, decimal.option);
    return mark;
}

std::vector<double> Table::numbers(std::span<const std::size_t> chosen, DecimalMark mark) const {
    std::vector<double> values(rows() * chosen.size());
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        const Column& column = columns_[chosen[i]];
        for (std::size_t row = 0; row < rows(); ++row) values[row * chosen.size() + i] = column.cells[row];
        if (mark == DecimalMark::point) continue;
        for (const auto& [row, number] : column.with_comma) {
            if (!std::isnan(column.cells[row])) values[row * chosen.size() + i] = number;
        }
    }
    return values;
}

}  // namespace clarion::io
