#pragma once

#include "ops/idw/passes.hpp"
#include "ops/idw/search/balanced_tree.hpp"

namespace clarion::detail::shepard {

/// The last resort, in extended precision: for a device without doubles, and for what doubles cannot settle.
void search_on_host(const Job& job, const Measure& measure, const BalancedTree& tree, const Batch& batch,
                    std::span<const std::size_t> targets);

}  // namespace clarion::detail::shepard
