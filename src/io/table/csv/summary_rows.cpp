#include "io/table/csv/summary_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "io/table/column_lookup.hpp"
#include "io/table/text.hpp"

namespace clarion::io {

namespace {

/// `other` is not worked out, but may stand among the rows that are.
enum class Statistic { sum, mean, least, greatest, median, other };

std::optional<Statistic> statistic_named(std::string_view label) {
    using enum Statistic;
    static const std::map<std::string_view, Statistic> words{
        {"total", sum},        {"totals", sum},    {"grandtotal", sum}, {"sum", sum},       {"summe", sum},
        {"gesamt", sum},       {"somme", sum},     {"mean", mean},      {"average", mean},  {"avg", mean},
        {"mittelwert", mean},  {"moyenne", mean},  {"min", least},      {"minimum", least}, {"max", greatest},
        {"maximum", greatest}, {"median", median}, {"count", other},    {"sd", other},      {"std", other},
        {"stdev", other},      {"stddev", other}};
    const auto word = words.find(name_key(label.substr(0, label.find(':'))));
    return word == words.end() ? std::nullopt : std::optional(word->second);
}

double work_out(Statistic statistic, std::span<const double> sorted) {
    const double sum = std::accumulate(sorted.begin(), sorted.end(), 0.0);
    switch (statistic) {
        case Statistic::sum: return sum;
        case Statistic::mean: return sum / static_cast<double>(sorted.size());
        case Statistic::least: return sorted.front();
        case Statistic::greatest: return sorted.back();
        case Statistic::median:
            return std::midpoint(sorted[(sorted.size() - 1) / 2], sorted[sorted.size() / 2]);
        case Statistic::other: break;
    }
    return NAN;
}

/// What the last digit of a number's text is worth: 0.01 for "2.50", 100 for "1.2e3", 1 for "1,234" as 1234.
double last_digit_of(std::string_view text, double number) {
    const std::size_t end = std::min(text.find_first_of("eE"), text.size());
    const std::size_t mark = text.find_last_of(".,");
    const std::string_view decimals = mark < end ? text.substr(mark + 1, end - mark - 1) : "";
    if (end == text.size() && number == std::round(number) &&
        decimals.find_first_not_of('0') != std::string_view::npos)
        return 1;
    const double exponent = end < text.size() ? Cell(text.substr(end + 1)).value(DecimalMark::point) : 0;
    return std::pow(10, exponent - static_cast<double>(decimals.size()));
}

}  // namespace

void SummaryRows::add(const Table& table, std::span<const std::string_view> cells) {
    constexpr std::size_t most = 12;
    std::size_t label = 0;
    while (label < cells.size() && (table.columns()[label].texts == 0 || cells[label].empty())) ++label;
    if (label == cells.size() || !statistic_named(cells[label])) return rows_.clear();
    if (rows_.size() == most) rows_.pop_front();
    rows_.push_back({table.places().numbers.back(), std::string(cells[label]), {cells.begin(), cells.end()}});
}

std::vector<BadRow> SummaryRows::find(const Table& table, std::span<const std::size_t> used,
                                      DecimalMark mark) const {
    const std::vector<std::int64_t>& lines = table.places().numbers;
    std::vector<BadRow> labelled;
    bool any_agrees = false;
    for (const Row& row : rows_) {
        const auto index = static_cast<std::size_t>(std::ranges::find(lines, row.line) - lines.begin());
        if (index == lines.size()) continue;
        labelled.push_back(
            {index, fmt::format("the row {} sums up those above it; delete it{}", excerpt(row.label),
                                rows_.size() > 1 ? " and the others like it" : "")});
        const Statistic statistic = statistic_named(row.label).value_or(Statistic::other);
        bool agrees = false;
        for (const std::size_t column : used) {
            std::vector<double> above = table.numbers({&column, 1}, mark);
            const double stated = above[index];
            above.resize(labelled.front().row);
            std::erase_if(above, [](double number) { return std::isnan(number); });
            std::ranges::sort(above);
            // Any sample repeats a constant column's mean.
            if (std::isnan(stated) || above.empty() || above.front() == above.back()) continue;
            const double slack = last_digit_of(row.cells[column], stated) / 2 + 1e-9 * std::abs(stated);
            agrees = std::abs(work_out(statistic, above) - stated) <= slack;
            if (!agrees) break;
        }
        any_agrees |= agrees;
    }
    if (!any_agrees) labelled.clear();
    return labelled;
}

}  // namespace clarion::io
