#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "io/plot/frame.hpp"

namespace clarion::io {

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

}  // namespace clarion::io
