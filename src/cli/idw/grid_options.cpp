#include "cli/idw/grid_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/idw/default_grid.hpp"
#include "ops/idw/places.hpp"

namespace clarion::cli {

namespace {

bool has_area(const Grid& box) {
    return box.x_min < box.x_max && box.y_min < box.y_max;
}

/// Forgives the rounding of decimal input, so that 0.1 divides the span from 0.1 to 0.4.
double cells_to_cover(double low, double high, double cell) {
    const double rounding = 4 * std::numeric_limits<double>::epsilon() * (std::abs(low) + std::abs(high));
    return std::max(1.0, std::ceil((high - low - rounding) / cell));
}

std::array<std::size_t, 2> to_size(const std::string& text) {
    const auto parts = split(base::lowercase(text), 'x');
    if (parts.size() != 2) reject("a width and a height such as 800x600", text);
    return {static_cast<std::size_t>(to_integer(parts[0], 1, max_grid_row)),
            static_cast<std::size_t>(to_integer(parts[1], 1, max_grid_row))};
}

double to_cell(const std::string& text) {
    const double cell = to_number(text);
    if (cell <= 0) reject("a size above 0", text);
    return cell;
}

Grid to_extent(const std::string& text) {
    const auto parts = split(text, ',');
    if (parts.size() != 4) reject("XMIN,YMIN,XMAX,YMAX", text);
    const Grid extent{to_number(parts[0]), to_number(parts[1]), to_number(parts[2]), to_number(parts[3])};
    if (!has_area(extent)) {
        const bool may_cross =
            extent.x_min > 0 && extent.x_min <= 180 && extent.x_max < 0 && extent.x_max >= -180;
        reject(fmt::format("XMIN,YMIN,XMAX,YMAX with each minimum below its maximum{}",
                           may_cross ? fmt::format(" (to cross the 180th meridian, write {:.15g} for {})",
                                                   extent.x_max + 360, extent.x_max)
                                     : ""),
               text);
    }
    if (magnitude_of(extent) > max_idw_magnitude)
        reject(fmt::format("edges within +-{}", max_idw_magnitude), text);
    return extent;
}

Grid with_size(Grid grid, double width, double height, std::size_t columns) {
    const auto refuse = [&](const std::string& limit) {
        throw UsageError(
            fmt::format("{} x {} cells are over the limit of {}; use larger cells or a smaller --extent",
                        width, height, limit));
    };
    if (width * height > static_cast<double>(max_idw_results))
        refuse(fmt::format("{} cells", max_idw_results));
    if (std::max(width * static_cast<double>(columns), height) > static_cast<double>(max_grid_row)) {
        refuse(fmt::format("{} rows, or values in a row", max_grid_row));
    }
    grid.width = static_cast<std::size_t>(width);
    grid.height = static_cast<std::size_t>(height);
    return grid;
}

Grid with_size(const Grid& box, const std::array<std::size_t, 2>& size, std::size_t columns) {
    return with_size(box, static_cast<double>(size[0]), static_cast<double>(size[1]), columns);
}

/// Slides rows that pass the south pole up to it. If they then pass the north pole, both ends share the
/// excess, which is under one cell, so that every centre is on the globe.
void keep_between_poles(Grid& grid, double cell) {
    if (grid.y_min >= -90) return;
    const double span = static_cast<double>(grid.height) * cell;
    grid.y_min = std::min(-90.0, -span / 2);
    grid.y_max = grid.y_min + span;
}

Grid with_cell(const Grid& box, double cell, std::size_t columns, bool lonlat) {
    Grid grid = with_size(box, cells_to_cover(box.x_min, box.x_max, cell),
                          cells_to_cover(box.y_min, box.y_max, cell), columns);
    grid.x_max = grid.x_min + static_cast<double>(grid.width) * cell;
    grid.y_min = grid.y_max - static_cast<double>(grid.height) * cell;
    if (lonlat && box.y_min >= -90 && box.y_max <= 90 && cell <= 180) keep_between_poles(grid, cell);
    if (!has_area(grid) || magnitude_of(grid) > max_idw_magnitude) {
        throw UsageError(fmt::format("--cell: {} is out of all proportion to the coordinates", cell));
    }
    return grid;
}

Grid choose_grid(const std::optional<Grid>& extent, const Samples& samples, bool lonlat) {
    const auto [cell, box] =
        extent ? CellsAndExtent{round_cell_for(*extent), *extent} : default_grid(samples.coordinates, lonlat);
    Grid grid;
    try {
        grid = with_cell(box, cell, samples.columns, lonlat);
    } catch (const UsageError&) {
        throw UsageError(
            "the coordinates are too extreme for a grid of round cells; give --size and --extent");
    }
    tell(fmt::format("chose a grid of {} x {} cells: --cell {} --extent {},{},{},{}", grid.width, grid.height,
                     cell, box.x_min, box.y_min, box.x_max, box.y_max));
    return grid;
}

void check_on_globe(const Grid& grid) {
    const auto [west, north] = cell_centre(grid, 0, 0);
    const auto [east, south] = cell_centre(grid, grid.width - 1, grid.height - 1);
    if (detail::shepard::is_on_globe(west, north) && detail::shepard::is_on_globe(east, south)) return;
    throw UsageError(
        fmt::format("the grid's cell centres, at longitudes {} to {} and latitudes {} to {}, leave the "
                    "globe; --cell, --extent and --like are in degrees, longitude first",
                    west, east, south, north));
}

}  // namespace

std::vector<Option> GridOptions::options() {
    return {
        {"--size", "WxH", "A grid of so many cells",
         [this](const std::string& text) { size = to_size(text); }},
        {"--cell", "S", "A grid of square cells of this size (default: a round size)",
         [this](const std::string& text) { cell = to_cell(text); }},
        {"--extent", "XMIN,YMIN,XMAX,YMAX", "The grid's outer edges (default: around the samples)",
         [this](const std::string& text) { extent = to_extent(text); }},
    };
}

void GridOptions::check() const {
    if (size) with_size({}, *size, 1);
    if (cell && extent) with_cell(*extent, *cell, 1, /*lonlat=*/false);
}

Grid GridOptions::grid_for(const Samples& samples, bool lonlat) const {
    Grid grid;
    if (size || cell) {
        const Grid box = extent ? *extent : bounding_box(samples.coordinates, lonlat);
        if (size && !has_area(box)) {
            throw UsageError("the samples' bounding box has no area; give the grid's with --extent");
        }
        grid = size ? with_size(box, *size, samples.columns) : with_cell(box, *cell, samples.columns, lonlat);
    } else {
        grid = choose_grid(extent, samples, lonlat);
    }
    if (lonlat) check_on_globe(grid);
    if (lonlat && cell && grid.width * grid.height <= 4) {
        tell(fmt::format("warning: --cell {} is in degrees, not metres, and gives only {} x {} cells", *cell,
                         grid.width, grid.height));
    }
    return grid;
}

void check_given_grid(const Grid& grid, std::size_t columns, bool lonlat) {
    with_size(grid, {grid.width, grid.height}, columns);
    if (lonlat) check_on_globe(grid);
}

std::vector<double> centres_in_rows(const Grid& grid, std::size_t top, std::size_t height) {
    const detail::shepard::Places places = detail::shepard::Places(grid).rows(top, height);
    std::vector<double> centres(2 * places.size());
    for (std::size_t i = 0; i < places.size(); ++i) std::copy_n(places[i].begin(), 2, &centres[2 * i]);
    return centres;
}

std::array<double, 2> cell_centre(const Grid& grid, std::size_t column, std::size_t row) {
    const auto centre = detail::shepard::Places(grid)[row * grid.width + column];
    return {centre[0], centre[1]};
}

}  // namespace clarion::cli
