#include "ops/idw/places.hpp"

#include "ops/idw/blocks.hpp"

namespace clarion::detail::shepard {
namespace {

Box coordinate_bounds(std::span<const double> coordinates, std::size_t dimensions) {
    // Whole places in either dimension, and enough independent chains to keep up with memory.
    constexpr std::size_t lanes = 6;
    std::array<double, lanes> low{};
    std::array<double, lanes> high{};
    std::array<double, lanes> zero_if_finite{};
    low.fill(Box::far);
    high.fill(-Box::far);
    const auto add = [&](std::size_t first, std::size_t count) {
        for (std::size_t lane = 0; lane < count; ++lane) {
            const double number = coordinates[first + lane];
            low[lane] = number < low[lane] ? number : low[lane];
            high[lane] = number > high[lane] ? number : high[lane];
            zero_if_finite[lane] += 0 * number;
        }
    };
    const std::size_t rest = coordinates.size() % lanes;
    for (std::size_t first = 0; first + rest < coordinates.size(); first += lanes) add(first, lanes);
    add(coordinates.size() - rest, rest);

    Box box;
    for (std::size_t place = 0; place * dimensions < std::min(lanes, coordinates.size()); ++place) {
        box.add(point_at(low, dimensions, place));
        box.add(point_at(high, dimensions, place));
    }
    if (std::ranges::count(zero_if_finite, 0.0) != lanes) box.add({Box::far, Box::far, Box::far});
    return box;
}

double centre_along(const Grid& grid, std::size_t axis, std::size_t position) {
    const double cells = static_cast<double>(position) + 0.5;
    if (axis == 0) return grid.x_min + cells * ((grid.x_max - grid.x_min) / static_cast<double>(grid.width));
    return grid.y_max - cells * ((grid.y_max - grid.y_min) / static_cast<double>(grid.height));
}

}  // namespace

std::size_t Box::longest_axis() const {
    const Point sides{side(0), side(1), side(2)};
    return static_cast<std::size_t>(std::ranges::max_element(sides) - sides.begin());
}

Places::Places(const Grid& grid) : grid_(grid) {
    bounds_.add((*this)[0]);
    bounds_.add((*this)[size() - 1]);
}

Places::Places(const Targets& targets, std::size_t dimensions)
    : grid_{.width = targets.coordinates.size() / dimensions, .height = 1},
      scattered_(targets.coordinates),
      dimensions_(dimensions) {
    if (size() == 0) return;
    const auto of_block = [&](std::size_t begin, std::size_t end) {
        return coordinate_bounds(scattered_.subspan(begin * dimensions, (end - begin) * dimensions),
                                 dimensions);
    };
    bounds_ = reduce_blocks(size(), of_block, joined);
}

Places Places::rows(std::size_t top, std::size_t height) const {
    if (!is_grid()) return *this;
    Places part = *this;
    part.top_ += top;
    part.height_ = height;
    part.bounds_ = {};
    part.bounds_.add(part[0]);
    part.bounds_.add(part[part.size() - 1]);
    return part;
}

Places Places::part(std::size_t first_line, std::size_t count) const {
    if (count == lines()) return *this;
    if (is_grid()) return rows(first_line, count);
    Places run(Targets{scattered_.subspan(first_line * dimensions_, count * dimensions_)}, dimensions_);
    run.first_ = first_ + first_line;
    return run;
}

double Places::centre(std::size_t axis, std::size_t position) const {
    return centre_along(grid_, axis, axis == 0 ? position : top_ + position);
}

}  // namespace clarion::detail::shepard

std::array<double, 2> clarion::cell_centre(const Grid& grid, std::size_t column, std::size_t row) {
    return {detail::shepard::centre_along(grid, 0, column), detail::shepard::centre_along(grid, 1, row)};
}
