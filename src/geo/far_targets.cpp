#include "geo/far_targets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace clarion::geo {

namespace {

double whole_turns_in(double degrees) {
    return 360 * std::round(degrees / 360);
}

}  // namespace

bool is_far_from(const Samples& samples, const Targets& targets, bool lonlat) {
    const std::size_t dimensions = samples.dimensions;
    const std::span<const double> first = samples.coordinates.first(dimensions);
    const double parallel = std::cos(first[1] * std::numbers::pi / 180);
    const auto from_first = [&](std::span<const double> place) {
        const double east = place[0] - first[0];
        return std::hypot(lonlat ? (east - whole_turns_in(east)) * parallel : east, place[1] - first[1],
                          dimensions == 3 ? place[2] - first[2] : 0.0);
    };
    double reach = 0;
    for (std::size_t i = 0; i < samples.coordinates.size(); i += dimensions) {
        reach = std::max(reach, from_first(samples.coordinates.subspan(i)));
    }
    // The samples are at most two reaches apart, and one from the first.
    const double far = (10 * 2 + 1) * reach;
    for (std::size_t i = 0; i < targets.coordinates.size(); i += dimensions) {
        if (from_first(targets.coordinates.subspan(i)) <= far) return false;
    }
    return reach > 0 && !targets.coordinates.empty();
}

bool is_far_from(const Samples& samples, const Grid& grid, bool lonlat) {
    double x = samples.coordinates[0];
    if (lonlat) x -= whole_turns_in(x - (grid.x_min + grid.x_max) / 2);
    const std::array nearest{std::clamp(x, grid.x_min, grid.x_max),
                             std::clamp(samples.coordinates[1], grid.y_min, grid.y_max)};
    return is_far_from(samples, Targets{nearest}, lonlat);
}

void warn_of_far_targets(const Inputs& inputs, const std::optional<Grid>& given_extent,
                         const io::Notify& notify) {
    const std::optional<Grid> extent = inputs.like && !inputs.moves_cells ? inputs.like->grid : given_extent;
    const bool is_far = inputs.targets ? is_far_from(inputs.samples(), inputs.places(), inputs.lonlat)
                                       : extent && is_far_from(inputs.samples(), *extent, inputs.lonlat);
    if (!is_far) return;
    notify(
        fmt::format("warning: {}: every target is over 10 times as far from the samples as these are from "
                    "one another; are the targets in another system, or x and y swapped?",
                    inputs.targets ? inputs.targets->file
                    : inputs.like  ? "--like"
                                   : "--extent"));
}

}  // namespace clarion::geo
