#pragma once

#include <clarion/idw.hpp>

#include <array>
#include <optional>
#include <vector>

#include "geo/inputs.hpp"

namespace clarion::geo {

/// The most cells along one side, and the most values in one row, which is held in memory.
inline constexpr long long max_grid_row = 1LL << 29;

inline bool has_area(const Grid& box) {
    return box.x_min < box.x_max && box.y_min < box.y_max;
}

/// What the user said of a grid. Every member function throws a RequestError for what cannot be a grid.
struct GridRequest {
    std::optional<std::array<std::size_t, 2>> size;
    std::optional<double> cell;
    std::optional<Grid> extent;  ///< Without a width or a height.

    [[nodiscard]] bool any() const { return size || cell || extent; }

    /// Refuses what it can before the samples are known.
    void check() const;

    /// Over the extent, else the bounding box of the 2D samples. Cells of a size that does not divide it
    /// start at its top left corner and reach past its right and bottom edges, or slide north off a pole.
    /// Without a size or a cell, it chooses a grid and says which.
    [[nodiscard]] Grid grid_for(const Samples& samples, bool lonlat, const io::Notify& notify) const;
};

/// Throws a RequestError for the grid of --like, if it is too large or leaves the globe.
void check_given_grid(const Grid& grid, std::size_t columns, bool lonlat);

/// x and y of each cell in these rows.
std::vector<double> centres_in_rows(const Grid& grid, std::size_t top, std::size_t height);

/// The same for the raster of --like, in the samples' system. An Error if a cell has no place there.
std::vector<double> reprojected_centres(const Inputs& inputs, std::size_t top, std::size_t height);

}  // namespace clarion::geo
