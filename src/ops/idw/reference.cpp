#include <clarion/idw.hpp>

#include "ops/idw/arguments.hpp"

#include <algorithm>
#include <cmath>
#include <compare>
#include <limits>
#include <numbers>

namespace clarion::reference {
namespace {

using Wide = long double;

constexpr std::size_t no_row = std::numeric_limits<std::size_t>::max();
constexpr Wide radians_per_degree = std::numbers::pi_v<Wide> / 180;

Wide squared_sine_of_half(Wide degrees) {
    const Wide sine = std::sin(degrees / 2 * radians_per_degree);
    return sine * sine;
}

/// Exactly 0 at a pole.
Wide cosine_of_latitude(Wide degrees) {
    return std::sin((90 - std::abs(degrees)) * radians_per_degree);
}

/// From the haversines to `b` and to its antipode, which together keep every digit at any distance.
Wide great_circle(std::span<const double> a, std::span<const double> b) {
    const Wide east = std::abs(std::remainder(Wide{a[0]} - b[0], Wide{360}));
    const Wide cosines = cosine_of_latitude(a[1]) * cosine_of_latitude(b[1]);
    const Wide near = squared_sine_of_half(Wide{a[1]} - b[1]) + cosines * squared_sine_of_half(east);
    const Wide far = squared_sine_of_half(Wide{a[1]} + b[1]) + cosines * squared_sine_of_half(180 - east);
    return 2 * earth_radius * std::atan2(std::sqrt(near), std::sqrt(far));
}

Wide squared_distance(std::span<const double> a, std::span<const double> b, bool lonlat) {
    if (lonlat) {
        const Wide distance = great_circle(a, b);
        return distance * distance;
    }
    Wide sum = 0;
    for (std::size_t axis = 0; axis < a.size(); ++axis) {
        const Wide difference = Wide{a[axis]} - b[axis];
        sum += difference * difference;
    }
    return sum;
}

/// Sorts by distance, and then by row.
struct Neighbour {
    Wide squared;
    std::size_t row;

    auto operator<=>(const Neighbour&) const = default;
};

/// As a share of the nearest sample's weight.
Wide weight_at(Wide squared, Wide nearest, Wide power) {
    if (nearest == 0) return squared == 0 ? 1 : 0;
    if (power == 2) return nearest / squared;
    return std::exp(power / 2 * std::log(nearest / squared));
}

/// Keeps the nearest, and every sample that the target lies on.
void keep_nearest(std::vector<Neighbour>& neighbours, const IdwOptions& options) {
    const auto hits = options.smoothing == 0 ? std::ranges::count(neighbours, 0, &Neighbour::squared) : 0;
    const auto count = std::max(static_cast<std::size_t>(hits), options.neighbors);
    if (options.neighbors == 0 || count >= neighbours.size()) return;
    std::nth_element(neighbours.begin(), neighbours.begin() + static_cast<std::ptrdiff_t>(count),
                     neighbours.end());
    neighbours.resize(count);
}

double weighted_mean(const Samples& samples, std::size_t column, std::span<const Neighbour> neighbours,
                     const IdwOptions& options) {
    if (neighbours.empty() || neighbours.size() < options.min_points) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    const auto value = [&](std::size_t row) { return samples.values[row * samples.columns + column]; };
    const Wide squared_smoothing = Wide{options.smoothing} * options.smoothing;
    const Neighbour nearest = *std::min_element(neighbours.begin(), neighbours.end());
    const Wide base = value(nearest.row);
    Wide weights = 0;
    Wide sum = 0;
    for (const auto& [squared, row] : neighbours) {
        const Wide weight =
            weight_at(squared + squared_smoothing, nearest.squared + squared_smoothing, options.power);
        weights += weight;
        sum += weight * (value(row) - base);
    }
    return static_cast<double>(base + sum / weights);
}

void append_means(const Samples& samples, std::span<const double> target, std::size_t left_out,
                  const IdwOptions& options, std::vector<double>& results) {
    std::vector<Neighbour> inside;
    for (std::size_t row = 0; row < samples.coordinates.size() / target.size(); ++row) {
        const auto place = samples.coordinates.subspan(row * target.size(), target.size());
        const Wide squared = squared_distance(target, place, options.lonlat);
        if (row != left_out && squared <= Wide{options.radius} * options.radius)
            inside.push_back({squared, row});
    }
    for (std::size_t column = 0; column < samples.columns; ++column) {
        std::vector<Neighbour> neighbours = inside;
        std::erase_if(neighbours, [&](const Neighbour& neighbour) {
            return std::isnan(samples.values[neighbour.row * samples.columns + column]);
        });
        keep_nearest(neighbours, options);
        results.push_back(weighted_mean(samples, column, neighbours, options));
    }
}

std::vector<double> means_at(std::string_view call, const Samples& samples, const Targets& targets,
                             const IdwOptions& options, bool leave_one_out) {
    const std::size_t count = detail::shepard::checked_call(call, samples, targets, options).size();
    std::vector<double> results;
    for (std::size_t index = 0; index < count; ++index) {
        append_means(samples, targets.coordinates.subspan(index * samples.dimensions, samples.dimensions),
                     leave_one_out ? index : no_row, options, results);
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
