#include "io/table/points/repeated_places.hpp"

#include <fmt/core.h>
#include <clarion/error.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <compare>
#include <unordered_set>

#include "base/shell_word.hpp"
#include "base/text.hpp"
#include "io/table/points/axis_name.hpp"

namespace clarion::io {

namespace {

std::weak_ordering compare_cells(const Column& column, std::size_t first, std::size_t second) {
    const double a = column.cells[first];
    const double b = column.cells[second];
    if (std::isnan(a) != std::isnan(b)) return std::isnan(a) <=> std::isnan(b);
    if (std::isnan(a)) return column.spelling(first) <=> column.spelling(second);
    return std::weak_order(a, b);
}

/// The rows of each place that has several. None unless those are most of the places.
std::vector<Indices> repeats_of(const Table& table, const Indices& place) {
    const auto compare = [&](std::size_t first, std::size_t second) {
        for (const std::size_t index : place) {
            const std::weak_ordering order = compare_cells(table.columns()[index], first, second);
            if (std::is_neq(order)) return order;
        }
        return std::weak_ordering::equivalent;
    };
    // With x beside each row, most comparisons stay in the cache.
    std::vector<std::pair<double, std::size_t>> rows(table.rows());
    for (std::size_t row = 0; row < rows.size(); ++row)
        rows[row] = {table.columns()[place.front()].cells[row], row};
    std::ranges::sort(rows, [&](const auto& a, const auto& b) {
        if (a.first != b.first) return a.first < b.first;
        const std::weak_ordering order = compare(a.second, b.second);
        return std::is_neq(order) ? std::is_lt(order) : a.second < b.second;
    });
    std::vector<Indices> repeats;
    std::size_t places = 0;
    for (std::size_t first = 0, end = 0; first < rows.size(); first = end, ++places) {
        end = first + 1;
        while (end < rows.size() && rows[first].first == rows[end].first &&
               std::is_eq(compare(rows[first].second, rows[end].second))) {
            ++end;
        }
        if (end - first == 1) continue;
        Indices& same = repeats.emplace_back();
        for (std::size_t i = first; i < end; ++i) same.push_back(rows[i].second);
    }
    if (2 * repeats.size() <= places) repeats.clear();
    return repeats;
}

bool varies_over(const Column& column, const Indices& rows) {
    return std::ranges::any_of(
        rows, [&](std::size_t row) { return std::is_neq(compare_cells(column, rows[0], row)); });
}

bool has_two_numbers_in(const Column& column, const Indices& rows) {
    double seen = NAN;
    return std::ranges::any_of(rows, [&](std::size_t row) {
        if (std::isnan(seen)) seen = column.cells[row];
        return std::abs(column.cells[row] - seen) > 0;
    });
}

/// Counts no further than one past `most`.
std::size_t count_distinct(const Column& column, std::size_t most) {
    std::unordered_set<std::string> seen;
    for (std::size_t row = 0; row < column.cells.size() && seen.size() <= most; ++row)
        seen.insert(column.text(row));
    return seen.size();
}

bool names_time_or_level(const std::string& name) {
    constexpr std::string_view words =
        "date datetime time timestamp epoch year yr season month week day doy hour minute period datum jahr "
        "monat layer";
    const Names listed = base::split(words, " ");
    const std::string key = name_key(name);
    return names_third_axis(name) || std::ranges::count(listed, key) != 0 || key.starts_with("date") ||
           key.ends_with("date") || key.ends_with("timestamp");
}

/// Such as 20240715.
bool holds_dates(const Column& column) {
    return std::ranges::all_of(column.cells, [](double cell) {
        if (std::isnan(cell)) return true;
        if (cell < 1800e4 || cell > 2200e4 || cell != std::floor(cell)) return false;
        const auto digits = static_cast<unsigned>(cell);
        return std::chrono::month_day(std::chrono::month(digits / 100 % 100), std::chrono::day(digits % 100))
            .ok();
    });
}

/// Like 1, 2, 3 for three campaigns: a few numbers that come back from place to place, and never twice at
/// one.
bool counts_rounds(const Column& column, const std::vector<Indices>& repeats) {
    std::size_t longest = 0;
    for (const Indices& rows : repeats) {
        std::unordered_set<double> seen;
        for (const std::size_t row : rows) {
            if (std::isnan(column.cells[row]) || !seen.insert(column.cells[row]).second) return false;
        }
        longest = std::max(longest, rows.size());
    }
    const std::size_t most = std::min(2 * longest, column.cells.size() / 2);
    return count_distinct(column, most) <= most;
}

/// Replicates differ too, in their serial numbers and in whatever else was measured.
bool tells_apart(const Table& table, std::size_t index, const std::vector<Indices>& repeats) {
    const Column& column = table.columns()[index];
    const std::size_t varying =
        std::ranges::count_if(repeats, [&](const Indices& rows) { return varies_over(column, rows); });
    if (2 * varying <= repeats.size()) return false;
    if (is_identifier(column) || holds_row_numbers(table, index))
        return count_distinct(column, table.rows()) < table.rows();
    return !column.is_numeric() || names_time_or_level(column.name) || holds_dates(column) ||
           counts_rounds(column, repeats);
}

/// The columns that are left out, and default values that may be a year or a depth beside real ones.
Indices suspects_of(const Table& table, const ColumnRoles& roles) {
    Indices suspects;
    for (std::size_t index = 0; index < table.columns().size(); ++index) {
        const Column& column = table.columns()[index];
        if (column.is_empty() || std::ranges::count(roles.place, index) != 0) continue;
        const bool is_value = std::ranges::count(roles.values, index) != 0;
        if (!is_value || (!roles.are_values_chosen && roles.values.size() > 1 &&
                          (names_time_or_level(column.name) || column.has_only_whole_numbers()))) {
            suspects.push_back(index);
        }
    }
    return suspects;
}

}  // namespace

void check_repeated_places(const Table& table, const ColumnRoles& roles) {
    const Indices suspects = suspects_of(table, roles);
    if (suspects.empty()) return;
    const std::vector<Indices> repeats = repeats_of(table, roles.place);
    for (const std::size_t index : suspects) {
        const auto mixes_values = [&](const Indices& rows) {
            return std::ranges::any_of(roles.values, [&](std::size_t value) {
                return value != index && has_two_numbers_in(table.columns()[value], rows);
            });
        };
        if (!tells_apart(table, index, repeats) || std::ranges::none_of(repeats, mixes_values)) continue;
        const Column& column = table.columns()[index];
        const Indices& rows =
            *std::ranges::find_if(repeats, [&](const Indices& some) { return varies_over(column, some); });
        const std::string name = column.name.empty() ? std::to_string(index + 1) : column.name;
        throw Error(
            fmt::format("most places repeat, as on {} and {}, and {} tells the repeats apart; choose some "
                        "with --where {}{}, or average them all with --where {}",
                        table.places().of(rows[0]), table.places().of(rows[1]), table.label(index),
                        base::shell_word(name + '=' + column.text(rows[0])),
                        names_third_axis(name) ? ", make it a third coordinate with --coords" : "",
                        base::shell_word(name + "=*")));
    }
}

}  // namespace clarion::io
