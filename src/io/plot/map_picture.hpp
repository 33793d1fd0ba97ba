#pragma once

#include <clarion/idw.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "io/plot/sheet.hpp"

namespace clarion::io {

inline constexpr std::size_t max_map_columns = 64;

/// A grid's result as a PNG map: one panel for each column, north up, with the column's name, coordinate
/// ticks, a colour scale, and a mark for each sample inside the grid that has a value in that column.
///
/// - The longer side of a map is 1000 pixels; 700 for 2 to 4 columns, 500 for up to 16, 400 for more. A small
///   grid is enlarged into blocks. A large one is averaged as its rows come, so memory does not grow with it.
/// - Colours are viridis, linear from the column's least cell to its greatest. A pixel whose cells all lack a
///   value is light grey.
/// - The shape is true, for longitude and latitude at the middle latitude. A side that would be under
///   40 pixels is stretched to that, and the caption says so.
/// - Samples are rings; where those would crowd the map they are dots, thinned to one in 8x8 pixels.
class MapPicture {
public:
    /// Takes a grid and 2D samples that idw() accepts, and keeps no reference to them. Make it before the
    /// work: it throws an Error for more than max_map_columns, without Pango, and where no font is installed.
    MapPicture(const Grid& grid, std::span<const std::string> column_names, const Samples& samples,
               bool lonlat);

    /// For the user: one for each name with characters that no installed font has, which show as boxes.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

    /// Rows come from the top down, as idw_in_rows() gives them.
    void add(const GridRows& rows);

    /// The file's bytes, once every row was added.
    [[nodiscard]] std::string png() const;

private:
    MapSheet sheet_;
    std::size_t next_row_ = 0;
    std::vector<std::string> warnings_;
};

}  // namespace clarion::io
