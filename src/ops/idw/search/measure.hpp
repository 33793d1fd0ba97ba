#pragma once

#include "ops/idw/places.hpp"

namespace clarion::detail::shepard {

using Wide = long double;

/// Distances in the plane, in space or on the sphere.
///
/// Which samples count is decided on keys, which grow with distance and are rounded as doubles, operation by
/// operation as in idw_measure.cl, so that the host and every device see the same ties. A key is the squared
/// distance, or on the sphere the haversine of the angle, and next to the antipode a number above 1.
class Measure {
public:
    explicit Measure(const IdwOptions& options);

    [[nodiscard]] bool on_sphere() const { return on_sphere_; }

    /// The form of a place that the functions below take, equal for equal places. On the sphere: a longitude
    /// within +-180, the latitude and its cosine.
    [[nodiscard]] Point site(const Point& place) const;

    /// Where a site lies in a space whose squared straight distances are keys up to 1, but for rounding.
    [[nodiscard]] Point position(const Point& site) const;

    /// 0 only for equal sites.
    [[nodiscard]] Wide key(const Point& a, const Point& b) const;

    /// The greatest key within the radius.
    [[nodiscard]] Wide radius_key() const { return radius_key_; }

    /// No site within this squared distance has a greater key, but for rounding.
    [[nodiscard]] Wide key_bound(Wide squared_distance) const;

    /// In extended precision, for weights.
    [[nodiscard]] Wide squared_distance(const Point& a, const Point& b) const;

private:
    bool on_sphere_;
    Wide radius_key_;
};

/// The same meridian, above -180 and up to 180. Nothing is rounded.
double wrapped_longitude(double degrees);

/// How far a position on the sphere may be from the true one, with room for the rounding of keys.
inline constexpr double position_slack = 1e-14;

}  // namespace clarion::detail::shepard
