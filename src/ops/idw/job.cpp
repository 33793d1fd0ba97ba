#include "ops/idw/job.hpp"

#include <clarion/error.hpp>

#include "ops/idw/merged_samples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace clarion::detail::shepard {
namespace {

/// The kernels count samples in 32 bits.
constexpr std::size_t max_samples = std::size_t{1} << 31;

/// The most that a buffer holds for each sample.
constexpr std::size_t bytes_per_sample(std::size_t columns) {
    return sizeof(double) * std::max<std::size_t>(6, 3 + columns);
}

}  // namespace

std::size_t pair_cost(Precision precision, bool whole, std::size_t columns) {
    return (precision == Precision::float32 ? 1 : 8) * ((whole ? 1 : 4) + columns / 4);
}

ValueRange::ValueRange(const Samples& samples, std::size_t column)
    : low(std::numeric_limits<double>::infinity()), high(-low) {
    for (std::size_t index = column; index < samples.values.size(); index += samples.columns) {
        // NaN compares false, and so changes neither.
        low = std::min(low, samples.values[index]);
        high = std::max(high, samples.values[index]);
    }
}

Box ColumnSet::bounds_within(const Samples& samples) const {
    Box bounds;
    for (const std::size_t row : rows) bounds.add(point_at(samples.coordinates, samples.dimensions, row));
    return bounds;
}

std::vector<ColumnSet> column_sets(const Samples& samples) {
    const std::size_t count = samples.values.size() / samples.columns;
    std::map<std::vector<bool>, ColumnSet> by_presence;
    for (std::size_t column = 0; column < samples.columns; ++column) {
        std::vector<bool> present(count);
        for (std::size_t row = 0; row < count; ++row) {
            present[row] = !std::isnan(samples.values[row * samples.columns + column]);
        }
        by_presence[present].columns.push_back(column);
    }
    std::vector<ColumnSet> sets;
    for (auto& [present, set] : by_presence) {
        for (std::size_t row = 0; row < count; ++row) {
            if (present[row]) set.rows.push_back(row);
        }
        if (!set.rows.empty()) sets.push_back(std::move(set));
    }
    return sets;
}

bool Job::takes_all_samples() const {
    if ((options.neighbors != 0 && options.neighbors < rows.size()) || !std::isinf(options.radius))
        return false;
    const std::size_t left_out = leave_one_out ? MergedSamples::of(*this).most_at_one_place() : 0;
    return rows.size() - left_out >= std::max<std::size_t>(1, options.min_points);
}

std::vector<ValueScale> Job::value_scales() const {
    std::vector<ValueScale> scales;
    scales.reserve(columns.size());
    for (const std::size_t column : columns) scales.emplace_back(ValueRange(samples, column));
    return scales;
}

std::size_t columns_per_job(const Device& device, const Samples& samples) {
    const std::size_t count = samples.values.size() / samples.columns;
    const auto capacity = [&](std::size_t columns) {
        return std::min<std::uint64_t>(max_samples, device.max_allocation / bytes_per_sample(columns));
    };
    for (std::size_t columns = max_job_columns; columns != 0; columns /= 2) {
        if (count <= capacity(columns)) return columns;
    }
    throw ArgumentError(
        fmt::format("idw(): there are {} samples, but {} holds at most {}; thin them, or use another device",
                    count, device.label(), capacity(1)));
}

}  // namespace clarion::detail::shepard
