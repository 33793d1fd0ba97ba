#pragma once

#include "ops/idw/fast/cluster_tree.hpp"

#include <array>
#include <vector>

namespace clarion::detail::shepard::fast {

/// Nearby targets: a rectangle of a grid, or a run of scattered targets in their sorted row.
struct Patch {
    std::size_t left;
    std::size_t top;
    std::size_t width;
    std::size_t height;
    std::size_t depth;
    Region region;

    [[nodiscard]] std::size_t size() const { return width * height; }
};

/// The tree of a batch's targets, which grows only where it is asked to.
class Patches {
public:
    Patches(const Places& targets, const Space& space);

    [[nodiscard]] const Places& targets() const { return targets_; }
    [[nodiscard]] bool is_grid() const { return targets_.is_grid(); }

    /// Patches of no more than this size that cover the targets.
    [[nodiscard]] std::vector<Patch> windows(std::size_t most_targets) const;

    /// Sorts the patch's own targets, so threads may split different patches at once.
    [[nodiscard]] std::array<Patch, 2> split(const Patch& patch) const;

    /// The converted coordinates of a patch's columns, rows or scattered targets, once it is split no more.
    [[nodiscard]] std::vector<double> coordinates(const Patch& patch, std::size_t axis) const;

    /// The batch's number for the target at this position.
    [[nodiscard]] std::size_t target_at(std::size_t x, std::size_t y) const {
        return is_grid() ? y * targets_.width() + x : entries_.all()[x].index;
    }

private:
    [[nodiscard]] Patch bounded(Patch patch) const;

    const Places& targets_;
    const Space& space_;
    Entries entries_;
};

}  // namespace clarion::detail::shepard::fast
