#include "cli/idw/metric.hpp"

#include <algorithm>

#include "ops/idw/places.hpp"

namespace clarion::cli {

Metric::Metric(const IdwInputs& inputs)
    : factors_(inputs.scale),
      earth_per_body_(inputs.lonlat && inputs.crs ? earth_radius / inputs.crs->body_radius : 1),
      samples_(inputs.samples()) {
    if (!scales_axes()) return;
    detail::shepard::Box box;
    for (std::size_t i = 0; i < inputs.known.coordinates.rows(); ++i)
        box.add(detail::shepard::point_at(samples_.coordinates, samples_.dimensions, i));
    for (std::size_t axis = 0; axis < origin_.size(); ++axis)
        origin_[axis] = std::clamp(0.0, box.low[axis], box.high[axis]);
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

}  // namespace clarion::cli
