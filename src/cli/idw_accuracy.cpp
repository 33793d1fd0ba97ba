#include "cli/idw_accuracy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "cli/console.hpp"
#include "io/csv.hpp"

namespace clarion::cli {

namespace {

/// Up to `most` of the rows, evenly spread from the first to the last.
std::vector<double> spread_rows(std::span<const double> table, std::size_t width, std::size_t most) {
    const std::size_t rows = table.size() / width;
    if (rows <= most) return {table.begin(), table.end()};
    std::vector<double> chosen;
    for (std::size_t i = 0; i < most; ++i) {
        const auto row = table.subspan(i * (rows - 1) / (most - 1) * width, width);
        chosen.insert(chosen.end(), row.begin(), row.end());
    }
    return chosen;
}

std::vector<double> column_of(std::span<const double> table, std::size_t width, std::size_t column) {
    std::vector<double> values;
    for (std::size_t i = column; i < table.size(); i += width) values.push_back(table[i]);
    return values;
}

double range_of(const Samples& samples, std::size_t column) {
    std::vector<double> values = column_of(samples.values, samples.columns, column);
    std::erase_if(values, [](double value) { return std::isnan(value); });
    return values.empty() ? 0 : std::ranges::max(values) - std::ranges::min(values);
}

}  // namespace

void validate_idw(const Samples& samples, std::span<const std::string> column_names, const Targets& targets,
                  const IdwOptions& options, std::span<const double> result) {
    constexpr std::size_t affordable_terms = 10'000'000;
    constexpr std::size_t fewest_targets = 32;
    const std::size_t most = std::max(fewest_targets, affordable_terms / samples.values.size());
    const std::vector<double> places = spread_rows(targets.coordinates, samples.dimensions, most);
    const std::vector<double> actual = spread_rows(result, samples.columns, most);
    const std::vector<double> expected = reference::idw(samples, Targets{places}, options);

    if (actual.size() < result.size()) {
        tell(fmt::format("validating {} evenly spread targets of {}", most, result.size() / samples.columns));
    }
    for (std::size_t column = 0; column < samples.columns; ++column) {
        Tolerance tolerance = idw_tolerance(samples, column, options.precision);
        tolerance.nan_matches_nan = true;
        const Comparison comparison = compare(column_of(actual, samples.columns, column),
                                              column_of(expected, samples.columns, column), tolerance);
        const std::string finding = io::excerpt(column_names[column]) + ": " + comparison.summary;
        if (!comparison.passed()) throw Error("validation failed for " + finding);
        tell("validated " + finding);
    }
}

Precision storage_for(const Samples& samples, Precision precision, std::span<const double> result) {
    if (precision == Precision::float64) return precision;
    // A tenth of the error bound; the rest is the kernel's.
    constexpr double share_for_rounding = 1e-6;
    for (std::size_t column = 0; column < samples.columns; ++column) {
        const double allowed = share_for_rounding * range_of(samples, column);
        for (std::size_t i = column; i < result.size(); i += samples.columns) {
            if (std::abs(result[i]) > std::numeric_limits<float>::max() ||
                std::abs(result[i] - static_cast<float>(result[i])) > allowed) {
                return Precision::float64;
            }
        }
    }
    return Precision::float32;
}

}  // namespace clarion::cli
