#include <random>

#include "cli/common/compiler_log.hpp"
#include "cli/run/group_sizes.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

TEST(CompilerLog, KeepsClangsFormWithTheUsersPaths) {
    const cli::PathSpellings spellings{{"source:", "<command line>:"}, {"/home/me/", ""}};
    EXPECT_EQ(cli::log_for_editors("In file included from source:1:\n"
                                   "In file included from /home/me/k.cl:2:\n"
                                   "/home/me/lib/a.h:3:5: error: bad\n  x = /home/me/y;\n    ^\n"
                                   "ptxas info    : Used 8 registers\n",
                                   spellings),
              "In file included from k.cl:2:\nlib/a.h:3:5: error: bad\n  x = /home/me/y;\n    ^\n"
              "ptxas info    : Used 8 registers\n");
}

TEST(CompilerLog, DropsNvidiasRemarkOnItsOwnAttribute) {
    EXPECT_EQ(
        cli::log_for_editors("(): Warning: Function twice is a kernel, so overriding noinline attribute. "
                             "The function may be inlined when called.\nk.cl:1:2: warning: careful\n",
                             {}),
        "k.cl:1:2: warning: careful\n");
}

TEST(GroupSizes, AreTheLargestDivisorsOrPowersOfTwo) {
    using Groups = std::vector<cli::Sizes>;
    EXPECT_EQ(cli::group_sizes_to_try({1000}, false, 256, {256, 256, 64}),
              (Groups{{25}, {50}, {125}, {250}}));
    EXPECT_EQ(cli::group_sizes_to_try({101}, true, 256, {256, 256, 64}), (Groups{{16}, {32}, {64}, {128}}));
    EXPECT_EQ(cli::group_sizes_to_try({8, 4}, false, 256, {256, 256, 64}), (Groups{{4, 4}, {8, 2}, {8, 4}}));
}

TEST(GroupSizes, AlwaysExistAndFit) {
    std::mt19937 random(1);
    for (int round = 0; round < 300; ++round) {
        cli::Sizes items(1 + random() % 3);
        for (auto& length : items) length = static_cast<std::int64_t>(1 + random() % 2000);
        const std::size_t most = 1 + random() % 1024;
        const auto groups = cli::group_sizes_to_try(items, false, most, {1024, 1024, 64});
        ASSERT_FALSE(groups.empty());
        for (const cli::Sizes& group : groups) {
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
