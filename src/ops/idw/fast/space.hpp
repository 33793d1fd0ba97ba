#pragma once

#include "ops/idw/job.hpp"

#include <algorithm>
#include <cmath>

namespace clarion::detail::shepard::fast {

/// A box, with what every test of its distance from another needs.
struct Region {
    Box box;
    Point half_sides;
    double radius;        ///< No point of it is further from its centre.
    double least_cosine;  ///< Of its latitudes; 1 off the sphere.
    double greatest_cosine;

    [[nodiscard]] double centre(std::size_t axis) const { return (box.low[axis] + box.high[axis]) / 2; }

    [[nodiscard]] std::size_t longest_axis() const {
        const Point lengths{half_sides[0] * greatest_cosine, half_sides[1], half_sides[2]};
        return static_cast<std::size_t>(std::ranges::max_element(lengths) - lengths.begin());
    }
};

/// The coordinates and distances of fast summation. Flat ones are scaled so that no distance passes 1; on the
/// sphere both are degrees. Either way the origin lies where it costs the fewest digits.
class Space {
public:
    Space(const Job& job, bool floats);

    [[nodiscard]] std::size_t dimensions() const { return dimensions_; }
    [[nodiscard]] bool is_sphere() const { return sphere_; }
    [[nodiscard]] double smoothing() const { return smoothing_; }

    /// At shorter distances the rounding of two-part coordinates changes a weight too much.
    [[nodiscard]] double resolution() const { return resolution_; }

    [[nodiscard]] double convert(std::size_t axis, double coordinate) const {
        return (coordinate - origin_[axis]) * scale_;
    }

    [[nodiscard]] Point convert(const Point& place) const {
        return {convert(0, place[0]), convert(1, place[1]), convert(2, place[2])};
    }

    /// The sine and the cosine of the latitude at the converted `y` plus `offset`.
    [[nodiscard]] std::array<double, 2> sine_and_cosine(double y, double offset = 0) const;

    [[nodiscard]] Region region(const Box& box) const;
    [[nodiscard]] Region region(const Point& place) const { return region(Box{place, place}); }

    /// No two points of these regions are nearer.
    [[nodiscard]] double gap(const Region& a, const Region& b) const {
        return sphere_ ? gap_on_sphere(a, b, false) : std::sqrt(squared_flat_gap(a.box, b.box));
    }

    [[nodiscard]] static double squared_flat_gap(const Box& a, const Box& b) {
        double squared = 0;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double apart = std::max(a.low[axis] - b.high[axis], b.low[axis] - a.high[axis]);
            const double twice = apart + std::abs(apart);  // 0 for an overlap, with no branch to mispredict.
            squared += twice * twice;
        }
        return squared / 4;
    }

    /// From a region that is a single point.
    [[nodiscard]] double distance(const Region& point, const Point& other) const {
        return gap(point, sphere_ ? region(other) : Region{{other, other}});
    }

    [[nodiscard]] double smoothed(double distance) const {
        return smoothing_ == 0 ? distance : std::sqrt(distance * distance + smoothing_ * smoothing_);
    }

    /// How far along each axis, into the complex plane, the weight between two regions has no singularity.
    [[nodiscard]] Point clearance(const Region& a, const Region& b, double smoothed_gap) const {
        return sphere_ ? clearance_on_sphere(a, b, smoothed_gap)
                       : Point{smoothed_gap, smoothed_gap, smoothed_gap};
    }

private:
    [[nodiscard]] double gap_on_sphere(const Region& a, const Region& b, bool to_antipode) const;
    [[nodiscard]] Point clearance_on_sphere(const Region& a, const Region& b, double smoothed_gap) const;

    std::size_t dimensions_;
    bool sphere_;
    Point origin_{};
    double scale_ = 1;
    double smoothing_ = 0;
    double resolution_ = 0;
};

}  // namespace clarion::detail::shepard::fast
