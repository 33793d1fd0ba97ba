#pragma once

#include "ops/idw/search/coincident_samples.hpp"
#include "ops/idw/search/oriented_box.hpp"

#include <memory>

namespace clarion::detail::shepard {

/// A balanced k-d tree over a job's samples. Node 1 is the root, node n has the children 2n and 2n + 1, and
/// the leaves share the entries evenly, so that only the boxes need storing.
class BalancedTree {
public:
    /// Of 400 coincident samples, a search for 12 neighbours can take only the first 12, as ties go to the
    /// earlier row, so the tree leaves out the rest. With no limit on neighbours it keeps the first alone.
    BalancedTree(const Job& job, const Measure& measure);

    [[nodiscard]] const CoincidentSamples& coincident() const { return coincident_; }

    /// Their indices are into the job's rows.
    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

    /// Whether an entry stands for all the samples at its site. It does where neighbours are not limited,
    /// since those samples then count together or not at all.
    [[nodiscard]] bool merges_coincident() const { return merges_coincident_; }

    [[nodiscard]] std::size_t depth() const { return depth_; }

    /// Also the number of the first leaf.
    [[nodiscard]] std::size_t leaf_count() const { return std::size_t{1} << depth_; }

    /// Around the true positions of a node's samples.
    [[nodiscard]] Box box(std::size_t node) const {
        return {corners_.all()[2 * node], corners_.all()[2 * node + 1]};
    }

    /// A much tighter box around the same samples, or null.
    [[nodiscard]] const OrientedBox* oriented_box(std::size_t node) const {
        return oriented_boxes_[node].get();
    }

    [[nodiscard]] std::span<const Entry> entries_of(std::size_t node) const;

private:
    std::size_t split(std::span<Entry> own, std::size_t node, double slack);

    Entries memory_;
    std::span<Entry> entries_ = memory_.all();
    CoincidentSamples coincident_;
    bool merges_coincident_;
    std::size_t depth_ = 0;
    UnfilledArray<Point> corners_;
    std::vector<std::unique_ptr<OrientedBox>> oriented_boxes_;
};

}  // namespace clarion::detail::shepard
