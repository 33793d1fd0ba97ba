#include "geo/metric.hpp"

#include <algorithm>

namespace clarion::geo {

Metric::Metric(const Inputs& inputs)
    : factors_(inputs.scale),
      earth_per_body_(inputs.lonlat && inputs.crs ? earth_radius / inputs.crs->body_radius : 1),
      samples_(inputs.samples()) {
    if (!scales_axes()) return;
    for (std::size_t axis = 0; axis < samples_.dimensions; ++axis) {
        double low = samples_.coordinates[axis];
        double high = low;
        for (std::size_t i = axis; i < samples_.coordinates.size(); i += samples_.dimensions) {
            low = std::min(low, samples_.coordinates[i]);
            high = std::max(high, samples_.coordinates[i]);
        }
        origin_[axis] = std::clamp(0.0, low, high);
    }
    samples_.coordinates = scaled(Targets{samples_.coordinates}, coordinates_).coordinates;
}

Targets Metric::scaled(const Targets& targets, std::vector<double>& storage) const {
    if (!scales_axes()) return targets;
    storage.resize(targets.coordinates.size());
    for (std::size_t i = 0; i < storage.size(); ++i)
        storage[i] = along(i % samples_.dimensions, targets.coordinates[i]);
    return {storage};
}

Grid Metric::scaled(Grid grid) const {
    return {along(0, grid.x_min), along(1, grid.y_min), along(0, grid.x_max),
            along(1, grid.y_max), grid.width,           grid.height};
}

IdwOptions Metric::scaled(IdwOptions options) const {
    options.radius *= earth_per_body_;
    options.smoothing *= earth_per_body_;
    return options;
}

}  // namespace clarion::geo
