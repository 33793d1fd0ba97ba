#pragma once

#include <clarion/idw.hpp>

#include <span>

namespace clarion::geo {

/// How far from 0 the farthest edge is.
double magnitude_of(const Grid& box);

/// Of x, y pairs. With `lonlat`, places on both sides of the 180th meridian give longitudes such as 170 to
/// 190.
Grid bounding_box(std::span<const double> xy, bool lonlat);

/// 1, 2 or 5 times a power of ten, so that a few hundred thousand square cells cover the box.
double round_cell_for(const Grid& box);

struct CellsAndExtent {
    double cell = 0;
    Grid extent;  ///< Without a width or a height.
};

/// Round cells and edges, with a margin around the places, even if they are all in one spot or on a line.
CellsAndExtent default_grid(std::span<const double> xy, bool lonlat);

}  // namespace clarion::geo
