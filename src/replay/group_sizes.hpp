#pragma once

#include "replay/launch_spec.hpp"

namespace clarion::replay {

/// The work-group sizes worth timing: along each dimension, the largest divisor up to each power of two. With
/// `round_up`, the powers of two themselves.
std::vector<Sizes> group_sizes_to_try(const Sizes& items, bool round_up, std::size_t most_items,
                                      const std::array<std::size_t, 3>& most_extent);

}  // namespace clarion::replay
