#include "ops/idw/search/neighbourhood.hpp"

namespace clarion::detail::shepard {
namespace {

/// As a share of the nearest sample's weight.
Wide weight_at(Wide squared, Wide nearest, Wide power) {
    if (nearest == 0) return squared == 0 ? 1 : 0;
    if (power == 2) return nearest / squared;
    return std::exp(power / 2 * std::log(nearest / squared));
}

}  // namespace

double weighted_mean(std::span<const Neighbour> neighbours, const IdwOptions& options) {
    const Wide squared_smoothing = Wide{options.smoothing} * options.smoothing;
    const Neighbour nearest = std::ranges::min(neighbours, {}, &Neighbour::squared_distance);
    const Wide base = nearest.value;
    Wide weights = 0;
    Wide sum = 0;
    for (const Neighbour& neighbour : neighbours) {
        const Wide weight = static_cast<Wide>(neighbour.multiplicity) *
                            weight_at(neighbour.squared_distance + squared_smoothing,
                                      nearest.squared_distance + squared_smoothing, options.power);
        weights += weight;
        sum += weight * (neighbour.value - base);
    }
    return static_cast<double>(base + sum / weights);
}

}  // namespace clarion::detail::shepard
