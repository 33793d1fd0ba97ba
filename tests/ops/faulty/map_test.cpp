#include <clarion/reduce.hpp>

#include <numeric>

#include "ops/faulty/faulty_test.hpp"

namespace clarion::test {
namespace {

using MapOnAFaultyDriver = OnAFaultyDriver;

TEST_F(MapOnAFaultyDriver, RefusesWhereWholeGroupsGoWrong) {
    const Miscompiling driver(context, "= results[k]", "= results[k] + 1");
    std::vector values{1, 2, 3};
    EXPECT_THAT(message_of([&] { map_into(DeviceGroup(context), values, "2 * x", values); }), refuses("map"));
    EXPECT_THAT(values, testing::ElementsAre(1, 2, 3));
}

TEST_F(MapOnAFaultyDriver, RefusesWhereTheLastGroupOverruns) {
    const Miscompiling driver(context, "i < count", "i <= count");
    EXPECT_THAT(message_of([&] { return map(context, "x * y", std::vector{1.0F}, 2.0F); }), refuses("map"));
}

TEST_F(MapOnAFaultyDriver, KeepsWithinTheKernelsOwnGroupLimit) {
    const Faulty driver(context, Fault::small_groups);
    std::vector<int> values(10'007);
    std::iota(values.begin(), values.end(), 0);
    EXPECT_THAT(map(context, "x - i + 5", values), testing::Each(5));
}

TEST_F(MapOnAFaultyDriver, BorrowedMemoryIsUnmappedOnlyOnceItIsMapped) {
    const Faulty driver(context, Fault::early_unmap);
    // Enough work that the map behind it cannot end at once.
    std::vector<int> values(1 << 22);
    const Buffer<int> borrowed = context.borrow(std::span(values));
    for (int turn = 0; turn < 3; ++turn) map_into(context, borrowed, "x + 1", borrowed);
    borrowed.sync_to_host();
    EXPECT_EQ(std::ranges::count(values, 3), std::ssize(values));
}

using ReduceOnAFaultyDriver = OnAFaultyDriver;

TEST_F(ReduceOnAFaultyDriver, RefusesWhereALaterPassGoesWrong) {
    const Miscompiling driver(context, "partials[at + k * stride].value", "partials[at].value");
    EXPECT_THAT(message_of([&] { return reduce(context, "x", std::vector{1, 2}); }), refuses("reduce"));
}

TEST_F(ReduceOnAFaultyDriver, RefusesWhereTheCompensationIsOptimisedAway) {
    const Miscompiling driver(context, "taken = sum - state->value", "taken = value");
    EXPECT_THAT(message_of([&] { return reduce(context, "x", std::vector{1.0F}); }), refuses("reduce"));
}

TEST_F(ReduceOnAFaultyDriver, KeepsWithinTheKernelsOwnGroupLimit) {
    const Faulty driver(context, Fault::small_groups);
    const DeviceScalar<std::int64_t> total(context);
    launch_reduce(context, total.array(), "x", std::array{Argument(context.upload(std::vector(100'003, 2)))},
                  {Reduction::sum, dtype_of<int>, {}, KernelShape::gpu});
    EXPECT_EQ(total.download(), 200'006);
}

}  // namespace
}  // namespace clarion::test
