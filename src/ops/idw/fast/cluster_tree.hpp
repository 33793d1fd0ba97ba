#pragma once

#include "ops/idw/fast/fast_plan.hpp"
#include "ops/idw/fast/space.hpp"
#include "ops/idw/fast/top_levels.hpp"
#include "ops/idw/kd_tree.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace clarion::detail::shepard::fast {

/// Moves the entries of one half of a region before the others, and says how many those are: some, never all.
/// Cutting at the midpoint keeps boxes near cubes; past a depth that only contrived places reach, it cuts at
/// the median.
std::size_t halve(std::span<Entry> entries, const Region& region, std::size_t depth);

/// A job's samples in a binary tree of tight boxes. For leave-one-out they are the MergedSamples.
class ClusterTree {
public:
    struct Node : KdNode {
        Region region{};
        std::uint32_t first = 0;  ///< Its samples, among entries().
        std::uint32_t count = 0;
        std::uint32_t proxies = 0;  ///< Where they start, counting on from the samples; 0 if it has none.
        bool has_proxies_below = false;

        [[nodiscard]] bool is_leaf() const { return to_second == 0; }
        [[nodiscard]] std::array<const Node*, 2> children() const { return {this + 1, this + to_second}; }
    };

    ClusterTree(const Job& job, const Plan& plan, const Space& space);

    [[nodiscard]] const Node& root() const { return nodes_.front(); }
    [[nodiscard]] std::span<const Entry> entries() const { return entries_.all(); }

    /// The samples and all proxies.
    [[nodiscard]] std::size_t source_count() const { return source_count_; }

    /// Every point of the region has a sample, or two, within this distance.
    [[nodiscard]] double nearest_bound(const Region& region, bool two_samples) const;

private:
    void join_regions(std::size_t index, const TopLevels& top, const KdSubtree& tree);
    std::size_t assign_proxies(std::size_t index);
    void search(const Node& node, const Region& place, double slack, std::span<double> nearest) const;

    const Plan& plan_;
    const Space& space_;
    Entries entries_;
    std::vector<Node> nodes_;
    std::size_t source_count_ = 0;
};

}  // namespace clarion::detail::shepard::fast
