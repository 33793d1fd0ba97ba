#include "geo/grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>

#include "geo/default_grid.hpp"

namespace clarion::geo {

namespace {

/// Forgives the rounding of decimal input, so that 0.1 divides the span from 0.1 to 0.4.
double cells_to_cover(double low, double high, double cell) {
    const double rounding = 4 * std::numeric_limits<double>::epsilon() * (std::abs(low) + std::abs(high));
    return std::max(1.0, std::ceil((high - low - rounding) / cell));
}

Grid with_size(Grid grid, double width, double height, std::size_t columns) {
    const auto refuse = [&](const std::string& limit) {
        throw RequestError(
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
        throw RequestError(fmt::format("--cell: {} is out of all proportion to the coordinates", cell));
    }
    return grid;
}

Grid choose_grid(const std::optional<Grid>& extent, const Samples& samples, bool lonlat,
                 const io::Notify& notify) {
    const auto [cell, box] =
        extent ? CellsAndExtent{round_cell_for(*extent), *extent} : default_grid(samples.coordinates, lonlat);
    Grid grid;
    try {
        grid = with_cell(box, cell, samples.columns, lonlat);
    } catch (const RequestError&) {
        throw RequestError(
            "the coordinates are too extreme for a grid of round cells; give --size and --extent");
    }
    notify(fmt::format("chose a grid of {} x {} cells: --cell {} --extent {},{},{},{}", grid.width,
                       grid.height, cell, box.x_min, box.y_min, box.x_max, box.y_max));
    return grid;
}

void check_on_globe(const Grid& grid) {
    const auto [west, north] = cell_centre(grid, 0, 0);
    const auto [east, south] = cell_centre(grid, grid.width - 1, grid.height - 1);
    if (is_on_globe(west, north) && is_on_globe(east, south)) return;
    throw RequestError(
        fmt::format("the grid's cell centres, at longitudes {} to {} and latitudes {} to {}, leave the "
                    "globe; --cell, --extent and --like are in degrees, longitude first",
                    west, east, south, north));
}

}  // namespace

void GridRequest::check() const {
    if (size) with_size({}, *size, 1);
    if (cell && extent) with_cell(*extent, *cell, 1, /*lonlat=*/false);
}

Grid GridRequest::grid_for(const Samples& samples, bool lonlat, const io::Notify& notify) const {
    Grid grid;
    if (size || cell) {
        const Grid box = extent ? *extent : bounding_box(samples.coordinates, lonlat);
        if (size && !has_area(box)) {
            throw RequestError("the samples' bounding box has no area; give the grid's with --extent");
        }
        grid = size ? with_size(box, *size, samples.columns) : with_cell(box, *cell, samples.columns, lonlat);
    } else {
        grid = choose_grid(extent, samples, lonlat, notify);
    }
    if (lonlat) check_on_globe(grid);
    if (lonlat && cell && grid.width * grid.height <= 4) {
        notify(fmt::format("warning: --cell {} is in degrees, not metres, and gives only {} x {} cells",
                           *cell, grid.width, grid.height));
    }
    return grid;
}

void check_given_grid(const Grid& grid, std::size_t columns, bool lonlat) {
    with_size(grid, {grid.width, grid.height}, columns);
    if (lonlat) check_on_globe(grid);
}

std::vector<double> centres_in_rows(const Grid& grid, std::size_t top, std::size_t height) {
    std::vector<double> centres;
    centres.reserve(2 * grid.width * height);
    for (std::size_t row = top; row < top + height; ++row) {
        for (std::size_t column = 0; column < grid.width; ++column)
            std::ranges::copy(cell_centre(grid, column, row), std::back_inserter(centres));
    }
    return centres;
}

std::vector<double> reprojected_centres(const Inputs& inputs, std::size_t top, std::size_t height) {
    std::vector<double> places = centres_in_rows(inputs.like->grid, top, height);
    io::load<io::Gis>().transform(*inputs.grid_crs(), *inputs.crs, places, 2);
    if (std::ranges::all_of(places, [](double number) { return std::isfinite(number); })) return places;
    throw Error(fmt::format("--like: some of its cells have no counterpart in {}", inputs.crs->name));
}

}  // namespace clarion::geo
