#include <clarion/idw.hpp>

#include "ops/idw/arguments.hpp"
#include "ops/idw/interpolation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace clarion {
namespace shepard = detail::shepard;

namespace {

constexpr std::size_t values_per_band = std::size_t{1} << 23;

template <class Where>
std::vector<double> idw_at(const DeviceGroup& group, const Samples& samples, const Where& where,
                           const IdwOptions& options, const Progress& progress) {
    const shepard::Places places = shepard::checked_call("idw", samples, where, options);
    shepard::check_result_size("idw", places.size(), samples.columns);
    return shepard::Interpolation({group, {}, samples, places, options, progress}).run();
}

}  // namespace

std::vector<double> idw(const DeviceGroup& group, const Samples& samples, const Targets& targets,
                        const IdwOptions& options) {
    return idw_at(group, samples, targets, options, {});
}

std::vector<double> idw(const DeviceGroup& group, const Samples& samples, const Grid& grid,
                        const IdwOptions& options) {
    return idw_at(group, samples, grid, options, {});
}

std::vector<double> idw(const DeviceGroup& group, const Samples& samples, const Targets& targets,
                        const IdwOptions& options, const Progress& progress) {
    return idw_at(group, samples, targets, options, progress);
}

std::vector<double> idw(const DeviceGroup& group, const Samples& samples, const Grid& grid,
                        const IdwOptions& options, const Progress& progress) {
    return idw_at(group, samples, grid, options, progress);
}

void idw_in_rows(const DeviceGroup& group, const Samples& samples, const Grid& grid,
                 const IdwOptions& options, const std::function<void(const GridRows&)>& take,
                 const Progress& progress) {
    const shepard::Places places = shepard::checked_call("idw_in_rows", samples, grid, options);
    shepard::check_result_size("idw_in_rows", grid.width, samples.columns);
    shepard::Interpolation interpolation({group, {}, samples, places, options, progress});
    // A power of two fills the strips or tiles of a file.
    const std::size_t band_height =
        std::bit_floor(std::max<std::size_t>(1, values_per_band / (grid.width * samples.columns)));
    const detail::UnfilledArray<double> band(std::min(band_height, grid.height) * grid.width *
                                             samples.columns);
    for (std::size_t top = 0; top < grid.height; top += band_height) {
        const std::size_t height = std::min(band_height, grid.height - top);
        const std::span values = band.all().first(height * grid.width * samples.columns);
        interpolation.run(top, height, shepard::ResultStore(values));
        take({top, height, values});
    }
}

std::vector<double> idw_leave_one_out(const DeviceGroup& group, const Samples& samples,
                                      const IdwOptions& options, const Progress& progress) {
    const shepard::Places places =
        shepard::checked_call("idw_leave_one_out", samples, Targets{samples.coordinates}, options);
    return shepard::Interpolation({group, {}, samples, places, options, progress, /*leave_one_out=*/true})
        .run();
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
