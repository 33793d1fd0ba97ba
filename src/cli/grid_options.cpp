#include "cli/grid_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "cli/option.hpp"
#include "runtime/text.hpp"

namespace clarion::cli {

namespace {

Grid bounding_box(std::span<const double> xy) {
    Grid box{xy[0], xy[1], xy[0], xy[1]};
    for (std::size_t i = 0; i < xy.size(); i += 2) {
        box = {std::min(box.x_min, xy[i]), std::min(box.y_min, xy[i + 1]), std::max(box.x_max, xy[i]),
               std::max(box.y_max, xy[i + 1])};
    }
    return box;
}

bool has_area(const Grid& box) {
    return box.x_min < box.x_max && box.y_min < box.y_max;
}

/// Forgives the rounding of decimal input, so that 0.1 divides the span from 0.1 to 0.4.
double cells_to_cover(double low, double high, double cell) {
    const double rounding = 4 * std::numeric_limits<double>::epsilon() * (std::abs(low) + std::abs(high));
    return std::max(1.0, std::ceil((high - low - rounding) / cell));
}

}  // namespace

void GridOptions::read_size(const std::string& text) {
    const auto parts = split(detail::lowercase(text), 'x');
    if (parts.size() != 2) reject("a width and a height such as 800x600", text);
    size = {static_cast<std::size_t>(to_integer(parts[0], 1, max_grid_values)),
            static_cast<std::size_t>(to_integer(parts[1], 1, max_grid_values))};
}

void GridOptions::read_cell(const std::string& text) {
    cell = to_number(text);
    if (*cell <= 0) reject("a size above 0", text);
}

void GridOptions::read_extent(const std::string& text) {
    const auto parts = split(text, ',');
    if (parts.size() != 4) reject("XMIN,YMIN,XMAX,YMAX", text);
    extent = {to_number(parts[0]), to_number(parts[1]), to_number(parts[2]), to_number(parts[3])};
    if (!has_area(*extent)) reject("XMIN,YMIN,XMAX,YMAX with each minimum below its maximum", text);
}

Grid GridOptions::grid_for(const Samples& samples) const {
    Grid grid = extent ? *extent : bounding_box(samples.coordinates);
    if (size && !has_area(grid)) {
        throw UsageError("the samples' bounding box has no area; give the grid's with --extent");
    }
    const double width =
        size ? static_cast<double>((*size)[0]) : cells_to_cover(grid.x_min, grid.x_max, *cell);
    const double height =
        size ? static_cast<double>((*size)[1]) : cells_to_cover(grid.y_min, grid.y_max, *cell);
    if (width * height * static_cast<double>(samples.columns) > static_cast<double>(max_grid_values)) {
        throw UsageError(
            fmt::format("{} x {} cells with {} value{} each are over the limit of {} values; use "
                        "larger cells or a smaller --extent",
                        width, height, samples.columns, samples.columns == 1 ? "" : "s", max_grid_values));
    }
    grid.width = static_cast<std::size_t>(width);
    grid.height = static_cast<std::size_t>(height);
    if (cell) {
        grid.x_max = grid.x_min + width * *cell;
        grid.y_min = grid.y_max - height * *cell;
    }
    return grid;
}

}  // namespace clarion::cli
