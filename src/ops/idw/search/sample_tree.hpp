#pragma once

#include "ops/idw/search/turned_box.hpp"

#include <memory>

namespace clarion::detail::shepard {

/// A balanced k-d tree over a job's samples. Node 1 is the root, node n has the children 2n and 2n + 1, and
/// the leaves share the entries evenly, so that only the boxes need storing.
class SampleTree {
public:
    /// Leaves out the twins that so many earlier ones hide from every neighbourhood, or that the first stands
    /// for.
    SampleTree(const Job& job, const Measure& measure);

    [[nodiscard]] const Twins& twins() const { return twins_; }
    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

    /// Whether an entry stands for all its twins, as it can where they count together or not at all.
    [[nodiscard]] bool merges_twins() const { return merges_twins_; }

    [[nodiscard]] std::size_t depth() const { return depth_; }

    /// Also the number of the first leaf.
    [[nodiscard]] std::size_t leaf_count() const { return std::size_t{1} << depth_; }

    /// Around the true positions of a node's samples.
    [[nodiscard]] const Box& box(std::size_t node) const { return boxes_[node]; }

    /// A much tighter one, or null.
    [[nodiscard]] const TurnedBox* turned_box(std::size_t node) const { return turned_boxes_[node].get(); }

    [[nodiscard]] std::span<const Entry> entries_of(std::size_t node) const;

private:
    void split(std::size_t node, double slack, std::size_t threads);

    std::vector<Entry> entries_;
    Twins twins_;
    bool merges_twins_;
    std::size_t depth_ = 0;
    std::vector<Box> boxes_;
    std::vector<std::unique_ptr<TurnedBox>> turned_boxes_;
};

}  // namespace clarion::detail::shepard
