#pragma once

#include "ops/idw/job.hpp"

#include <optional>
#include <string>

namespace clarion::detail::shepard::fast {

struct Plan {
    bool approximate;       ///< Otherwise every target takes every sample as it is.
    bool floats;            ///< Single precision still takes doubles at a high power, or a vast extent.
    bool defers_to_search;  ///< At a high power few samples count, so targets among them are searched.
    bool regional;          ///< REGIONAL of idw_distance.cl.
    std::string build_options;
    std::size_t columns;  ///< The job's, rounded up so that few kernels serve all counts.
    std::size_t order;    ///< A box's proxies along each axis,
    std::size_t proxies;  ///< and in all.

    std::size_t most_direct_samples;  ///< A node with more gets proxies,
    std::size_t most_direct_targets;  ///< as does a patch with more.
    std::size_t leaf_samples;         ///< A node with no more is not split,
    std::size_t leaf_targets;         ///< nor is a patch with no more,
    std::size_t leaf_pairs;           ///< or one that has no more pairs left to sum.
    std::size_t window_targets;       ///< On the device at one time,
    std::size_t root_targets;         ///< in patches of up to this many, which a host thread each schedules.

    std::size_t team_size;  ///< The work-items of one block.
    std::size_t group_size;
    std::size_t block_points;
    std::size_t block_sources;
    std::size_t pairs_per_launch;

    /// Weights stay below 2 to this, which leaves room to sum them.
    [[nodiscard]] int weight_octaves() const { return floats ? 90 : 800; }
};

/// Nothing where the device's numbers cannot keep the error bound, or its buffers cannot hold the tree.
std::optional<Plan> make_plan(const Device& device, const Job& job, bool approximate);

/// The same program and group, with limits so low that a TinyJob needs proxies on both sides, and rounds.
Plan plan_for_tiny_job(Plan plan);

/// Whether a plan that approximates promises to beat summing every pair.
bool beats_direct_sums(const Device& device, const Job& job, const Plan& plan);

}  // namespace clarion::detail::shepard::fast
