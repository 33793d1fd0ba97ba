#include "io/plot/map_picture.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clarion::io {

namespace {

constexpr double shortest_map_side = 40;

MapFrame frame_for(const Grid& grid, bool lonlat, std::size_t panels) {
    const double longer_side = panels == 1 ? 1000 : panels <= 4 ? 700 : panels <= 16 ? 500 : 400;
    double aspect = (grid.x_max - grid.x_min) / (grid.y_max - grid.y_min);
    if (lonlat) aspect *= std::cos((grid.y_min + grid.y_max) / 2 * std::numbers::pi / 180);
    const double width = longer_side * std::min(1.0, aspect);
    const double height = longer_side / std::max(1.0, aspect);
    const auto pixels = [](double side) {
        return static_cast<int>(std::lround(std::max(side, shortest_map_side)));
    };
    return {grid, lonlat, pixels(width), pixels(height), std::min(width, height) < shortest_map_side};
}

}  // namespace

MapPicture::MapPicture(const Grid& grid, std::span<const std::string> column_names, const Samples& samples,
                       bool lonlat) {
    if (column_names.size() > max_map_columns) {
        throw ArgumentError(
            fmt::format("a map has room for {} columns, but there are {}; choose some with --values",
                        max_map_columns, column_names.size()));
    }
    if (samples.dimensions != 2 || samples.columns != column_names.size()) {
        throw ArgumentError(
            fmt::format("a map of {} columns cannot show samples with {} dimensions and {} columns",
                        column_names.size(), samples.dimensions, samples.columns));
    }
    const auto& painter = load<MapPainter>();
    if (!painter.can_write("0123456789")) {
        throw Error("cannot label a map, since no font is installed; install fonts-dejavu-core");
    }
    sheet_.frame = frame_for(grid, lonlat, column_names.size());
    for (std::size_t column = 0; column < column_names.size(); ++column) {
        sheet_.panels.push_back(
            {column_names[column], Overview(sheet_.frame), mark_samples(sheet_.frame, samples, column)});
        if (!painter.can_write(column_names[column])) {
            warnings_.push_back(
                fmt::format("the title of map {} shows boxes for characters that no installed font has; "
                            "install one, such as fonts-noto",
                            column + 1));
        }
    }
}

void MapPicture::add(const GridRows& rows) {
    const Grid& grid = sheet_.frame.grid;
    const std::size_t columns = sheet_.panels.size();
    if (rows.top != next_row_ || rows.height > grid.height - next_row_ ||
        rows.values.size() != rows.height * grid.width * columns) {
        throw ArgumentError(
            fmt::format("a {}x{} map awaits row {}, but got {} rows from row {} with {} values", grid.width,
                        grid.height, next_row_, rows.height, rows.top, rows.values.size()));
    }
    for (std::size_t row = 0; row < rows.height; ++row, ++next_row_) {
        for (std::size_t column = 0; column < columns; ++column) {
            sheet_.panels[column].overview.add_row(
                next_row_, rows.values.subspan(row * grid.width * columns + column), columns);
        }
    }
}

std::string MapPicture::png() const {
    if (next_row_ != sheet_.frame.grid.height) {
        throw ArgumentError(
            fmt::format("the map has only {} of its {} rows", next_row_, sheet_.frame.grid.height));
    }
    return load<MapPainter>().png(sheet_);
}

}  // namespace clarion::io
