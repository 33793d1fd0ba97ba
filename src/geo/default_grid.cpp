#include "geo/default_grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "io/table/cell.hpp"

namespace clarion::geo {

namespace {

/// Without the error that 3 * 0.1 has.
double as_decimal(double number) {
    return io::parse_number(fmt::format("{:.15g}", number + 0.0)).value_or(number);
}

/// The shortest span that holds every longitude, from a west end within +-180.
std::pair<double, double> shortest_arc(std::span<const double> lonlat) {
    std::vector<double> east;
    for (std::size_t i = 0; i < lonlat.size(); i += 2) east.push_back(std::remainder(lonlat[i], 360));
    std::ranges::sort(east);
    std::pair arc{east.front(), east.back()};
    for (std::size_t i = 1; i < east.size(); ++i) {
        if (east[i - 1] + 360 - east[i] < arc.second - arc.first) arc = {east[i], east[i - 1] + 360};
    }
    return arc;
}

void widen_to(double& low, double& high, double least) {
    const double lack = std::max(0.0, least - (high - low));
    low -= lack / 2;
    high += lack / 2;
}

Grid with_margin(Grid box, bool lonlat) {
    double longer = std::max(box.x_max - box.x_min, box.y_max - box.y_min);
    if (longer == 0) longer = lonlat ? 1 : 100;
    longer = std::max({longer, 1e-9 * magnitude_of(box), 1e-100});
    const bool is_spot = box.x_min == box.x_max && box.y_min == box.y_max;
    // Near a pole, many degrees of longitude are a short way, and earn few degrees of latitude.
    const double latitude = std::clamp(0.0, box.y_min, box.y_max) * std::numbers::pi / 180;
    const double shrink = lonlat && !is_spot ? std::max(0.1, std::cos(latitude)) : 1;
    const double longer_y = std::max(longer * shrink, box.y_max - box.y_min);
    widen_to(box.x_min, box.x_max, is_spot ? longer : longer / 5);
    widen_to(box.y_min, box.y_max, is_spot ? longer : longer_y / 5);
    const double margin_x = longer / 50;
    const double margin_y = longer_y / 50;
    return {box.x_min - margin_x, box.y_min - margin_y, box.x_max + margin_x, box.y_max + margin_y};
}

/// In one hemisphere, and with no gap in longitude of over half a turn, the places surround the pole.
bool rings_pole(std::span<const double> lonlat, const Grid& places) {
    if ((places.y_min <= 0 && places.y_max >= 0) || places.x_max - places.x_min < 180) return false;
    const auto [west, east] = shortest_arc(lonlat);
    return east - west >= 180;
}

/// From the pole to a little past the farthest place.
Grid polar_cap(const Grid& places) {
    const double farthest = std::min(std::abs(places.y_min), std::abs(places.y_max));
    const double rim = farthest - std::min((90 - farthest) / 10 + 0.1, 2.0);
    return places.y_min > 0 ? Grid{-180, rim, 180, 90} : Grid{-180, -90, 180, -rim};
}

void fit_to_globe(Grid& extent, const Grid& places) {
    if (extent.x_max - extent.x_min >= 360) {
        extent.x_min = places.x_min >= 0 && places.x_max <= 360 ? 0 : -180;
        extent.x_max = extent.x_min + 360;
    }
    extent.y_min = std::max(extent.y_min, -90.0);
    extent.y_max = std::min(extent.y_max, 90.0);
}

}  // namespace

double magnitude_of(const Grid& box) {
    return std::max({-box.x_min, box.x_max, -box.y_min, box.y_max});
}

Grid bounding_box(std::span<const double> xy, bool lonlat) {
    Grid box{xy[0], xy[1], xy[0], xy[1]};
    for (std::size_t i = 0; i < xy.size(); i += 2) {
        box = {std::min(box.x_min, xy[i]), std::min(box.y_min, xy[i + 1]), std::max(box.x_max, xy[i]),
               std::max(box.y_max, xy[i + 1])};
    }
    if (lonlat && box.x_max - box.x_min > 180) {
        // A map of most of the world stays centred as its longitudes are.
        const auto [west, east] = shortest_arc(xy);
        if (east - west + 90 <= box.x_max - box.x_min) box = {west, box.y_min, east, box.y_max};
    }
    return box;
}

double round_cell_for(const Grid& box) {
    const double width = box.x_max - box.x_min;
    const double height = box.y_max - box.y_min;
    const double least = std::max(std::sqrt(width) * std::sqrt(height) / 800, std::max(width, height) / 4000);
    const double decade = std::pow(10, std::floor(std::log10(least)));
    for (const double step : {1, 2, 5}) {
        if (step * decade >= least) return as_decimal(step * decade);
    }
    return as_decimal(10 * decade);
}

CellsAndExtent default_grid(std::span<const double> xy, bool lonlat) {
    const Grid places = bounding_box(xy, lonlat);
    Grid box = lonlat && rings_pole(xy, places) ? polar_cap(places) : with_margin(places, lonlat);
    if (lonlat) fit_to_globe(box, places);
    // In degrees it is at most 0.5, so it divides 90 and the edges stay on the globe.
    const double cell = round_cell_for(box);
    const auto below = [cell](double edge) { return as_decimal(std::floor(as_decimal(edge / cell)) * cell); };
    const auto above = [cell](double edge) { return as_decimal(std::ceil(as_decimal(edge / cell)) * cell); };
    return {cell, {below(box.x_min), below(box.y_min), above(box.x_max), above(box.y_max)}};
}

}  // namespace clarion::geo
