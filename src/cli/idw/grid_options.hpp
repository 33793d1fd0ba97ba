#pragma once

#include <clarion/idw.hpp>

#include <array>
#include <optional>
#include <vector>

#include "cli/option.hpp"

namespace clarion::cli {

/// The most cells along one side, and the most values in one row, which is held in memory.
inline constexpr long long max_grid_row = 1LL << 29;

/// --size, --cell and --extent. Every member function throws a UsageError for what cannot be a grid.
struct GridOptions {
    std::optional<std::array<std::size_t, 2>> size;
    std::optional<double> cell;
    std::optional<Grid> extent;  ///< Without a width or a height.

    [[nodiscard]] std::vector<Option> options();

    [[nodiscard]] bool any() const { return size || cell || extent; }

    /// Refuses what it can before the samples are known.
    void check() const;

    /// Over the extent, else the bounding box of the 2D samples. Cells of a size that does not divide it
    /// start at its top left corner and reach past its right and bottom edges, or slide north off a pole.
    /// Without a size or a cell, it chooses a grid and says which.
    [[nodiscard]] Grid grid_for(const Samples& samples, bool lonlat) const;
};

/// Throws a UsageError for the grid of --like, if it is too large or leaves the globe.
void check_given_grid(const Grid& grid, std::size_t columns, bool lonlat);

/// x and y of each cell in these rows.
std::vector<double> centres_in_rows(const Grid& grid, std::size_t top, std::size_t height);

/// To the bit as the library has it. Rows count from the top.
std::array<double, 2> cell_centre(const Grid& grid, std::size_t column, std::size_t row);

}  // namespace clarion::cli
