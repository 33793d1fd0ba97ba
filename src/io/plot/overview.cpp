#include "io/plot/sheet.hpp"

#include <algorithm>
#include <cmath>

namespace clarion::io {

namespace {

/// The first of `cells` cells whose centre lies in this bin or beyond.
std::size_t first_cell(std::size_t bin, std::size_t bins, std::size_t cells) {
    return (2 * bin * cells + bins - 1) / (2 * bins);
}

}  // namespace

Overview::Overview(const MapFrame& frame)
    : grid_(frame.grid),
      width_(std::min<std::size_t>(grid_.width, frame.width)),
      height_(std::min<std::size_t>(grid_.height, frame.height)),
      sums_(width_),
      counts_(width_) {
    means_.reserve(width_ * height_);
}

void Overview::add_row(std::size_t row, std::span<const double> values, std::size_t stride) {
    double low = low_;
    double high = high_;
    for (std::size_t bin = 0, cell = 0; bin < width_; ++bin) {
        double sum = 0;
        for (const std::size_t end = first_cell(bin + 1, width_, grid_.width); cell < end; ++cell) {
            const double value = values[cell * stride];
            if (std::isnan(value)) continue;
            sum += value;
            ++counts_[bin];
            low = std::min(low, value);
            high = std::max(high, value);
        }
        sums_[bin] += sum;
    }
    low_ = low;
    high_ = high;

    if (row + 1 < first_cell(rows_done_ + 1, height_, grid_.height)) return;
    ++rows_done_;
    for (std::size_t bin = 0; bin < width_; ++bin) {
        means_.push_back(counts_[bin] == 0 ? std::nan("") : sums_[bin] / static_cast<double>(counts_[bin]));
    }
    std::ranges::fill(sums_, 0);
    std::ranges::fill(counts_, 0);
}

}  // namespace clarion::io
