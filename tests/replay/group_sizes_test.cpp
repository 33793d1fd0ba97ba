#include "replay/group_sizes.hpp"

#include <random>

#include "support/support.hpp"

namespace clarion::test {
namespace {

TEST(GroupSizes, AreTheLargestDivisorsOrPowersOfTwo) {
    using Groups = std::vector<replay::Sizes>;
    EXPECT_EQ(replay::group_sizes_to_try({1000}, false, 256, {256, 256, 64}),
              (Groups{{25}, {50}, {125}, {250}}));
    EXPECT_EQ(replay::group_sizes_to_try({101}, true, 256, {256, 256, 64}),
              (Groups{{16}, {32}, {64}, {128}}));
    EXPECT_EQ(replay::group_sizes_to_try({8, 4}, false, 256, {256, 256, 64}),
              (Groups{{4, 4}, {8, 2}, {8, 4}}));
}

TEST(GroupSizes, AlwaysExistAndFit) {
    std::mt19937 random(1);
    for (int round = 0; round < 300; ++round) {
        replay::Sizes items(1 + random() % 3);
        for (auto& length : items) length = static_cast<std::int64_t>(1 + random() % 2000);
        const std::size_t most = 1 + random() % 1024;
        const auto groups = replay::group_sizes_to_try(items, false, most, {1024, 1024, 64});
        ASSERT_FALSE(groups.empty());
        for (const replay::Sizes& group : groups) {
            std::size_t size = 1;
            for (std::size_t axis = 0; axis < items.size(); ++axis) {
                ASSERT_EQ(items[axis] % group.at(axis), 0);
                size *= group[axis];
            }
            ASSERT_LE(size, most);
            ASSERT_TRUE(group.size() < 3 || group[2] <= 64);
        }
    }
}

}  // namespace
}  // namespace clarion::test
