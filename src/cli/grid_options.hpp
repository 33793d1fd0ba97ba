#pragma once

#include <clarion/idw.hpp>

#include <array>
#include <optional>
#include <string>

namespace clarion::cli {

/// The most cells times value columns in one grid: 4 GiB of results in memory.
inline constexpr long long max_grid_values = 1LL << 29;

/// --size, --cell and --extent. Every member function throws a UsageError for what cannot be a grid.
struct GridOptions {
    std::optional<std::array<std::size_t, 2>> size;
    std::optional<double> cell;
    std::optional<Grid> extent;  ///< Without a width or a height.

    void read_size(const std::string& text);
    void read_cell(const std::string& text);
    void read_extent(const std::string& text);

    /// Over the extent, else the bounding box of the 2D samples. Cells of a size that does not divide it
    /// start at its top left corner and reach past its right and bottom edges.
    [[nodiscard]] Grid grid_for(const Samples& samples) const;
};

}  // namespace clarion::cli
