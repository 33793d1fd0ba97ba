#pragma once

#include <clarion/idw.hpp>

#include <cstddef>
#include <vector>

#include "io/plot/frame.hpp"

namespace clarion::io {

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

}  // namespace clarion::io
