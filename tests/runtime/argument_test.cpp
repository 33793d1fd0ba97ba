#include <clarion/argument.hpp>
#include <clarion/range.hpp>

#include <cmath>
#include <cstring>

#include "support/support.hpp"

namespace clarion::test {
namespace {

template <class T>
T as_parameter(const std::string& type, const std::vector<PlainNumber>& numbers) {
    const Parameter parameter{"p", type, Parameter::Space::value, false,
                              DType::from_kernel_name(type).value_or(DType{})};
    const Argument argument = Argument::from_numbers("k", 0, parameter, numbers);
    T value;
    std::memcpy(&value, argument.value().data(), sizeof value);
    return value;
}

TEST(PlainNumbers, TakeTheTypeOfTheirParameter) {
    EXPECT_EQ(as_parameter<std::int8_t>("char", {-128}), -128);
    EXPECT_EQ(as_parameter<std::uint64_t>("ulong", {~std::uint64_t{0}}), ~std::uint64_t{0});
    EXPECT_EQ(as_parameter<float>("float", {3}), 3.0F);
    EXPECT_EQ(as_parameter<float>("float", {0.1}), 0.1F);
    EXPECT_EQ(as_parameter<float>("float", {HUGE_VAL}), HUGE_VALF);
    EXPECT_EQ(as_parameter<cl_half>("half", {-2.0}), 0xc000);
    using Four = std::array<int, 4>;
    EXPECT_EQ(as_parameter<Four>("int3", {1, 2, 3}), (Four{1, 2, 3, 0}));
    EXPECT_EQ(as_parameter<Four>("int4", {7}), (Four{7, 7, 7, 7}));
}

TEST(PlainNumbers, AreRefusedWhereTheyWouldChange) {
    const auto expect_refused = [](const std::string& type, const std::vector<PlainNumber>& numbers,
                                   const std::string& reason) {
        EXPECT_THAT([&] { as_parameter<char>(type, numbers); },
                    testing::ThrowsMessage<ArgumentError>(mentions("'p' is " + type, reason)));
    };
    expect_refused("uchar", {256}, "outside its range");
    expect_refused("uint", {-1}, "outside its range");
    expect_refused("long", {~std::uint64_t{0}}, "outside its range");
    expect_refused("float", {1e39}, "outside its range");
    expect_refused("half", {70000}, "outside its range");
    expect_refused("int", {2.5}, "pass an integer");
    expect_refused("int4", {1, 2, 3}, "3 numbers");
    expect_refused("Table", {1}, "a number");
}

TEST(RangeOf, TakesOneToThreeSizes) {
    using Sizes = std::vector<std::int64_t>;
    EXPECT_EQ(to_string(Range::of(Sizes{30, 8}, Sizes{16, 4}, true)), "32x8 in groups of 16x4");
    EXPECT_FALSE(Range::of(Sizes{2, 3, 4}).has_group());
    EXPECT_THROW(Range::of(Sizes{1, 2, 3, 4}), ArgumentError);
    EXPECT_THROW(Range::of(Sizes{-1}), ArgumentError);
}

}  // namespace
}  // namespace clarion::test
