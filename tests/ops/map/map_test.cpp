#include <clarion/map.hpp>

#include <random>

#include "support/support.hpp"

namespace clarion::test {
namespace {

using testing::ElementsAre;

TEST(Map, SquaresArraysOfAnyLength) {
    std::mt19937 random(1);
    for (const std::size_t length : {0, 1, 255, 1024, 1025, 4096, 4097, 100'003}) {
        std::vector<float> values(length);
        for (float& value : values) value = std::normal_distribution<float>()(random);
        const std::vector<float> squares = map(Context(), "x * x", values);
        for (float& value : values) value *= value;
        EXPECT_EQ(squares, values) << length;
    }
}

TEST(Map, MixesBuffersHostArraysNumbersAndTheIndex) {
    const Context context;
    const auto y = context.upload(std::vector{1, 2, 3});
    const std::vector<float> result =
        map(context, "x * y + z + w * i", 10, y, std::array{0.5F, 0.25F, 0.0F}, 100.0F);
    EXPECT_THAT(result, ElementsAre(10.5, 120.25, 230));
}

TEST(Map, StaysOnTheDeviceAndWorksInPlace) {
    const Context context;
    const auto bytes = context.upload(std::vector<std::uint8_t>{0, 128, 255});
    const Buffer<float> halves = map<float>(context, "x / 2.0f  // a comment", bytes);
    map_into(context, halves, "x > 100 ? -x : x", halves);
    EXPECT_THAT(halves.download(), ElementsAre(0, 64, -127.5));
    map_into(context, bytes, "i + 1");
    EXPECT_THAT(bytes.download(), ElementsAre(1, 2, 3));
}

TEST(Map, TheIndexIsSigned) {
    EXPECT_THAT(map<float>(Context(), "x * (i - 2)", std::vector{1, 2, 3}), ElementsAre(-2, -2, 0));
}

TEST(Map, TakesVectorElements) {
    const std::vector<cl_float2> points{{{3, 4}}, {{5, 12}}};
    EXPECT_THAT(map<float>(Context(), "dot(x, x)", points), ElementsAre(25, 169));
}

TEST(Map, ANewNumberNeedsNoNewBuild) {
    const Context context;
    EXPECT_THAT(map(context, "x * y", std::vector{2}, 3), ElementsAre(6));
    const SetupCounts before = context.setup_counts();
    EXPECT_THAT(map(context, "x * y", std::vector{2, 3}, 4), ElementsAre(8, 12));
    const SetupCounts after = context.setup_counts();
    EXPECT_EQ(after.programs_compiled + after.programs_loaded,
              before.programs_compiled + before.programs_loaded);
}

TEST(Map, ExplainsMistakes) {
    const Context context;
    const std::vector two{1, 2};
    EXPECT_THAT(message_of([&] { return map(context, "x + y", two, std::vector{1}); }),
                mentions("input y has 1 elements", "has 2"));
    EXPECT_THAT(message_of([&] { return map(context, "x + y", std::vector<int>{}, two); }),
                mentions("input x has 0 elements"));
    EXPECT_THAT(message_of<BuildError>([&] { return map(context, "x + y", two); }),
                mentions("| x + y\n      |     ^"));
}

}  // namespace
}  // namespace clarion::test
