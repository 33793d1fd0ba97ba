#include "ops/idw/kd_tree.hpp"

#include <gtest/gtest.h>

#include <random>

namespace clarion::test {
namespace {

namespace shepard = detail::shepard;

struct CountedNode : shepard::KdNode {
    std::size_t count = 0;
    std::size_t number = 0;
};

/// The entries' order, then each node, for a lopsided tree over the same random points.
std::vector<std::size_t> tree_built_on(std::size_t threads) {
    std::mt19937 random(1);
    std::vector<shepard::Entry> entries(3000);
    for (std::size_t index = 0; index < entries.size(); ++index)
        entries[index] = {{static_cast<double>(random() % 50), static_cast<double>(random())}, index};
    std::vector<CountedNode> nodes;
    shepard::build_kd_tree(
        {entries, threads}, 10, nodes, [](const shepard::KdSubtree& tree, CountedNode& node) {
            node.count = tree.entries.size();
            node.number = tree.number;
            return node.count <= 8 ? 0
                                   : shepard::move_lowest_first(tree.entries, tree.depth % 2, node.count / 3);
        });

    std::vector<std::size_t> described;
    described.reserve(entries.size() + 2 * nodes.size());
    for (const shepard::Entry& entry : entries) described.push_back(entry.index);
    for (std::size_t own = 0; own < nodes.size(); ++own) {
        const CountedNode& node = nodes[own];
        described.insert(described.end(), {node.count, node.to_second});
        EXPECT_EQ(node.to_second == 0, node.count <= 8);
        if (node.to_second == 0) continue;
        EXPECT_EQ(nodes.at(own + 1).count + nodes.at(own + node.to_second).count, node.count);
        EXPECT_EQ(nodes[own + 1].number, 2 * node.number);
        EXPECT_EQ(nodes[own + node.to_second].number, 2 * node.number + 1);
    }
    return described;
}

TEST(KdTree, IsTheSameOnAnyNumberOfThreads) {
    const std::vector<std::size_t> serial = tree_built_on(1);
    for (const std::size_t threads : {2, 3, 16}) EXPECT_EQ(tree_built_on(threads), serial) << threads;
}

}  // namespace
}  // namespace clarion::test
