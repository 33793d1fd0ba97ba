#include "io/table.hpp"

#include <fmt/format.h>

#include <clarion/idw.hpp>

#include <algorithm>
#include <cmath>

#include "io/csv.hpp"

namespace clarion::io {

Table::Table(std::span<const std::string> names, bool has_header, std::string row_unit, bool points_may_group)
    : has_header_(has_header), points_may_group_(points_may_group), places_{std::move(row_unit)} {
    for (const std::string& name : names) columns_.push_back({name});
}

void Table::add(std::size_t column, std::string_view text) {
    Column& survey = columns_[column];
    const auto sight = [&](std::optional<Sighting>& first) {
        if (!first) first = Sighting{rows() - 1, std::string(text)};
    };
    const Cell cell(text);
    if (cell.is_text()) {
        ++survey.texts;
        survey.shows_wkt = survey.shows_wkt || is_wkt_point(text);
        survey.cells.clear();
        return sight(survey.first_text);
    }
    if (survey.texts == 0) survey.cells.push_back(cell.value(DecimalMark::point));
    if (cell.missing) return sight(survey.first_missing);
    ++survey.numbers;
    if (cell.is_ambiguous()) {
        survey.with_comma.emplace_back(rows() - 1, *cell.with_comma);
        const bool has_comma = text.find(',') != std::string_view::npos;
        sight(has_comma ? survey.first_ambiguous_comma : survey.first_ambiguous_point);
    } else if (!cell.with_point || !cell.with_comma) {
        (cell.with_point ? survey.shows_decimal_point : survey.shows_decimal_comma) = true;
        survey.shows_thousands |= text.find(cell.with_point ? ',' : '.') != std::string_view::npos;
    }
}

void Table::add(std::size_t column, double number) {
    if (!std::isfinite(number)) return add(column, std::isnan(number) ? "" : "inf");
    Column& survey = columns_[column];
    ++survey.numbers;
    if (survey.texts == 0) survey.cells.push_back(number);
}

std::size_t Table::append(std::string name, std::span<const double> numbers) {
    Column& column =
        columns_.emplace_back(Column{.name = std::move(name), .cells = {numbers.begin(), numbers.end()}});
    for (std::size_t row = 0; row < numbers.size(); ++row) {
        if (!std::isnan(numbers[row])) {
            ++column.numbers;
        } else if (!column.first_missing) {
            column.first_missing = Sighting{row};
        }
    }
    return columns_.size() - 1;
}

void Table::fail_at(std::size_t row, const std::string& message) const {
    throw Error(fmt::format("{}: {}", places_.of(row), message));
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
    const bool points_may_group = comma || (!point && points_may_group_);

    for (const std::size_t index : chosen) {
        const Column& column = columns_[index];
        std::optional<Sighting> doubt;
        if (points_may_group) doubt = column.first_ambiguous_point;
        if (!doubt && (point || !comma)) doubt = column.first_ambiguous_comma;
        if (doubt && !thousands) {
            const Cell cell(doubt->text);
            fail_at(doubt->row, fmt::format("{} in {} can mean {} or {}; pass '{} point' for the first or "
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
            fail_at(text->row, fmt::format("{} in {} is not a finite number; correct it, or choose "
                                           "other columns with --coords and --values",
                                           excerpt(text->text), label(index)));
        }
    }
    const DecimalMark mark = decimal.mark ? *decimal.mark : infer_mark(chosen, decimal.option);
    std::vector<double> values(rows() * chosen.size());
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        const Column& column = columns_[chosen[i]];
        for (std::size_t row = 0; row < rows(); ++row) values[row * chosen.size() + i] = column.cells[row];
        const auto huge = std::ranges::find_if(
            column.cells, [](double cell) { return std::abs(cell) > max_idw_magnitude; });
        if (huge != column.cells.end()) {
            fail_at(huge - column.cells.begin(),
                    fmt::format(
                        "{} in {} is beyond the limit of +-{}; correct it, or write NA for a missing value",
                        *huge, label(chosen[i]), max_idw_magnitude));
        }
        if (mark == DecimalMark::point) continue;
        for (const auto& [row, number] : column.with_comma) values[row * chosen.size() + i] = number;
    }
    return values;
}

}  // namespace clarion::io
