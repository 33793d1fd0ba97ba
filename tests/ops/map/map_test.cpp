#include <clarion/map.hpp>

#include <cmath>
#include <numeric>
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

TEST(Map, ReadsSlicesBeforeItOverwritesThem) {
    const Context context;
    std::vector<int> values(50'000);
    std::iota(values.begin(), values.end(), 5);
    for (const std::size_t shift : {0, 1, 1024}) {
        const Buffer<int> buffer = context.upload(values);
        const Buffer<int> front = buffer.slice(0, 40'000);
        const Buffer<int> shifted = buffer.slice(shift, 40'000);
        const auto moved = static_cast<int>(shift);
        const Buffer<int> elsewhere = map(context, "x - y - i", shifted, DeviceScalar(buffer.slice(3, 1)));
        EXPECT_THAT(elsewhere.download(), testing::Each(moved - 3));
        map_into(context.new_queue(), shifted, "x - y - i", front, DeviceScalar(shifted.slice(0, 1)));
        EXPECT_THAT(shifted.download(), testing::Each(-moved));
    }
}

TEST(Map, TheIndexIsSigned) {
    EXPECT_THAT(map<float>(Context(), "x * (i - 2)", std::vector{1, 2, 3}), ElementsAre(-2, -2, 0));
}

TEST(Map, TakesVectorElements) {
    const std::vector<cl_float2> points{{{3, 4}}, {{5, 12}}};
    EXPECT_THAT(map<float>(Context(), "dot(x, x)", points), ElementsAre(25, 169));
}

TEST(Map, AFloatingResultMakesTheArithmeticFloating) {
    const std::vector<std::uint16_t> red{1000, 5}, infrared{3000, 3};
    EXPECT_THAT(map<float>(Context(), "(x - y) / (x + y) + i / 4", red, infrared), ElementsAre(-0.5, 0.5));
}

TEST(Map, ConvertsVectorsOfIntegersToo) {
    const std::vector<cl_uchar4> pixels{{{3, 6, 9, 12}}};
    const auto result = map<cl_float4>(
        Context(), "x / x.wwww * 0.5 + (float4)(x.x / 2, x.hi.x, length(x.xw + 2 * x.xx) > 20, y)", pixels,
        7);
    EXPECT_THAT(result[0].s, ElementsAre(1.625, 9.25, 1.375, 7.5));
}

TEST(Map, RefusesAnIntegerResultThatWouldLoseValuesUnlessItIsNamed) {
    const Context context;
    const std::vector<std::uint8_t> bytes{200, 7};
    const auto refusal = [&](const auto& where, std::string_view expression, auto number) {
        return message_of<ArgumentError>([&] { return map(where, expression, bytes, number); });
    };
    for (const char* floating :
         {"x * 1.5", "x * 1e1f", "sqrt(x)", "(float)x", "y ? M_PI : x", "convert_float(x)"})
        EXPECT_THAT(refusal(context, floating, 1), mentions("is floating", "map<float>()"));
    EXPECT_THAT(refusal(DeviceGroup(context), "x * y", 1.5F), mentions("is floating"));
    EXPECT_THAT(refusal(context, "x + y", 300), mentions("the number y"));
    EXPECT_THAT(refusal(context, "x + y", -1), mentions("the number y"));

    EXPECT_THAT(map<std::uint8_t>(context, "x * 1.5f", bytes), ElementsAre(255, 10));
    EXPECT_THAT(map(context, "x / y + (x > 7.5f) + (uchar)sqrt(x) + 0xe", bytes, 2), ElementsAre(129, 19));
}

TEST(Map, ADeviceWithoutDoublesTakesANumberButNoArrayOfThem) {
    Device lesser = Context().device();
    lesser.fp64 = false;
    const Context context = Context::isolated(lesser);
    EXPECT_THAT(map<float>(context, "x / 2 * y", std::vector{1, 3}, 0.5), ElementsAre(0.25, 0.75));
    EXPECT_THAT(message_of<ArgumentError>([&] { return map<double>(context, "x", std::vector{1}); }),
                mentions("the result is of doubles", "float32"));
    EXPECT_THAT(message_of<ArgumentError>([&] { return map<float>(context, "x", std::vector{1.0}); }),
                mentions("input x is of doubles"));
    EXPECT_THAT(message_of<ArgumentError>([&] { return map(context, "x * y", std::vector{1.0F}, 1e300); }),
                mentions("beyond a float's range"));
}

TEST(Map, CallsTheDriversLongMathFunctions) {
    const std::vector x{0.5F, 2.0F, 7.25F};
    const std::vector<float> result = map(Context(), "exp2(1.5f * log2(x)) + pow(x, 0.3f) * sin(x)", x);
    for (std::size_t i = 0; i < x.size(); ++i)
        EXPECT_NEAR(result[i], std::pow(x[i], 1.5) + std::pow(x[i], 0.3) * std::sin(x[i]), 1e-4);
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
                mentions("input y has 1 elements", "needs 2"));
    EXPECT_THAT(message_of([&] { return map(context, "x + y", std::vector<int>{}, two); }),
                mentions("input x has 0 elements"));
    EXPECT_THAT(message_of<BuildError>([&] { return map(context, "x + y", two); }),
                mentions("| x + y\n      |     ^"));
}

}  // namespace
}  // namespace clarion::test
