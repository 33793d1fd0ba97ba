#pragma once

#include "ops/idw/fast/fast_plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

namespace clarion::detail::shepard::fast {

/// Interpolation along one axis of a box, through Chebyshev points from -1 to 1, and what it does to a
/// weight.
class Chebyshev {
public:
    /// Errors far below `allowed_error` are not told apart.
    Chebyshev(const Plan& plan, double power, double allowed_error);

    /// As the kernel's number type rounds them.
    [[nodiscard]] const std::vector<double>& nodes() const { return nodes_; }

    /// The definitions that idw_chebyshev.cl needs.
    [[nodiscard]] std::string kernel_constants() const;

    /// The most by which interpolating across a box changes a weight, as a share of it, given the distance
    /// from each of the box's axes to the weight's nearest singularity.
    [[nodiscard]] double error(const Point& half_sides, const Point& clearance) const {
        double sum = 0;
        for (std::size_t axis = 0; axis < half_sides.size(); ++axis) {
            if (half_sides[axis] == 0) continue;
            const double step = half_sides[axis] * steps_per_ratio_ / clearance[axis];
            if (!std::isless(step, steps)) return std::numeric_limits<double>::infinity();
            sum += errors_[static_cast<std::size_t>(step)];
        }
        return sum;
    }

    /// Off the sphere, error() is above the allowed one at any clearance below this.
    [[nodiscard]] double least_clearance(const Point& half_sides) const {
        return std::ranges::max(half_sides) * least_clearance_;
    }

private:
    static constexpr std::size_t steps = 64;

    [[nodiscard]] double worst_error(double ratio, double power) const;

    bool floats_;
    std::vector<double> nodes_;
    std::vector<long double> factors_;  ///< Make each node's Lagrange polynomial 1 there.
    double steps_per_ratio_ = 0;
    double least_clearance_ = 0;
    std::array<double, steps> errors_{};  ///< By the ratio of half a side to the clearance.
};

}  // namespace clarion::detail::shepard::fast
