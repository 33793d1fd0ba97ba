#include <clarion/idw.hpp>

#include "ops/idw/arguments.hpp"
#include "ops/idw/search/neighbourhood.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clarion::reference {
namespace {

using namespace detail::shepard;

/// Keeps the nearest, and every sample that the target lies on.
void keep_nearest(std::vector<Neighbour>& neighbours, const IdwOptions& options) {
    if (options.neighbors == 0) return;
    const auto hits = options.smoothing == 0 ? std::ranges::count(neighbours, 0, &Neighbour::key) : 0;
    const auto count = std::max(static_cast<std::size_t>(hits), options.neighbors);
    if (count >= neighbours.size()) return;
    std::nth_element(neighbours.begin(), neighbours.begin() + static_cast<std::ptrdiff_t>(count),
                     neighbours.end());
    neighbours.resize(count);
}

void append_means(const Samples& samples, std::span<const Point> sites, const Measure& measure,
                  const Point& target, bool leave_one_out, const IdwOptions& options,
                  std::vector<double>& results) {
    std::vector<Neighbour> inside;
    for (std::size_t row = 0; row < sites.size(); ++row) {
        const Wide key = measure.key(target, sites[row]);
        if (!(leave_one_out && sites[row] == target) && key <= measure.radius_key())
            inside.push_back({key, row});
    }
    for (std::size_t column = 0; column < samples.columns; ++column) {
        std::vector<Neighbour> neighbours = inside;
        std::erase_if(neighbours, [&](const Neighbour& neighbour) {
            return std::isnan(samples.values[neighbour.row * samples.columns + column]);
        });
        keep_nearest(neighbours, options);
        for (Neighbour& neighbour : neighbours) {
            neighbour.squared_distance = measure.squared_distance(target, sites[neighbour.row]);
            neighbour.value = samples.values[neighbour.row * samples.columns + column];
        }
        const bool enough = !neighbours.empty() && neighbours.size() >= options.min_points;
        results.push_back(enough ? weighted_mean(neighbours, options)
                                 : std::numeric_limits<double>::quiet_NaN());
    }
}

std::vector<double> means_at(std::string_view call, const Samples& samples, const Targets& targets,
                             const IdwOptions& options, bool leave_one_out) {
    const std::size_t count = checked_call(call, samples, targets, options).size();
    const Measure measure(options);
    std::vector<Point> sites(samples.coordinates.size() / samples.dimensions);
    for (std::size_t row = 0; row < sites.size(); ++row) {
        sites[row] = measure.site(point_at(samples.coordinates, samples.dimensions, row));
    }
    std::vector<double> results;
    for (std::size_t index = 0; index < count; ++index) {
        append_means(samples, sites, measure,
                     measure.site(point_at(targets.coordinates, samples.dimensions, index)), leave_one_out,
                     options, results);
    }
    return results;
}

}  // namespace

std::vector<double> idw(const Samples& samples, const Targets& targets, const IdwOptions& options) {
    return means_at("reference::idw", samples, targets, options, false);
}

std::vector<double> idw_leave_one_out(const Samples& samples, const IdwOptions& options) {
    return means_at("reference::idw_leave_one_out", samples, {samples.coordinates}, options, true);
}

}  // namespace clarion::reference
