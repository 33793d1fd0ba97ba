#pragma once

#include "ops/idw/fast/cluster_tree.hpp"
#include "ops/idw/results.hpp"

#include <array>
#include <vector>

namespace clarion::detail::shepard::fast {

/// Nearby targets: a rectangle of a grid, or a run of scattered targets in their sorted row.
struct Patch : Rectangle {
    std::size_t depth;
    Region region;
};

/// The tree of a batch's targets, which grows only where it is asked to.
class Patches {
public:
    Patches(const Places& targets, const Space& space);

    [[nodiscard]] const Places& targets() const { return targets_; }
    [[nodiscard]] bool is_grid() const { return targets_.is_grid(); }

    /// Patches of no more than this size that cover the targets; a grid's come from the top down.
    [[nodiscard]] std::vector<Patch> cut(std::size_t most_targets) const;

    /// Sorts the patch's own targets, so threads may split different patches at once.
    [[nodiscard]] std::array<Patch, 2> split(const Patch& patch) const;

    /// The converted coordinates of a patch's columns, rows or scattered targets, once it is split no more.
    [[nodiscard]] std::vector<double> coordinates(const Patch& patch, std::size_t axis) const;

    /// The batch's number for the scattered target at this position in the sorted row.
    [[nodiscard]] std::size_t target_at(std::size_t position) const { return entries_.all()[position].index; }

private:
    [[nodiscard]] Patch bounded(Patch patch) const;

    const Places& targets_;
    const Space& space_;
    Entries entries_;
};

}  // namespace clarion::detail::shepard::fast
