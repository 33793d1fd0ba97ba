#pragma once

#include "ops/idw/search/measure.hpp"

namespace clarion::detail::shepard {

inline constexpr std::size_t no_row = std::numeric_limits<std::size_t>::max();

/// A sample as one target sees it.
struct Neighbour {
    Wide key;
    std::size_t row;
    Wide squared_distance = 0;

    /// Ties go to the earlier row.
    bool operator<(const Neighbour& other) const {
        return key < other.key || (key == other.key && row < other.row);
    }
};

/// The mean of one column over these neighbours, of which there is at least one, in extended precision.
double weighted_mean(const Samples& samples, std::size_t column, std::span<const Neighbour> neighbours,
                     const IdwOptions& options);

}  // namespace clarion::detail::shepard
