#include "io/plot/sheet.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clarion::io {

namespace {

constexpr double largest_ring = 5;
constexpr double smallest_ring = 2.5;
constexpr double share_under_rings = 0.03;
constexpr std::size_t dot_spacing = 8;

/// Calls `visit` with each place that shows a sample, and gives the number of samples shown.
template <class Visit>
std::size_t for_each_spot(const MapFrame& frame, const Samples& samples, std::size_t column,
                          const Visit& visit) {
    const Grid& grid = frame.grid;
    // A grid of longitudes may go round the globe more than once.
    const int turns = frame.lonlat ? static_cast<int>(2 * max_idw_longitude / 360) + 1 : 1;
    std::size_t shown = 0;
    for (std::size_t index = 0; index < samples.coordinates.size() / 2; ++index) {
        double x = samples.coordinates[2 * index];
        const double y = samples.coordinates[2 * index + 1];
        if (frame.lonlat) x -= 360 * std::floor((x - grid.x_min) / 360);
        const bool inside = x >= grid.x_min && x <= grid.x_max && y >= grid.y_min && y <= grid.y_max;
        if (!inside || std::isnan(samples.values[index * samples.columns + column])) continue;
        ++shown;
        for (int turn = 0; turn < turns && x + 360 * turn <= grid.x_max; ++turn) {
            visit(Spot{frame.across(x + 360 * turn), frame.down(y)});
        }
    }
    return shown;
}

}  // namespace

Marks mark_samples(const MapFrame& frame, const Samples& samples, std::size_t column) {
    Marks marks{.inside = for_each_spot(frame, samples, column, [](Spot) {})};
    for (std::size_t index = column; index < samples.values.size(); index += samples.columns) {
        if (!std::isnan(samples.values[index])) ++marks.total;
    }
    const double area_each = share_under_rings * frame.width * frame.height /
                             static_cast<double>(std::max<std::size_t>(1, marks.inside));
    const double radius = std::min(largest_ring, std::sqrt(area_each / std::numbers::pi));
    if (radius >= smallest_ring) {
        marks.ring_radius = radius;
        for_each_spot(frame, samples, column, [&](Spot spot) { marks.spots.push_back(spot); });
        return marks;
    }

    const std::size_t blocks_across = frame.width / dot_spacing + 1;
    std::vector<bool> taken(blocks_across * (frame.height / dot_spacing + 1));
    for_each_spot(frame, samples, column, [&](Spot spot) {
        const std::size_t block = static_cast<std::size_t>(spot.y) / dot_spacing * blocks_across +
                                  static_cast<std::size_t>(spot.x) / dot_spacing;
        if (taken[block]) {
            marks.thinned = true;
        } else {
            taken[block] = true;
            marks.spots.push_back(spot);
        }
    });
    return marks;
}

}  // namespace clarion::io
