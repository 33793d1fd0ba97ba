#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "io/gis/gis.hpp"

namespace clarion::geo {

/// The union of polygons, which may overlap. Their edges belong to it.
class Region {
public:
    explicit Region(std::span<const io::Ring> rings = {});

    [[nodiscard]] bool contains(double x, double y) const;

private:
    /// From its lower end to its upper.
    struct Edge {
        std::array<double, 2> low;
        std::array<double, 2> high;
        int winding = 0;
    };

    [[nodiscard]] std::size_t band_of(double y) const;

    double bottom_ = 0;
    double top_ = 0;
    std::vector<std::vector<Edge>> bands_;  ///< The edges that meet each of some horizontal strips.
};

}  // namespace clarion::geo
