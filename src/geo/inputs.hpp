#pragma once

#include <clarion/error.hpp>
#include <clarion/idw.hpp>

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "io/table/points/points.hpp"

namespace clarion::geo {

/// The fault is in what was asked for, such as a grid that leaves the globe, and not in a file.
class RequestError : public Error {
public:
    using Error::Error;
};

/// The samples and the targets of an interpolation, in one reference system.
struct Inputs {
    io::Points known;
    std::optional<io::Points> targets;  ///< As their file has them.
    std::vector<double> moved_targets;  ///< In the samples' system, if theirs is another.
    std::optional<io::RasterFrame> like;
    bool moves_cells = false;  ///< The raster of --like has another system than the samples.
    std::optional<io::Crs> crs;
    bool lonlat = false;
    /// --coords named the latitude or northing first. Everything here has x first all the same.
    bool is_swapped = false;
    std::array<double, 3> scale{1, 1, 1};

    /// The system of a grid's cells.
    [[nodiscard]] const std::optional<io::Crs>& grid_crs() const {
        return like && like->crs ? like->crs : crs;
    }
    [[nodiscard]] bool is_grid_in_degrees() const {
        return moves_cells ? like->crs->kind == io::Crs::Kind::geographic : lonlat;
    }

    [[nodiscard]] Samples samples() const {
        return {known.coordinates.numbers, known.values.numbers, known.coordinates.names.size(),
                known.values.names.size()};
    }
    [[nodiscard]] Targets places() const {
        return {moved_targets.empty() ? targets->coordinates.numbers : moved_targets};
    }
};

/// Exchanges x and y of every place.
inline void swap_axes(io::NumberColumns& coordinates) {
    std::swap(coordinates.names[0], coordinates.names[1]);
    for (std::size_t i = 0; i < coordinates.numbers.size(); i += coordinates.names.size())
        std::swap(coordinates.numbers[i], coordinates.numbers[i + 1]);
}

}  // namespace clarion::geo
