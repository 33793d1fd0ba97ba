#include "ops/idw/search/measure.hpp"

namespace clarion::detail::shepard {
namespace {

constexpr Wide radians_per_degree = std::numbers::pi_v<Wide> / 180;

/// Keys between this and its reciprocal lose nothing to a double's range.
constexpr double least_plain_key = 0x1p-900;

/// For angles within +-90. Libraries differ in their last digits, and this series does not.
double series_sine(double degrees) {
    constexpr std::array coefficients{1 / 51090942171709440000.0,
                                      -1 / 121645100408832000.0,
                                      1 / 355687428096000.0,
                                      -1 / 1307674368000.0,
                                      1 / 6227020800.0,
                                      -1 / 39916800.0,
                                      1 / 362880.0,
                                      -1 / 5040.0,
                                      1 / 120.0,
                                      -1 / 6.0};
    const double angle = degrees * (std::numbers::pi / 180);
    const double square = angle * angle;
    double sum = 0;
    for (const double coefficient : coefficients) sum = (sum + coefficient) * square;
    return angle + angle * sum;
}

double series_cosine(double degrees) {
    return degrees == 0 ? 1 : series_sine(90 - std::abs(degrees));
}

/// The short way round, with every digit also across the antimeridian.
template <class Real>
Real longitudes_apart(Real a, Real b) {
    const Real apart = std::abs(a - b);
    return apart > 180 ? (180 - std::abs(a)) + (180 - std::abs(b)) : apart;
}

Wide squared_sine_of_half(Wide degrees) {
    const Wide sine = std::sin(degrees / 2 * radians_per_degree);
    return sine * sine;
}

/// Exactly 0 at a pole.
Wide cosine_of_latitude(Wide degrees) {
    return std::sin((90 - std::abs(degrees)) * radians_per_degree);
}

/// From the haversines to `b` and to its antipode, which together keep every digit at any distance.
Wide great_circle(const Point& a, const Point& b) {
    const Wide east = longitudes_apart<Wide>(a[0], b[0]);
    const Wide cosines = cosine_of_latitude(a[1]) * cosine_of_latitude(b[1]);
    const Wide near = squared_sine_of_half(Wide{a[1]} - b[1]) + cosines * squared_sine_of_half(east);
    const Wide far = squared_sine_of_half(Wide{a[1]} + b[1]) + cosines * squared_sine_of_half(180 - east);
    return 2 * earth_radius * std::atan2(std::sqrt(near), std::sqrt(far));
}

Wide haversine_of(Wide metres) {
    const Wide sine = std::sin(metres / (2 * earth_radius));
    return sine * sine;
}

double series_haversine(const Point& a, const Point& b, double degrees_north, double degrees_east) {
    const double north = series_sine(degrees_north / 2);
    const double east = series_sine(degrees_east / 2);
    return north * north + (a[2] * b[2]) * (east * east);
}

/// Within 3 km of the antipode a haversine is too near 1 to tell distances apart.
constexpr double greatest_haversine_key = 1 - 0x1p-24;

/// The key there, from the haversine to the antipode: about 2 or more.
double antipodal_key(double to_antipode) {
    return 0x1p-23 / std::max(to_antipode, 0x1p-120);
}

Wide spherical_key(const Point& a, const Point& b) {
    const double east = longitudes_apart(a[0], b[0]);
    const double key = series_haversine(a, b, a[1] - b[1], east);
    if (key > greatest_haversine_key) return antipodal_key(series_haversine(a, b, a[1] + b[1], 180 - east));
    return key >= least_plain_key ? key : haversine_of(great_circle(a, b));
}

double sum_of_squares(double x, double y, double z) {
    return x * x + y * y + z * z;
}

/// Rounded as by doubles with no limit to their exponent.
Wide flat_key(const Point& a, const Point& b) {
    const double x = a[0] - b[0];
    const double y = a[1] - b[1];
    const double z = a[2] - b[2];
    const double key = sum_of_squares(x, y, z);
    if (key >= least_plain_key && key <= 1 / least_plain_key) return key;
    int octave = 0;
    std::frexp(std::max({std::abs(x), std::abs(y), std::abs(z)}), &octave);
    const auto scaled = [&](double length) { return std::ldexp(length, -octave); };
    return std::ldexp(Wide{sum_of_squares(scaled(x), scaled(y), scaled(z))}, 2 * octave);
}

/// The greatest key whose root, as a double, is at most the radius.
Wide flat_radius_key(double radius) {
    if (radius == 0 || std::isinf(radius)) return radius;
    int octave = 0;
    const double mantissa = std::frexp(radius, &octave);
    double key = mantissa * mantissa;
    while (std::sqrt(std::nextafter(key, 2.0)) <= mantissa) key = std::nextafter(key, 2.0);
    return std::ldexp(Wide{key}, 2 * octave);
}

/// A little more than the radius's haversine, so that rounding puts no sample at that distance outside.
Wide spherical_radius_key(double radius) {
    if (radius >= 180 * metres_per_degree) return std::numeric_limits<Wide>::infinity();
    const Wide key = haversine_of(radius) * (1 + 0x1p-49);
    if (key > greatest_haversine_key) {
        const Wide short_of_antipode = std::numbers::pi_v<Wide> * earth_radius - radius * (1 + 0x1p-50L);
        return antipodal_key(static_cast<double>(haversine_of(std::max<Wide>(short_of_antipode, 0))));
    }
    return key >= least_plain_key ? static_cast<double>(key) : key;
}

}  // namespace

double wrapped_longitude(double degrees) {
    const double wrapped = std::abs(degrees) <= 180 ? degrees : std::remainder(degrees, 360);
    return wrapped == -180 ? 180 : wrapped;
}

Measure::Measure(const IdwOptions& options)
    : on_sphere_(options.lonlat),
      radius_key_(on_sphere_ ? spherical_radius_key(options.radius) : flat_radius_key(options.radius)) {}

Point Measure::site(const Point& place) const {
    // Adding 0 turns -0 into 0.
    if (!on_sphere_) return {place[0] + 0.0, place[1] + 0.0, place[2] + 0.0};
    const double longitude = std::abs(place[1]) == 90 ? 0 : wrapped_longitude(place[0]);
    return {longitude + 0.0, place[1] + 0.0, series_cosine(place[1])};
}

Point Measure::position(const Point& site) const {
    if (!on_sphere_) return site;
    const auto [longitude, latitude, cosine] = site;
    const double folded = std::abs(longitude) > 90 ? std::copysign(180, longitude) - longitude : longitude;
    return {cosine * series_cosine(longitude) / 2, cosine * series_sine(folded) / 2,
            series_sine(latitude) / 2};
}

Wide Measure::key(const Point& a, const Point& b) const {
    return on_sphere_ ? spherical_key(a, b) : flat_key(a, b);
}

Wide Measure::key_bound(Wide squared_distance) const {
    if (!on_sphere_) return squared_distance;
    const Wide squared_half_angle = squared_distance / (4 * earth_radius * earth_radius);
    return squared_half_angle > 1 ? std::numeric_limits<Wide>::infinity() : squared_half_angle;
}

Wide Measure::squared_distance(const Point& a, const Point& b) const {
    if (on_sphere_) {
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

}  // namespace clarion::detail::shepard
