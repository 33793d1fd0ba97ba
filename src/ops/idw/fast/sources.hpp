#pragma once

#include "ops/idw/fast/cluster_tree.hpp"
#include "ops/idw/fast/tables.hpp"

#include <vector>

namespace clarion::detail::shepard::fast {

/// The numbers in one Source of idw_tables.cl.
inline std::size_t source_size(const Plan& plan, const Space& space) {
    return 2 * (space.dimensions() + (space.is_sphere() ? 1 : 0)) + round_up(plan.columns + 1, 2);
}

/// Fills `sources` with the Sources for these samples.
template <std::floating_point Real>
void pack_samples(const Job& job, const Plan& plan, const Space& space, std::span<const ValueScale> scales,
                  std::span<const Entry> samples, std::span<Real> sources);

/// A block for each node that has proxies, to make them from the sources below it.
template <std::floating_point Real>
Tables<Real> schedule_charges(const Plan& plan, const Space& space, const Chebyshev& chebyshev,
                              const ClusterTree& tree);

}  // namespace clarion::detail::shepard::fast
