#include <clarion/idw.hpp>

#include "ops/idw/arguments.hpp"
#include "ops/idw/passes.hpp"
#include "ops/idw/tiles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace clarion {
namespace detail::shepard {
namespace {

/// The last resort, for targets that no number type of the device can settle.
void run_on_host(const Job& job, std::span<const std::size_t> targets, std::span<double> results) {
    const std::size_t dimensions = job.samples.dimensions;
    const std::size_t columns = job.columns.size();
    std::vector<double> coordinates;
    std::vector<double> values;
    for (std::size_t index = 0; index < job.rows.size(); ++index) {
        std::copy_n(job.place(index).begin(), dimensions, std::back_inserter(coordinates));
        for (std::size_t column = 0; column < columns; ++column) values.push_back(job.value(index, column));
    }
    std::vector<double> places;
    for (const std::size_t target : targets) {
        std::copy_n(job.targets[target].begin(), dimensions, std::back_inserter(places));
    }
    const auto means = reference::idw({coordinates, values, dimensions, columns}, {places}, job.options);
    auto mean = means.begin();
    for (const std::size_t target : targets) {
        for (std::size_t column = 0; column < columns; ++column)
            results[job.result_index(target, column)] = *mean++;
    }
}

void run_passes(const Context& context, const Device& device, const Job& job, Results& results) {
    TargetList unsettled;
    if (const auto plan = plan_tiled_pass(device, job)) {
        unsettled = run_tiled_pass(context, job, *plan, results);
    } else {
        unsettled.resize(job.targets.size());
        std::iota(unsettled.begin(), unsettled.end(), std::size_t{0});
    }
    if (unsettled.empty()) return;
    if (const auto plan = plan_careful_pass(device, job)) {
        unsettled = run_careful_pass(context, job, *plan, unsettled, results.all());
    }
    if (!unsettled.empty()) run_on_host(job, unsettled, results.all());
}

}  // namespace

std::vector<double> interpolate(const Context& context, const Device& device, const Samples& samples,
                                const Places& targets, const IdwOptions& options) {
    if (options.precision == Precision::float64) check_doubles("idw", device);
    const std::size_t most_columns = columns_per_job(device, samples);
    if (targets.size() == 0) return {};

    Results results(targets.size(), samples.columns);
    for (ColumnSet& set : column_sets(samples)) {
        sort_into_tiles(samples, set.rows);
        Box bounds = targets.bounds();
        for (const std::size_t row : set.rows)
            bounds.add(point_at(samples.coordinates, samples.dimensions, row));
        const double longest_distance = std::hypot(bounds.diagonal(), options.smoothing);
        for (std::size_t first = 0; first < set.columns.size(); first += most_columns) {
            const auto columns =
                std::span(set.columns).subspan(first, std::min(most_columns, set.columns.size() - first));
            run_passes(context, device, {samples, set.rows, columns, targets, options, longest_distance},
                       results);
        }
    }
    return std::move(results).take();
}

}  // namespace detail::shepard

namespace shepard = detail::shepard;

std::vector<double> idw(const Context& context, const Samples& samples, const Targets& targets,
                        const IdwOptions& options) {
    shepard::check_options("idw", options);
    shepard::check_samples("idw", samples);
    return shepard::interpolate(context, context.device(), samples,
                                shepard::checked_places("idw", targets, samples), options);
}

std::vector<double> idw(const Context& context, const Samples& samples, const Grid& grid,
                        const IdwOptions& options) {
    shepard::check_options("idw", options);
    shepard::check_samples("idw", samples);
    return shepard::interpolate(context, context.device(), samples,
                                shepard::checked_places("idw", grid, samples), options);
}

Tolerance idw_tolerance(const Samples& samples, std::size_t column, Precision precision) {
    shepard::check_layout("idw_tolerance", samples);
    if (column >= samples.columns) {
        throw ArgumentError(
            fmt::format("idw_tolerance(): there is no column {}; the samples have columns 0 to {}", column,
                        samples.columns - 1));
    }
    const shepard::ValueRange range(samples, column);
    if (range.empty()) return {.nan_matches_nan = true};
    const double largest = std::max(std::abs(range.low), std::abs(range.high));
    const double last_digit = std::nextafter(largest, std::numeric_limits<double>::infinity()) - largest;
    return {.absolute = shepard::error_bound(precision) * (range.high - range.low) + last_digit};
}

std::vector<double> cell_centres(const Grid& grid) {
    shepard::check_grid("cell_centres", grid);
    const shepard::Places places(grid);
    std::vector<double> centres;
    centres.reserve(2 * places.size());
    for (std::size_t index = 0; index < places.size(); ++index) {
        std::copy_n(places[index].begin(), 2, std::back_inserter(centres));
    }
    return centres;
}

}  // namespace clarion
