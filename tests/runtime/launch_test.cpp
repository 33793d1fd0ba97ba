#include <fmt/core.h>

#include <clarion/context.hpp>
#include <clarion/profiler.hpp>

#include <complex>
#include <thread>

#include "support/support.hpp"

namespace clarion::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr auto launch_source = R"(
    typedef float real;
    typedef real really;
    typedef uint2 pair;
    typedef global short* shorts;
    typedef struct { int count; float weights[70]; } Table;
    struct Hidden;

    kernel void scale(global float* x, float factor, int width) { x[get_global_id(0)] *= factor * width; }
    kernel void aliased(global really* x, real factor, pair offset, shorts out) { *out = *x * factor + offset.y; }
    kernel void records(global Table* tables, Table table, global struct Hidden* hidden) { tables->count = table.count; }
    kernel void spaces(constant int* c, local int* l, global int* g) { *l = *c; *g = *l; }
    kernel void unsign(global uint* out, uint value) { *out = value; }
    kernel void anything(global void* x, global float4* vectors, global uchar* bytes) {}
    #ifdef cl_khr_fp64
    kernel void vectors(global float3* points, global double* numbers, double number, float2 pair, global bool* flags) {}
    #endif
    kernel void count(global int* visits) {
        atomic_inc(visits + (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0));
    }
    kernel __attribute__((reqd_work_group_size(4, 2, 1))) void fixed(global int* size) { *size = get_local_size(0); }
    #define real double
)";

struct Table {
    int count;
    std::array<float, 70> weights;
};

enum class Origin { compiler, binary };

/// Every check must hold as well when the driver has seen no source.
class Launch : public testing::TestWithParam<Origin> {
protected:
    Context context;
    Program program = GetParam() == Origin::compiler ? context.build(launch_source)
                                                     : context.load(context.build(launch_source).binary());
    Buffer<float> floats = context.upload(std::vector{1.0F, 2.0F, 3.0F, 4.0F});
    Buffer<int> ints = context.upload(std::vector{7});
    Buffer<short> shorts = context.allocate<short>(1);

    template <class... Arguments>
    std::string refusal(const char* kernel, const Arguments&... arguments) {
        return message_of<ArgumentError>([&] { program.kernel(kernel)(Range{1}, arguments...); });
    }
};

INSTANTIATE_TEST_SUITE_P(From, Launch, testing::Values(Origin::compiler, Origin::binary));

TEST_P(Launch, RunsWithTheRightArguments) {
    program.kernel("scale")(Range{3}, floats, 0.5F, 4);
    EXPECT_THAT(floats.download(), ElementsAre(2, 4, 6, 4));
    program.kernel("aliased")(Range{1}, floats, 3.0F, cl_uint2{{0, 10}}, shorts);
    EXPECT_THAT(shorts.download(), ElementsAre(16));
    const auto tables = context.allocate<Table>(1);
    program.kernel("records")(Range{1}, tables, Table{.count = 9}, nullptr);
    EXPECT_EQ(tables.download()[0].count, 9);
    program.kernel("spaces")(Range{1}, context.upload(std::vector{5}), Local<int>{1}, ints);
    EXPECT_THAT(ints.download(), ElementsAre(5));
    program.kernel("anything")(Range{1}, shorts, floats, context.allocate<std::byte>(1)).wait();
}

TEST_P(Launch, WithNoEventIsStillRunCheckedAndProfiled) {
    const Kernel scale = program.kernel("scale");
    scale.submit(Range{1}, floats, 2.0F, 1);
    const Profiler profiler(context);
    scale.submit(Range{2}, floats, 3.0F, 1);
    EXPECT_THROW(scale.submit(Range{1}, floats, 2, 1), ArgumentError);
    EXPECT_EQ(profiler.timings().size(), 1);
    EXPECT_THAT(floats.download(), ElementsAre(6, 6, 3, 4));
}

TEST_P(Launch, RefusesTheWrongCount) {
    EXPECT_EQ(refusal("scale", floats),
              "scale(global float* x, float factor, int width) takes 3 argument(s), but got 1");
    EXPECT_THAT(refusal("scale", floats, 1.0F, 1, 1), mentions("but got 4"));
}

TEST_P(Launch, RefusesTheWrongScalar) {
    EXPECT_EQ(refusal("scale", floats, 1.0F, floats.size()),
              "scale(): argument 2 'width' is int (4 bytes), but got unsigned " +
                  std::string(sizeof(long) == 8 ? "long" : "long long") + " (8 bytes); pass an int");
    EXPECT_THAT(refusal("scale", floats, 1, 1), mentions("'factor' is float", "got int"));
    EXPECT_THAT(refusal("scale", floats, 1.0, 1), mentions("'factor' is float", "got double"));
    EXPECT_THAT(refusal("scale", floats, 1.0F, 1.0F), mentions("'width' is int", "got float"));
    EXPECT_THAT(floats.download(), ElementsAre(1, 2, 3, 4));
}

TEST_P(Launch, TakesTheOtherSignOnlyWhereTheValueIsKept) {
    const auto out = context.allocate<unsigned>(1);
    program.kernel("unsign")(Range{1}, out, 5);
    EXPECT_THAT(out.download(), ElementsAre(5));
    EXPECT_THAT(refusal("unsign", out, -1), mentions("'value'", "outside the range"));
    EXPECT_THAT(refusal("scale", floats, 1.0F, 0x80000000U), mentions("'width'", "outside the range"));
}

TEST_P(Launch, RefusesTheWrongElements) {
    EXPECT_THAT(refusal("scale", floats.as<double>(), 1.0F, 1),
                mentions("'x' is global float*", "a buffer of double", "Buffer<float>"));
    EXPECT_THAT(refusal("scale", ints, 1.0F, 1), mentions("a buffer of int"));
    EXPECT_THAT(refusal("unsign", ints, 1U), mentions("a buffer of int"));
}

TEST_P(Launch, SeesThroughTypedefs) {
    const cl_uint2 pair{};
    EXPECT_THAT(refusal("aliased", floats.as<double>(), 1.0F, pair, shorts),
                mentions("'x'", "float", "got a buffer of double"));
    EXPECT_THAT(refusal("aliased", floats, 1, pair, shorts), mentions("'factor'", "got int", "pass a float"));
    EXPECT_THAT(refusal("aliased", floats, 1.0F, cl_float2{}, shorts),
                mentions("'offset'", "pass a cl_uint2"));
    EXPECT_THAT(refusal("aliased", floats, 1.0F, pair, ints), mentions("'out'", "Buffer<short>"));
    EXPECT_TRUE(program.kernel("aliased").fully_checked());
}

TEST_P(Launch, ChecksStructsBySize) {
    using Shorter = std::array<int, 7>;  // 28 bytes, as the low byte of Table's 284 is.
    EXPECT_THAT(refusal("records", context.allocate<Shorter>(1), Table{}, nullptr),
                mentions("284 bytes", "int[7]"));
    EXPECT_THAT(refusal("records", context.allocate<Table>(1), Shorter{}, nullptr),
                mentions("'table'", "284 bytes"));
    EXPECT_FALSE(program.kernel("records").fully_checked());
}

TEST_P(Launch, LooksInsideArraysAndComplexNumbers) {
    if (!context.device().fp64) GTEST_SKIP() << "the device has no fp64";
    using Complex = std::complex<float>;
    const auto points = context.allocate<cl_float3>(3);
    const auto numbers = floats.as<double>();
    const auto flags = context.allocate<std::uint8_t>(1);
    program.kernel("vectors")(Range{1}, points, numbers, 1.0, Complex(), flags).wait();
    program.kernel("scale")(Range{2}, floats.as<Complex>(), 2.0F, 1);
    EXPECT_THAT(floats.download(), ElementsAre(2, 4, 3, 4));

    EXPECT_THAT(refusal("vectors", points.as<std::array<double, 2>>(), numbers, 1.0, Complex(), flags),
                mentions("'points'"));
    EXPECT_THAT(refusal("vectors", points.as<std::array<float, 3>>(), numbers, 1.0, Complex(), flags),
                mentions("float[3]"));
    EXPECT_THAT(refusal("vectors", points.as<float>(), numbers, 1.0, Complex(), flags), mentions("'points'"));
    EXPECT_THAT(refusal("vectors", points, floats.as<Complex>(), 1.0, Complex(), flags),
                mentions("'numbers'"));
    EXPECT_THAT(refusal("vectors", points, numbers, std::chrono::seconds(5), Complex(), flags),
                mentions("'number'"));
}

TEST_P(Launch, RefusesVectorsThatTheMemoryCannotHold) {
    const auto bytes = context.allocate<std::uint8_t>(1);
    alignas(16) std::array<float, 8> host{};
    EXPECT_THAT(refusal("anything", nullptr, context.allocate<float>(3), bytes),
                mentions("less than one element"));
    EXPECT_THAT(refusal("anything", nullptr, context.borrow(std::span(host).subspan(1)), bytes),
                mentions("not aligned to 16"));
}

TEST_P(Launch, RefusesTheWrongAddressSpace) {
    EXPECT_THAT(refusal("spaces", ints, ints, ints), mentions("'l' is local int*", "clarion::Local<int>"));
    EXPECT_THAT(refusal("spaces", ints, Local<int>{1}, Local<int>{1}),
                mentions("'g' is global int*", "local memory"));
    EXPECT_THAT(refusal("spaces", ints, Local<float>{1}, ints), mentions("local memory of float"));
    EXPECT_THAT(refusal("spaces", std::int64_t{0}, Local<int>{1}, ints),
                mentions("'c' is constant int*", "got long"));
    EXPECT_THAT(refusal("scale", floats, floats, 1), mentions("'factor'", "a buffer of float"));
}

TEST_P(Launch, RefusesMemoryThatCannotWork) {
    const Device& device = context.device();
    EXPECT_THAT(refusal("spaces", ints, Local<int>{device.local_memory}, ints),
                mentions(std::to_string(device.local_memory) + " bytes of local"));
    EXPECT_THAT(refusal("spaces", ints, Local<int>{0}, ints), mentions("got 0 elements"));
    EXPECT_THAT(refusal("scale", Buffer<float>(), 1.0F, 1), mentions("never allocated"));
    EXPECT_THAT(refusal("scale", Context::isolated(device).allocate<float>(1), 1.0F, 1),
                mentions("another Context"));
    if (device.constant_memory < (1U << 24U)) {
        EXPECT_THAT(refusal("spaces", context.allocate<int>(device.constant_memory), Local<int>{1}, ints),
                    mentions("global const"));
    }
}

TEST(Range, RunsExactlyTheWorkItemsAskedFor) {
    const Context context;
    const Kernel count = context.build(launch_source).kernel("count");
    const std::vector<std::pair<Range, int>> cases{{Range{101}, 101},
                                                   {Range{7, 13}, 91},
                                                   {Range{3, 5, 7}, 105},
                                                   {Range{0}, 0},
                                                   {Range{5, 0}, 0},
                                                   {Range{12, 6}.in_groups_of(4, 3), 72},
                                                   {Range{101}.rounded_up_to(8), 104},
                                                   {Range{8, 7}.rounded_up_to(4, 3), 72}};
    for (const auto& [range, items] : cases) {
        std::vector<int> expected(256);
        const auto visits = context.upload(expected);
        std::fill_n(expected.begin(), items, 1);
        count(range, visits);
        EXPECT_EQ(visits.download(), expected) << to_string(range);
    }
}

TEST(Range, ExplainsAGroupThatCannotWork) {
    EXPECT_THAT(message_of([] {
                    return Range{640, 481}.in_groups_of(16, 16);
                }),
                mentions("16 does not divide 481 in dimension 1", "rounded_up_to", "496"));
    EXPECT_THAT(message_of([] { return Range{8, 8}.in_groups_of(8); }), mentions("2 dimension"));
    EXPECT_THROW(static_cast<void>(Range{8}.rounded_up_to(0)), ArgumentError);
    EXPECT_THROW(static_cast<void>(Range{SIZE_MAX}.rounded_up_to(64)), ArgumentError);
    EXPECT_THAT(message_of([] { return Range{4, -3}; }), mentions("-3 is negative"));

    const Context context;
    const Device& device = context.device();
    const auto launch = [&](const Range& range) {
        return message_of(
            [&] { context.build(launch_source).kernel("count")(range, context.allocate<int>(1)); });
    };
    const std::size_t longest = device.max_group_extent[0];
    EXPECT_THAT(launch(Range{1}.rounded_up_to(longest + 1)),
                mentions("count()", fmt::format("{} long in dimension 0", longest + 1),
                         fmt::format("allows {}", longest)));
    EXPECT_THAT(launch(Range{1, 1}.rounded_up_to(longest, 32)),
                mentions(fmt::format("{} work-items", longest * 32),
                         fmt::format("allows {}", device.max_group_size)));
}

TEST(Range, FollowsAKernelsRequiredGroup) {
    const Context context;
    const Kernel fixed = context.build(launch_source).kernel("fixed");
    const auto size = context.allocate<int>(1);
    fixed(Range{16, 4}, size);
    EXPECT_THAT(size.download(), ElementsAre(4));
    for (const Range& range : {Range{6, 2}, Range{8}, Range{8, 2}.in_groups_of(8, 2)}) {
        EXPECT_THAT(message_of([&] { fixed(range, size); }), mentions("requires groups of 4x2x1"));
    }
}

TEST(Threads, ShareAContextAndAKernel) {
    constexpr int launches = 1500;
    std::vector<std::vector<unsigned>> wrong(4);
    std::vector<std::jthread> threads;
    threads.reserve(wrong.size());
    for (unsigned thread = 0; thread < wrong.size(); ++thread) {
        threads.emplace_back([&wrong, thread] {
            const Context context;
            const Kernel add =
                context.build("kernel void add(global uint* sum, uint term) { *sum += term; }").kernel("add");
            const auto sum = context.upload(std::vector{0U});
            const unsigned term = 1 + 1000 * thread;
            for (int i = 0; i < launches; ++i) add(Range{1}, sum, term);
            wrong[thread] = {sum.download()[0] - launches * term};
        });
    }
    threads.clear();
    EXPECT_THAT(wrong, Each(ElementsAre(0)));
}

}  // namespace
}  // namespace clarion::test
