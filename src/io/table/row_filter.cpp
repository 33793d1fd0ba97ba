#include "io/table/row_filter.hpp"

#include <fmt/core.h>
#include <clarion/error.hpp>

#include <algorithm>
#include <cmath>
#include <map>

#include "io/table/text.hpp"

namespace clarion::io {

namespace {

/// GDAL writes 2024-07-15T12:00:00 as 2024/07/15 12:00:00.
std::string with_iso_date(std::string_view text) {
    std::string iso(text);
    const bool is_date = iso.size() >= 10 && std::all_of(iso.begin(), iso.begin() + 4, is_digit) &&
                         (iso[4] == '/' || iso[4] == '-') && iso[7] == iso[4];
    if (!is_date) return iso;
    iso[4] = iso[7] = '-';
    if (iso.size() > 10 && iso[10] == ' ') iso[10] = 'T';
    return iso;
}

std::string some_values_of(const Column& column) {
    constexpr std::size_t most = 21;  // One more than a list shows.
    Names values;
    for (std::size_t row = 0; row < column.cells.size() && values.size() < most; ++row) {
        std::string text = column.text(row);
        if (std::ranges::count(values, text) == 0) values.push_back(std::move(text));
    }
    return list_names(values);
}

/// 2020 finds 2020.0, but only among numbers: in a column of labels, 1.1 is not 1.10.
void mark_matches(const Table& table, std::size_t index, const std::string& value, std::vector<bool>& marks) {
    const Column& column = table.columns()[index];
    const std::string wanted = with_iso_date(value);
    const double number = parse_number(value).value_or(NAN);
    const bool by_number = column.texts == 0 && std::abs(number) < 0x1p53;
    const double rounded = by_number ? static_cast<float>(number) : number;
    const bool may_be_rounded = by_number && number != std::floor(number);
    bool is_found = false;
    for (std::size_t row = 0; row < marks.size(); ++row) {
        const double cell = column.cells[row];
        const bool is_match = value == "*" || (by_number && cell == number) ||
                              (may_be_rounded && cell == rounded) ||
                              with_iso_date(column.text(row)) == wanted;
        if (is_match) marks[row] = is_found = true;
    }
    if (is_found) return;
    throw Error(fmt::format("--where: no row has {} in {}, which holds {}", excerpt(value),
                            table.label(index), some_values_of(column)));
}

}  // namespace

Indices keep_rows_where(Table& table, std::span<const Condition> conditions, const Notify& notify) {
    if (conditions.empty()) return {};
    const Names header = header_of(table);
    std::map<std::size_t, std::vector<bool>> matches_by_column;
    for (const auto& [name, value] : conditions) {
        const std::size_t index = find_columns(header, {&name, 1}).front();
        mark_matches(table, index, value, matches_by_column.try_emplace(index, table.rows()).first->second);
    }
    Indices columns;
    std::vector<bool> is_kept(table.rows(), true);
    for (const auto& [index, marks] : matches_by_column) {
        columns.push_back(index);
        for (std::size_t row = 0; row < marks.size(); ++row) is_kept[row] = is_kept[row] && marks[row];
    }
    table.keep_rows(is_kept);
    if (table.rows() == 0) throw Error("--where: no row meets all the conditions");
    notify(fmt::format("--where keeps {} of {} rows", table.rows(), is_kept.size()));
    return columns;
}

}  // namespace clarion::io
