#include "ops/idw/kd_tree.hpp"
#include "ops/idw/repeats.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <random>

namespace clarion::test {
namespace {

namespace shepard = detail::shepard;

struct CountedNode : shepard::KdNode {
    std::size_t count = 0;
    std::size_t number = 0;
};

/// The entries' order, then each node, for a lopsided tree over the same random points.
std::vector<std::size_t> tree_built_with(std::size_t most_for_a_thread) {
    std::mt19937 random(1);
    std::vector<shepard::Entry> entries(3000);
    for (std::size_t index = 0; index < entries.size(); ++index)
        entries[index] = {{static_cast<double>(random() % 50), static_cast<double>(random())}, index};
    const std::vector<CountedNode> nodes = shepard::build_kd_tree<CountedNode>(
        entries,
        [](const shepard::KdSubtree& tree, CountedNode& node) {
            node.count = tree.entries.size();
            node.number = tree.number;
            return node.count <= 8 ? 0
                                   : shepard::move_lowest_first(tree.entries, tree.depth % 2, node.count / 3);
        },
        most_for_a_thread);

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

TEST(KdTree, IsTheSameHoweverThreadsShareIt) {
    const std::vector<std::size_t> serial = tree_built_with(3000);
    for (const std::size_t most : {1, 10, 700}) EXPECT_EQ(tree_built_with(most), serial) << most;
}

/// Sizes around a word of bits and a thread's block; with few and with many distinct keys; random, rising and
/// falling.
void for_each_list(const std::function<void(std::vector<shepard::Entry>&, std::mt19937&)>& test) {
    std::mt19937 random(2);
    for (const std::size_t size : {1, 2, 3, 63, 64, 65, 128, 511, 512, 5000, 16'384, 70'001}) {
        for (const unsigned keys : {1U, 3U, 1'000'000U}) {
            for (const int order : {0, 1, -1}) {
                SCOPED_TRACE(testing::Message() << size << " entries, " << keys << " keys, order " << order);
                std::vector<shepard::Entry> entries(size);
                for (std::size_t index = 0; index < size; ++index) {
                    const std::size_t key = order == 0 ? random() % keys : index * keys / size;
                    entries[index] = {{0, static_cast<double>(key) * (order < 0 ? -1 : 1), 0}, index};
                }
                const std::vector<shepard::Entry> before = entries;
                test(entries, random);
                std::vector<bool> seen(size);
                for (const auto& [position, index] : entries)
                    seen[index] = position == before[index].position;
                ASSERT_EQ(std::ranges::count(seen, true), size);
            }
        }
    }
}

double key_of(const shepard::Entry& entry) {
    return entry.position[1];
}

TEST(KdTree, PartitionsAtAPivot) {
    for_each_list([](std::vector<shepard::Entry>& entries, std::mt19937& random) {
        for (const double pivot : {key_of(entries[random() % entries.size()]), 1e9, -1e9}) {
            const auto is_below = [&](const shepard::Entry& entry) { return key_of(entry) < pivot; };
            EXPECT_EQ(shepard::move_below_first(entries, 1, pivot), std::ranges::count_if(entries, is_below));
            EXPECT_TRUE(std::ranges::is_partitioned(entries, is_below));
        }
    });
}

TEST(KdTree, SelectsTheLowest) {
    for_each_list([](std::vector<shepard::Entry>& entries, std::mt19937& random) {
        for (const std::size_t count : {entries.size() / 2, random() % entries.size(), entries.size() - 1}) {
            ASSERT_EQ(shepard::move_lowest_first(entries, 1, count), count);
            if (count == 0) continue;
            EXPECT_LE(key_of(std::ranges::max(std::span(entries).first(count), {}, key_of)),
                      key_of(std::ranges::min(std::span(entries).subspan(count), {}, key_of)));
        }
    });
}

TEST(Repeats, AreFoundInOrderAmongManySites) {
    std::mt19937 random(3);
    std::vector<shepard::Point> sites(70'000);
    for (shepard::Point& site : sites)
        site = {static_cast<double>(random() % 300), static_cast<double>(random() % 300)};
    std::map<shepard::Point, std::size_t> firsts;
    std::map<std::size_t, std::vector<std::size_t>> expected;
    for (std::size_t index = 0; index < sites.size(); ++index) {
        const auto [known, is_new] = firsts.emplace(sites[index], index);
        if (!is_new) expected[known->second].push_back(index);
    }
    std::map<std::size_t, std::vector<std::size_t>> found;
    shepard::for_each_coincident(
        sites.size(), [&](std::size_t index) { return sites[index]; },
        [&](std::size_t first, std::size_t index) { found[first].push_back(index); });
    EXPECT_EQ(found, expected);
}

}  // namespace
}  // namespace clarion::test
