#pragma once

#include "ops/idw/search/measure.hpp"

namespace clarion::detail::shepard {

/// A sample as one target sees it.
struct Neighbour {
    Wide key;
    std::size_t row;
    Wide squared_distance = 0;
    std::size_t multiplicity = 1;  ///< The coincident samples that it stands for.
    double value = 0;              ///< In the column at hand.

    /// Ties go to the earlier row.
    bool operator<(const Neighbour& other) const {
        return key < other.key || (key == other.key && row < other.row);
    }
};

/// Of at least one neighbour, in extended precision.
double weighted_mean(std::span<const Neighbour> neighbours, const IdwOptions& options);

}  // namespace clarion::detail::shepard
