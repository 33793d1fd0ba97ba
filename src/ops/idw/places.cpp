#include "ops/idw/places.hpp"

#include <cmath>

namespace clarion::detail::shepard {

std::size_t Box::longest_axis() const {
    const Point sides{side(0), side(1), side(2)};
    return static_cast<std::size_t>(std::ranges::max_element(sides) - sides.begin());
}

double Box::diagonal() const {
    return std::hypot(side(0), side(1), side(2));
}

Places::Places(const Grid& grid) : grid_(grid) {}

Places::Places(const Targets& targets, std::size_t dimensions)
    : grid_{.width = targets.coordinates.size() / dimensions, .height = 1},
      scattered_(targets.coordinates),
      dimensions_(dimensions) {}

Box Places::bounds() const {
    Box box;
    if (is_grid()) {
        box.add((*this)[0]);
        box.add((*this)[size() - 1]);
    } else {
        for (std::size_t index = 0; index < size(); ++index)
            box.add(point_at(scattered_, dimensions_, index));
    }
    return box;
}

Point Places::operator[](std::size_t index) const {
    if (!is_grid()) return point_at(scattered_, dimensions_, index);
    return {centre(0, index % width()), centre(1, index / width()), 0};
}

void Places::read_axis(std::size_t axis, std::size_t first, std::span<double> coordinates) const {
    for (std::size_t index = 0; index < coordinates.size(); ++index) {
        const std::size_t position = first + index;
        coordinates[index] = is_grid() ? centre(axis, position) : scattered_[position * dimensions_ + axis];
    }
}

double Places::centre(std::size_t axis, std::size_t position) const {
    const double cells = static_cast<double>(position) + 0.5;
    if (axis == 0) return grid_.x_min + cells * ((grid_.x_max - grid_.x_min) / static_cast<double>(width()));
    return grid_.y_max - cells * ((grid_.y_max - grid_.y_min) / static_cast<double>(height()));
}

}  // namespace clarion::detail::shepard
