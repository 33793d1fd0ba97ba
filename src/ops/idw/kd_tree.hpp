#pragma once

#include "ops/common/parallel.hpp"
#include "ops/idw/places.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace clarion::detail::shepard {

/// A sample or a target in a k-d tree, with the number that its owner knows it by.
struct Entry {
    Point position;
    std::size_t index;
};

inline Box bounds_of(std::span<const Entry> entries) {
    Box box;
    for (const Entry& entry : entries) box.add(entry.position);
    return box;
}

/// Moves the entries below `pivot` before the others, and says how many those are. Swapping every entry is
/// quicker than std::partition, whose branch cannot be predicted.
inline std::size_t move_below_first(std::span<Entry> entries, std::size_t axis, double pivot) {
    std::size_t below = 0;
    for (Entry& entry : entries) {
        const bool is_below = entry.position[axis] < pivot;
        std::swap(entry, entries[below]);
        below += static_cast<std::size_t>(is_below);
    }
    return below;
}

/// Moves the `count` lowest entries before the others, and gives `count`.
inline std::size_t move_lowest_first(std::span<Entry> entries, std::size_t axis, std::size_t count) {
    std::ranges::nth_element(entries, entries.begin() + static_cast<std::ptrdiff_t>(count), {},
                             [axis](const Entry& entry) { return entry.position[axis]; });
    return count;
}

/// Nodes are stored depth first, so a node's first child comes next.
struct KdNode {
    std::uint32_t to_second = 0;  ///< From it to its second child; 0 in a leaf.
};

struct KdSubtree {
    std::span<Entry> entries;
    std::size_t threads = 1;
    std::size_t depth = 0;
    std::size_t number = 1;  ///< The children of n are 2n and 2n + 1.
};

/// Builds a tree in parallel, and appends its nodes, which derive from KdNode. `split(subtree, node)` is the
/// policy: it moves the first child's entries to the front and says how many they are, or 0 for a leaf.
/// Children get a thread each if both have `least_for_a_thread` entries; the tree is the same either way.
template <class Node, class Split>
void build_kd_tree(const KdSubtree& tree, std::size_t least_for_a_thread, std::vector<Node>& nodes,
                   const Split& split) {
    const std::size_t own = nodes.size();
    const std::size_t count = split(tree, nodes.emplace_back());
    if (count == 0) return;

    KdSubtree first{tree.entries.first(count), tree.threads, tree.depth + 1, 2 * tree.number};
    KdSubtree second{tree.entries.subspan(count), tree.threads, first.depth, first.number + 1};
    std::vector<Node> second_nodes;
    std::future<void> background;
    if (tree.threads > 1 && std::min(count, second.entries.size()) >= least_for_a_thread) {
        second.threads /= 2;
        first.threads -= second.threads;
        background = in_background([&] { build_kd_tree(second, least_for_a_thread, second_nodes, split); });
    }
    build_kd_tree(first, least_for_a_thread, nodes, split);
    nodes[own].to_second = static_cast<std::uint32_t>(nodes.size() - own);
    if (!background.valid()) return build_kd_tree(second, least_for_a_thread, nodes, split);
    background.get();
    nodes.insert(nodes.end(), second_nodes.begin(), second_nodes.end());
}

}  // namespace clarion::detail::shepard
