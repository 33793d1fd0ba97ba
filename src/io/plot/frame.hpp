#pragma once

#include <clarion/idw.hpp>

namespace clarion::io {

/// A grid and the pixels that show it.
struct MapFrame {
    Grid grid;
    bool lonlat = false;
    int width = 0;
    int height = 0;
    bool stretched = false;

    /// In pixels from the left edge, and from the top.
    [[nodiscard]] double across(double x) const {
        return (x - grid.x_min) / (grid.x_max - grid.x_min) * width;
    }
    [[nodiscard]] double down(double y) const {
        return (grid.y_max - y) / (grid.y_max - grid.y_min) * height;
    }
};

}  // namespace clarion::io
