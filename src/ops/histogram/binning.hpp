#pragma once

#include <clarion/argument.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace clarion::detail {

/// A histogram's edges as the kernels need them for one type. An element's *offset* is its key less `lowest`.
/// It counts if that is at most `span`, in the last bin whose threshold it reaches.
struct Binning {
    std::uint64_t lowest = 0;
    std::uint64_t span = 0;
    /// Each bin's least offset, as far as elements can reach. Empty if no value of the type counts.
    std::vector<std::uint64_t> thresholds;

    /// An element's distance from the lowest value, times `scale`, plus `bias`, is a bin that is not beyond
    /// its own. A binary search with steps from `first_step` down finds the rest of the way: for bins of
    /// equal width, that is one comparison.
    float scale = 0;
    float bias = 0;
    std::uint32_t first_step = 0;
};

/// The edges must not decrease. Without `can_guess`, the search covers all bins.
Binning make_binning(DType dtype, std::span<const PlainNumber> edges, bool can_guess);

}  // namespace clarion::detail
