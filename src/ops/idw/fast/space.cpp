#include "ops/idw/fast/space.hpp"

#include <limits>
#include <numbers>
#include <numeric>

namespace clarion::detail::shepard::fast {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

double sine_of_half(double degrees) {
    return std::sin(degrees * (radians_per_degree / 2));
}

/// An origin that subtracts exactly from any coordinate in this range: 500 for 500 to 900, and 0 for 100 to
/// 900 (Sterbenz's lemma).
double exact_origin(double low, double high) {
    const bool within_twice = (low > 0 && high <= 2 * low) || (high < 0 && low >= 2 * high);
    return within_twice ? low : 0;
}

}  // namespace

Space::Space(const Job& job, bool floats) : dimensions_(job.samples.dimensions), sphere_(job.options.lonlat) {
    if (!sphere_) scale_ = std::ldexp(1.0, -std::ilogb(job.longest_distance) - 1);
    smoothing_ = sphere_ ? job.options.smoothing / metres_per_degree : job.options.smoothing * scale_;

    const Box all = job.bounds();
    for (std::size_t axis = 0; axis < dimensions_; ++axis) {
        origin_[axis] = floats ? std::midpoint(job.sample_bounds.low[axis], job.sample_bounds.high[axis])
                               : exact_origin(all.low[axis], all.high[axis]);
    }
    // Squares of shorter distances come too near underflow. Doubles have no other limit: they are exact.
    resolution_ = 1e-100;
    if (floats) {
        constexpr double rounding = std::numeric_limits<float>::epsilon() / 2;
        // A target may be given some turns of the globe away from a sample beside it.
        const double extent = (sphere_ ? 2 * all.diagonal() : job.sample_bounds.diagonal()) * scale_;
        const double allowed = error_bound(job.options.precision) / 2 / std::max(job.options.power, 1.0);
        resolution_ = std::max(rounding * rounding * extent / allowed, 1e-12);
    }
}

std::array<double, 2> Space::sine_and_cosine(double y, double offset) const {
    const double latitude = origin_[1] + y;
    const double to_pole = latitude < 0 ? (90 + latitude) + offset : (90 - latitude) - offset;
    return {std::sin((latitude + offset) * radians_per_degree),
            std::sin(std::max(to_pole, 0.0) * radians_per_degree)};
}

Region Space::region(const Box& box) const {
    Region region{box, {}, 0, 1, 1};
    for (std::size_t axis = 0; axis < dimensions_; ++axis) {
        const double centre = region.centre(axis);
        region.half_sides[axis] = std::max(box.high[axis] - centre, centre - box.low[axis]);
    }
    if (sphere_) {
        const auto [south_sine, south_cosine] = sine_and_cosine(box.low[1]);
        const auto [north_sine, north_cosine] = sine_and_cosine(box.high[1]);
        region.least_cosine = std::min(south_cosine, north_cosine);
        region.greatest_cosine = south_sine * north_sine <= 0 ? 1 : std::max(south_cosine, north_cosine);
    }
    const auto [x, y, z] = region.half_sides;
    region.radius = std::sqrt(x * region.greatest_cosine * x * region.greatest_cosine + y * y + z * z);
    return region;
}

double Space::gap_on_sphere(const Region& a, const Region& b, bool to_antipode) const {
    // Each difference and the turn are exact where the gap is small, so a gap that is not there never shows.
    const double middle = (a.centre(0) - b.centre(0) + (to_antipode ? 180 : 0)) / 360;
    const double turn = 360 * std::nearbyint(middle) - (to_antipode ? 180 : 0);
    const double east =
        std::max({(a.box.low[0] - b.box.high[0]) - turn, (b.box.low[0] - a.box.high[0]) + turn, 0.0});
    const double south = to_antipode ? -2 * origin_[1] - b.box.high[1] : b.box.low[1];
    const double north = to_antipode ? -2 * origin_[1] - b.box.low[1] : b.box.high[1];
    const double up = sine_of_half(std::max({a.box.low[1] - north, south - a.box.high[1], 0.0}));
    const double across = sine_of_half(east);
    const double haversine = up * up + a.least_cosine * b.least_cosine * across * across;
    return std::asin(std::sqrt(std::min(haversine, 1.0))) / (radians_per_degree / 2);
}

// A great circle's length has a crease at the antipode as well. Along a parallel the haversine is
// A + B sin^2(longitude / 2), whose zeros lie where that sine is imaginary.
Point Space::clearance_on_sphere(const Region& a, const Region& b, double smoothed_gap) const {
    const double spanned = smoothed_gap + 2 * (a.radius + b.radius);
    const double along_meridian =
        spanned + smoothed_gap <= 180 ? smoothed_gap : std::min(smoothed_gap, gap_on_sphere(a, b, true));
    const double cosine = std::max(std::sqrt(a.greatest_cosine * b.greatest_cosine), 1e-100);
    return {std::asinh(sine_of_half(along_meridian) / cosine) / (radians_per_degree / 2), along_meridian, 1};
}

}  // namespace clarion::detail::shepard::fast
