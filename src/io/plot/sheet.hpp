#pragma once

#include <clarion/idw.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "io/module.hpp"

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

/// In pixels, with y downwards.
struct Spot {
    double x = 0;
    double y = 0;
};

/// Where a map shows its samples.
struct Marks {
    std::vector<Spot> spots;
    double ring_radius = 0;  ///< 0 where they are so many that they are dots.
    std::size_t inside = 0;  ///< Samples in the frame.
    std::size_t total = 0;
    bool thinned = false;
};

/// Of the samples that have a value in this column.
Marks mark_samples(const MapFrame& frame, const Samples& samples, std::size_t column);

/// One column of a grid, averaged down to at most the frame's pixels.
class Overview {
public:
    explicit Overview(const MapFrame& frame);

    /// Takes every `stride`th value as a cell of the grid's row `row`. Rows come from the top down.
    void add_row(std::size_t row, std::span<const double> values, std::size_t stride);

    /// At shares of the width and the height, each below 1. NaN where no cell has a value.
    [[nodiscard]] double at(double across, double down) const {
        const auto index = [](double share, std::size_t count) {
            return static_cast<std::size_t>(share * static_cast<double>(count));
        };
        return means_[index(down, height_) * width_ + index(across, width_)];
    }

    [[nodiscard]] bool has_blanks() const {
        return std::ranges::any_of(means_, [](double mean) { return std::isnan(mean); });
    }

    // These three are of the grid's own cells.
    [[nodiscard]] bool empty() const { return low_ > high_; }
    [[nodiscard]] double low() const { return low_; }
    [[nodiscard]] double high() const { return high_; }

private:
    Grid grid_;
    std::size_t width_;
    std::size_t height_;
    std::size_t rows_done_ = 0;
    std::vector<double> means_;
    std::vector<double> sums_;  // Of the row of means that is being gathered.
    std::vector<std::size_t> counts_;
    double low_ = std::numeric_limits<double>::infinity();
    double high_ = -std::numeric_limits<double>::infinity();
};

struct MapPanel {
    std::string title;
    Overview overview;
    Marks marks;
};

/// All that a map picture shows.
struct MapSheet {
    MapFrame frame;
    std::vector<MapPanel> panels;
};

struct MapPainter {
    static constexpr Module module{"pango", "Pango", "libpango1.0-dev", "CLARION_WITH_PANGO",
                                   "libpangocairo-1.0-0 fonts-dejavu-core"};

    /// Whether the installed fonts have all of its characters.
    bool (*can_write)(const std::string& text);
    std::string (*png)(const MapSheet& sheet);
};

}  // namespace clarion::io
