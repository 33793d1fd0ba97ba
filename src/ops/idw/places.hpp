#pragma once

#include <clarion/idw.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <span>

namespace clarion::detail::shepard {

inline constexpr double metres_per_degree = earth_radius * std::numbers::pi / 180;

/// In two dimensions z is 0.
using Point = std::array<double, 3>;

inline double length(const Point& vector) {
    return std::hypot(vector[0], vector[1], vector[2]);
}

inline Point point_at(std::span<const double> coordinates, std::size_t dimensions, std::size_t index) {
    const double* first = &coordinates[index * dimensions];
    return {first[0], first[1], dimensions == 3 ? first[2] : 0};
}

/// The smallest box around the points that were added to it.
struct Box {
    static constexpr double far = std::numeric_limits<double>::infinity();

    Point low{far, far, far};
    Point high{-far, -far, -far};

    void add(const Point& point) {
        for (std::size_t axis = 0; axis < point.size(); ++axis) {
            low[axis] = std::min(low[axis], point[axis]);
            high[axis] = std::max(high[axis], point[axis]);
        }
    }

    [[nodiscard]] double side(std::size_t axis) const { return high[axis] - low[axis]; }
    [[nodiscard]] std::size_t longest_axis() const;
    [[nodiscard]] double diagonal() const { return length({side(0), side(1), side(2)}); }
};

inline Box joined(Box box, const Box& other) {
    box.add(other.low);
    box.add(other.high);
    return box;
}

/// The targets as a raster, whichever way they were given: scattered ones make a single row.
class Places {
public:
    explicit Places(const Grid& grid);
    Places(const Targets& targets, std::size_t dimensions);

    /// Some rows of a grid, with the very same cell centres; or the one row of scattered targets.
    [[nodiscard]] Places rows(std::size_t top, std::size_t height) const;

    /// What devices share: a grid's rows, or single scattered targets.
    [[nodiscard]] std::size_t lines() const { return is_grid() ? height() : width(); }
    [[nodiscard]] Places part(std::size_t first_line, std::size_t count) const;

    /// A scattered target's index before any part() was taken.
    [[nodiscard]] std::size_t number_of(std::size_t index) const { return first_ + index; }

    [[nodiscard]] bool is_grid() const { return dimensions_ == 0; }
    [[nodiscard]] std::size_t width() const { return grid_.width; }
    [[nodiscard]] std::size_t height() const { return height_; }
    [[nodiscard]] std::size_t size() const { return width() * height(); }

    [[nodiscard]] Point operator[](std::size_t index) const {
        if (!is_grid()) return point_at(scattered_, dimensions_, index);
        return {centre(0, index % width()), centre(1, index / width()), 0};
    }

    /// Empty for a grid.
    [[nodiscard]] std::span<const double> scattered() const { return scattered_; }

    /// Infinite if any coordinate is not finite.
    [[nodiscard]] const Box& bounds() const { return bounds_; }

    /// The x of a grid's column, or the y of its row.
    [[nodiscard]] double centre(std::size_t axis, std::size_t position) const;

private:
    Grid grid_;
    std::size_t first_ = 0;
    std::size_t top_ = 0;
    std::size_t height_ = grid_.height;
    std::span<const double> scattered_;
    std::size_t dimensions_ = 0;
    Box bounds_;
};

}  // namespace clarion::detail::shepard
