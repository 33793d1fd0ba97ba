#pragma once

#include "ops/common/parallel.hpp"
#include "ops/idw/places.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace clarion::detail::shepard {

/// A sample or a target in a k-d tree, with the number that its owner knows it by.
struct Entry {
    Point position;
    std::size_t index;
};

using Entries = UnfilledArray<Entry>;

// These three share many entries among the host's threads. The order that they leave does not depend on that.

Box bounds_of(std::span<const Entry> entries);

/// Moves the entries below `pivot` before the others, and says how many those are.
std::size_t move_below_first(std::span<Entry> entries, std::size_t axis, double pivot);

/// Moves the `count` lowest entries before the others, and gives `count`.
std::size_t move_lowest_first(std::span<Entry> entries, std::size_t axis, std::size_t count);

/// Nodes are stored depth first, so a node's first child comes next.
struct KdNode {
    std::uint32_t to_second = 0;  ///< From it to its second child; 0 in a leaf.
};

struct KdSubtree {
    std::span<Entry> entries;
    std::size_t depth = 0;
    std::size_t number = 1;  ///< The children of n are 2n and 2n + 1.

    [[nodiscard]] std::array<KdSubtree, 2> children(std::size_t in_first) const {
        return {{{entries.first(in_first), depth + 1, 2 * number},
                 {entries.subspan(in_first), depth + 1, 2 * number + 1}}};
    }
};

/// Splits the large nodes at the top level by level, and then grows each small subtree on one thread.
template <class Node, class Split>
class KdBuilder {
public:
    KdBuilder(std::size_t most_for_a_thread, const Split& split)
        : most_for_a_thread_(most_for_a_thread), split_(split) {}

    std::vector<Node> build(std::span<Entry> entries) && {
        branches_.push_back({{entries}});
        for (std::size_t level = 0; level < branches_.size();) level = split_level(level);
        for_each_task(branches_.size(), [&](std::size_t index) {
            if (is_large(branches_[index])) return;
            // Not in place: the vectors of neighbouring branches share a cache line.
            std::vector<Node> nodes;
            grow(branches_[index].tree, nodes);
            branches_[index].nodes = std::move(nodes);
        });
        std::size_t count = 0;
        for (const Branch& branch : branches_) count += branch.nodes.size();
        std::vector<Node> nodes;
        nodes.reserve(count);
        gather(branches_.front(), nodes);
        return nodes;
    }

private:
    /// One large node, or a whole small subtree.
    struct Branch {
        KdSubtree tree;
        std::vector<Node> nodes{};
        std::size_t in_first = 0;
        std::size_t first_child = 0;
    };

    [[nodiscard]] bool is_large(const Branch& branch) const {
        return branch.tree.entries.size() > most_for_a_thread_;
    }

    /// Takes the branches from `begin` on, and gives where their children start.
    std::size_t split_level(std::size_t begin) {
        const std::size_t end = branches_.size();
        for_each_task(end - begin, [&](std::size_t index) {
            Branch& branch = branches_[begin + index];
            if (is_large(branch)) branch.in_first = split_(branch.tree, branch.nodes.emplace_back());
        });
        for (std::size_t index = begin; index < end; ++index) {
            if (branches_[index].in_first == 0) continue;
            branches_[index].first_child = branches_.size();
            for (const KdSubtree& child : branches_[index].tree.children(branches_[index].in_first))
                branches_.push_back({child});
        }
        return end;
    }

    void grow(const KdSubtree& tree, std::vector<Node>& nodes) const {
        const std::size_t own = nodes.size();
        const std::size_t in_first = split_(tree, nodes.emplace_back());
        if (in_first == 0) return;
        const auto [first, second] = tree.children(in_first);
        grow(first, nodes);
        nodes[own].to_second = static_cast<std::uint32_t>(nodes.size() - own);
        grow(second, nodes);
    }

    void gather(const Branch& branch, std::vector<Node>& nodes) const {
        const std::size_t own = nodes.size();
        nodes.insert(nodes.end(), branch.nodes.begin(), branch.nodes.end());
        if (branch.first_child == 0) return;
        gather(branches_[branch.first_child], nodes);
        nodes[own].to_second = static_cast<std::uint32_t>(nodes.size() - own);
        gather(branches_[branch.first_child + 1], nodes);
    }

    std::size_t most_for_a_thread_;
    const Split& split_;
    std::vector<Branch> branches_;
};

/// The nodes of a tree, which derive from KdNode. `split(subtree, node)` is the policy: it moves the first
/// child's entries to the front and says how many they are, or 0 for a leaf. Several threads call it at once;
/// the tree is the same however many they are, and whatever `most_for_a_thread` is.
template <class Node, class Split>
std::vector<Node> build_kd_tree(std::span<Entry> entries, const Split& split,
                                std::size_t most_for_a_thread = 0) {
    if (most_for_a_thread == 0) most_for_a_thread = std::max<std::size_t>(2048, entries.size() / 96);
    return KdBuilder<Node, Split>(most_for_a_thread, split).build(entries);
}

}  // namespace clarion::detail::shepard
