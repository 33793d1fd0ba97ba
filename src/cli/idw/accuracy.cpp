#include "cli/idw/accuracy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "cli/common/console.hpp"
#include "io/table/text.hpp"

namespace clarion::cli {

namespace {

std::vector<double> column_of(std::span<const double> table, std::size_t width, std::size_t column) {
    std::vector<double> values;
    for (std::size_t i = column; i < table.size(); i += width) values.push_back(table[i]);
    return values;
}

bool is_same_place(std::span<const double> a, std::span<const double> b, bool lonlat) {
    if (!lonlat) return std::ranges::equal(a, b);
    const double apart = std::abs(std::remainder(a[0], 360) - std::remainder(b[0], 360));
    return a[1] == b[1] && (apart == 0 || apart == 360 || std::abs(a[1]) == 90);
}

std::size_t affordable_targets(const Samples& samples) {
    constexpr std::size_t affordable_terms = 10'000'000;
    return std::clamp<std::size_t>(affordable_terms / samples.values.size(), 32, 1'000'000);
}

/// Results lie between the least and the greatest value, so none is rounded by more than those can be.
bool fits_float(std::vector<double> values) {
    std::erase_if(values, [](double value) { return std::isnan(value); });
    if (values.empty()) return true;
    const auto [low, high] = std::ranges::minmax(values);
    const double largest = std::max(-low, high);
    if (largest >= std::numeric_limits<float>::max()) return false;
    if (low == high) return static_cast<float>(low) == low;
    const auto rounded = static_cast<float>(largest);
    const double step = std::nextafter(rounded, std::numeric_limits<float>::max()) - rounded;
    // A tenth of the error bound; the rest is the kernel's.
    return step / 2 <= 1e-6 * (high - low);
}

}  // namespace

IdwValidation::IdwValidation(const Samples& samples, std::span<const std::string> column_names,
                             const IdwOptions& options, std::size_t targets)
    : samples_(samples),
      column_names_(column_names),
      options_(options),
      targets_(targets),
      picks_(std::min(targets, affordable_targets(samples))) {}

std::size_t IdwValidation::target_of(std::size_t pick) const {
    return picks_ == targets_ ? pick : pick * (targets_ - 1) / (picks_ - 1);
}

void IdwValidation::add(std::span<const double> results) {
    const std::size_t columns = samples_.columns;
    const std::size_t first = std::exchange(seen_, seen_ + results.size() / columns);
    for (std::size_t pick = actual_.size() / columns; pick < picks_ && target_of(pick) < seen_; ++pick) {
        std::ranges::copy(results.subspan((target_of(pick) - first) * columns, columns),
                          std::back_inserter(actual_));
    }
}

void IdwValidation::finish(const Targets& targets) const {
    std::vector<double> places;
    for (std::size_t pick = 0; pick < picks_; ++pick) {
        std::ranges::copy(
            targets.coordinates.subspan(target_of(pick) * samples_.dimensions, samples_.dimensions),
            std::back_inserter(places));
    }
    compare_with(reference::idw(samples_, Targets{places}, options_));
}

void IdwValidation::finish(const Grid& grid) const {
    std::vector<double> places;
    for (std::size_t pick = 0; pick < picks_; ++pick) {
        std::ranges::copy(cell_centre(grid, target_of(pick) % grid.width, target_of(pick) / grid.width),
                          std::back_inserter(places));
    }
    compare_with(reference::idw(samples_, Targets{places}, options_));
}

void IdwValidation::finish_leave_one_out() const {
    // A sample without values counts for nothing.
    std::vector<double> values(samples_.values.size());
    Samples others = samples_;
    others.values = values;
    const auto place_of = [this](std::size_t row) {
        return samples_.coordinates.subspan(row * samples_.dimensions, samples_.dimensions);
    };
    std::vector<double> expected;
    for (std::size_t pick = 0; pick < picks_; ++pick) {
        const std::span<const double> place = place_of(target_of(pick));
        for (std::size_t i = 0; i < values.size(); ++i) {
            const bool is_left_out = is_same_place(place_of(i / samples_.columns), place, options_.lonlat);
            values[i] = is_left_out ? std::numeric_limits<double>::quiet_NaN() : samples_.values[i];
        }
        std::ranges::copy(reference::idw(others, Targets{place}, options_), std::back_inserter(expected));
    }
    compare_with(expected);
}

void IdwValidation::compare_with(std::span<const double> expected) const {
    if (picks_ < targets_) tell(fmt::format("validating {} evenly spread targets of {}", picks_, targets_));
    for (std::size_t column = 0; column < samples_.columns; ++column) {
        Tolerance tolerance = idw_tolerance(samples_, column, options_.precision);
        tolerance.nan_matches_nan = true;
        const Comparison comparison = compare(column_of(actual_, samples_.columns, column),
                                              column_of(expected, samples_.columns, column), tolerance);
        const std::string finding = io::excerpt(column_names_[column]) + ": " + comparison.summary;
        if (!comparison.passed()) throw Error("validation failed for " + finding);
        tell("validated " + finding);
    }
}

Precision storage_for(const Samples& samples, Precision precision) {
    for (std::size_t column = 0; column < samples.columns; ++column) {
        if (!fits_float(column_of(samples.values, samples.columns, column))) return Precision::float64;
    }
    return precision;
}

}  // namespace clarion::cli
