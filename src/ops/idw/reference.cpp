#include <clarion/idw.hpp>

#include "ops/idw/arguments.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clarion::reference {
namespace {

using Wide = long double;

Wide squared_distance(std::span<const double> a, std::span<const double> b, Wide smoothing) {
    Wide sum = smoothing * smoothing;
    for (std::size_t axis = 0; axis < a.size(); ++axis) {
        const Wide difference = Wide{a[axis]} - b[axis];
        sum += difference * difference;
    }
    return sum;
}

/// As a share of the nearest sample's weight.
Wide weight_at(Wide squared, Wide nearest, Wide power) {
    if (nearest == 0) return squared == 0 ? 1 : 0;
    if (power == 2) return nearest / squared;
    return std::exp(power / 2 * std::log(nearest / squared));
}

double weighted_mean(const Samples& samples, std::size_t column, std::span<const Wide> squared, Wide power) {
    const auto value = [&](std::size_t row) { return samples.values[row * samples.columns + column]; };
    Wide nearest = std::numeric_limits<Wide>::infinity();
    Wide base = std::numeric_limits<Wide>::quiet_NaN();
    for (std::size_t row = 0; row < squared.size(); ++row) {
        if (!std::isnan(value(row)) && squared[row] < nearest) {
            nearest = squared[row];
            base = value(row);
        }
    }
    Wide weights = 0;
    Wide sum = 0;
    for (std::size_t row = 0; row < squared.size(); ++row) {
        if (std::isnan(value(row))) continue;
        const Wide weight = weight_at(squared[row], nearest, power);
        weights += weight;
        sum += weight * (value(row) - base);
    }
    return static_cast<double>(weights == 0 ? base : base + sum / weights);
}

}  // namespace

std::vector<double> idw(const Samples& samples, const Targets& targets, const IdwOptions& options) {
    detail::shepard::check_samples("reference::idw", samples);
    detail::shepard::checked_places("reference::idw", targets, samples);
    detail::shepard::check_options("reference::idw", options);

    const std::size_t dimensions = samples.dimensions;
    std::vector<Wide> squared(samples.coordinates.size() / dimensions);
    std::vector<double> results;
    for (std::size_t first = 0; first < targets.coordinates.size(); first += dimensions) {
        for (std::size_t row = 0; row < squared.size(); ++row) {
            squared[row] = squared_distance(targets.coordinates.subspan(first, dimensions),
                                            samples.coordinates.subspan(row * dimensions, dimensions),
                                            options.smoothing);
        }
        for (std::size_t column = 0; column < samples.columns; ++column) {
            results.push_back(weighted_mean(samples, column, squared, options.power));
        }
    }
    return results;
}

}  // namespace clarion::reference
