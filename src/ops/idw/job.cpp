#include "ops/idw/job.hpp"

#include <clarion/error.hpp>

#include "ops/idw/blocks.hpp"
#include "ops/idw/merged_samples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>

namespace clarion::detail::shepard {
namespace {

/// The kernels count samples in 32 bits.
constexpr std::size_t max_samples = std::size_t{1} << 31;

/// The most that a buffer holds for each sample.
constexpr std::size_t bytes_per_sample(std::size_t columns) {
    return sizeof(double) * std::max<std::size_t>(6, 3 + columns);
}

/// For each sample, whether it has a value in the column; nothing if all have.
std::vector<bool> presence_in(const Samples& samples, std::size_t column) {
    const std::size_t count = samples.values.size() / samples.columns;
    const auto is_missing = [&](std::size_t row) {
        return std::isnan(samples.values[row * samples.columns + column]);
    };
    if (find_in_blocks(count, is_missing) == count) return {};
    std::vector<bool> present(count);
    for (std::size_t row = 0; row < count; ++row) present[row] = !is_missing(row);
    return present;
}

UnfilledArray<std::size_t> rows_with(const std::vector<bool>& present, std::size_t count) {
    UnfilledArray<std::size_t> rows(
        present.empty() ? count : static_cast<std::size_t>(std::ranges::count(present, true)));
    if (present.empty()) {
        in_blocks(count, [&](std::size_t begin, std::size_t end) {
            for (; begin < end; ++begin) rows.all()[begin] = begin;
        });
    }
    for (std::size_t row = 0, next = 0; row < present.size(); ++row) {
        if (present[row]) rows.all()[next++] = row;
    }
    return rows;
}

}  // namespace

std::size_t pair_cost(Precision precision, bool whole, std::size_t columns) {
    return (precision == Precision::float32 ? 1 : 8) * ((whole ? 1 : 4) + columns / 4);
}

ValueRange::ValueRange(const Samples& samples, std::size_t column) {
    using Ends = std::pair<double, double>;
    // NaN compares false, and so changes neither.
    const auto widened = [](Ends ends, Ends other) {
        return Ends{std::min(ends.first, other.first), std::max(ends.second, other.second)};
    };
    const auto of_block = [&](std::size_t row, std::size_t end) {
        Ends ends{Box::far, -Box::far};
        for (; row < end; ++row) {
            const double value = samples.values[row * samples.columns + column];
            ends = widened(ends, {value, value});
        }
        return ends;
    };
    std::tie(low, high) = reduce_blocks(samples.values.size() / samples.columns, of_block, widened);
}

Box ColumnSet::bounds_within(const Samples& samples) const {
    const auto of_block = [&](std::size_t begin, std::size_t end) {
        Box bounds;
        for (; begin < end; ++begin)
            bounds.add(point_at(samples.coordinates, samples.dimensions, rows.all()[begin]));
        return bounds;
    };
    return reduce_blocks(rows.all().size(), of_block, joined);
}

std::vector<ColumnSet> column_sets(const Samples& samples) {
    if (samples.columns == 0) return {};
    std::map<std::vector<bool>, ColumnSet> by_presence;
    for (std::size_t column = 0; column < samples.columns; ++column)
        by_presence[presence_in(samples, column)].columns.push_back(column);
    std::vector<ColumnSet> sets;
    for (auto& [present, set] : by_presence) {
        set.rows = rows_with(present, samples.values.size() / samples.columns);
        sets.push_back(std::move(set));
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
