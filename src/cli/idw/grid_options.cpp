#include "cli/idw/grid_options.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "geo/default_grid.hpp"

namespace clarion::cli {

namespace {

std::array<std::size_t, 2> to_size(const std::string& text) {
    const auto parts = base::fields(base::lowercase(text), 'x');
    if (parts.size() != 2) reject("a width and a height such as 800x600", text);
    return {static_cast<std::size_t>(to_integer(parts[0], 1, geo::max_grid_row)),
            static_cast<std::size_t>(to_integer(parts[1], 1, geo::max_grid_row))};
}

double to_cell(const std::string& text) {
    const double cell = to_number(text);
    if (cell <= 0) reject("a size above 0", text);
    return cell;
}

Grid to_extent(const std::string& text) {
    const auto parts = base::fields(text, ',');
    if (parts.size() != 4) reject("XMIN,YMIN,XMAX,YMAX", text);
    const Grid extent{to_number(parts[0]), to_number(parts[1]), to_number(parts[2]), to_number(parts[3])};
    if (!geo::has_area(extent)) {
        const bool may_cross =
            extent.x_min > 0 && extent.x_min <= 180 && extent.x_max < 0 && extent.x_max >= -180;
        reject(fmt::format("XMIN,YMIN,XMAX,YMAX with each minimum below its maximum{}",
                           may_cross ? fmt::format(" (to cross the 180th meridian, write {:.15g} for {})",
                                                   extent.x_max + 360, extent.x_max)
                                     : ""),
               text);
    }
    if (geo::magnitude_of(extent) > max_idw_magnitude)
        reject(fmt::format("edges within +-{}", max_idw_magnitude), text);
    return extent;
}

}  // namespace

std::vector<Option> grid_options(geo::GridRequest& grid) {
    return {
        {"--size", "WxH", "A grid of so many cells",
         [&grid](const std::string& text) { grid.size = to_size(text); }},
        {"--cell", "S", "A grid of square cells of this size (default: a round size)",
         [&grid](const std::string& text) { grid.cell = to_cell(text); }},
        {"--extent", "XMIN,YMIN,XMAX,YMAX", "The grid's outer edges (default: around the samples)",
         [&grid](const std::string& text) { grid.extent = to_extent(text); }},
    };
}

}  // namespace clarion::cli
