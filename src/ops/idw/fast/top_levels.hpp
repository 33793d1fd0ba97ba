#pragma once

#include "ops/idw/fast/space.hpp"
#include "ops/idw/kd_tree.hpp"

#include <map>
#include <span>

namespace clarion::detail::shepard::fast {

/// Many samples, sorted into the top levels of their tree as they are first read. Cutting them level by level
/// would take three passes through memory for each; here a few thousand picked samples show where the cuts
/// lie.
class TopLevels {
public:
    /// With few samples there are no such levels, and the entries keep the order of `rows`.
    TopLevels(const Space& space, std::span<const double> coordinates, std::span<const std::size_t> rows,
              std::span<Entry> entries);

    /// The entries of a subtree's first child if they are already apart from the second's, or else 0.
    [[nodiscard]] std::size_t in_first(const KdSubtree& tree) const;

private:
    std::map<std::size_t, std::size_t> in_first_;  ///< By KdSubtree::number.
};

}  // namespace clarion::detail::shepard::fast
