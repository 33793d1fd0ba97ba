#include <clarion/histogram.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "support/support.hpp"
#include "support/system.hpp"

namespace clarion::test {
namespace {

using Counts = std::vector<std::int64_t>;
using testing::ElementsAre;

constexpr float float_infinity = std::numeric_limits<float>::infinity();

Counts plain_counts(std::span<const float> values, const std::vector<double>& edges) {
    Counts counts(edges.size() - 1);
    for (const double value : values) {
        if (value >= edges.front() && value <= edges.back())
            ++counts[std::upper_bound(edges.begin(), edges.end() - 1, value) - edges.begin() - 1];
    }
    return counts;
}

/// Edges, the floats beside them, and a few values that no arithmetic should meet.
std::vector<float> around(const std::vector<double>& edges, std::size_t length) {
    const std::array odd{float_infinity, -float_infinity, std::nanf(""), -std::nanf(""),
                         -0.0F,          1e-42F,          -3e38F};
    std::mt19937 random(static_cast<unsigned>(length));
    std::vector<float> values(length);
    for (float& value : values) {
        value = static_cast<float>(edges[random() % edges.size()]);
        const auto choice = random() % 16;
        if (choice < 10) value = std::nextafter(value, choice % 2 == 0 ? float_infinity : -float_infinity);
        if (choice == 10) value = odd[random() % odd.size()];
    }
    return values;
}

class Histograms : public testing::TestWithParam<KernelShape> {
protected:
    void expect_plain_counts(const std::vector<double>& edges, std::size_t length) const {
        const std::vector<float> values = around(edges, length);
        EXPECT_EQ(histogram(context, values, edges, shape).counts, plain_counts(values, edges))
            << length << " values in " << edges.size() - 1 << " bins from " << edges.front();
    }

    Context context;
    KernelShape shape = GetParam();
};

INSTANTIATE_TEST_SUITE_P(Shapes, Histograms, testing::Values(KernelShape::cpu, KernelShape::gpu));

TEST_P(Histograms, MatchPlainCountsOnAndBesideEveryEdge) {
    std::mt19937 random(21);
    for (const std::size_t length : {0, 1, 3, 7, 9, 4095, 4097, 16385, 70'001}) {
        for (int turn = 0; turn < 4; ++turn) {
            const double unit = std::ldexp(1.1, static_cast<int>(random() % 240) - 130);
            const double low = unit * (static_cast<double>(random() % 2000) - 1000);
            const HistogramRange range{low, low + unit * static_cast<double>(2 + random() % 1500)};
            expect_plain_counts(histogram_edges(dtype_of<float>, 1 + random() % 1000, range), length);
        }
    }
}

TEST_P(Histograms, TakeAnyEdges) {
    for (const std::vector<double>& edges : {std::vector{0.1, 0.2, 0.7, 0.7, 0.7 + 1e-12, 5.0, 5.0},
                                             {-HUGE_VAL, -1e300, -1e-45, 0, 1e-44, 1e39, HUGE_VAL},
                                             {-3e38, 0, 3e38},
                                             {0, 0},
                                             {1e50, 1e60},
                                             {0.1, 0.1 + 1e-15}})
        expect_plain_counts(edges, 5003);
}

TEST_P(Histograms, TakeMoreBinsThanLocalMemoryHolds) {
    expect_plain_counts(histogram_edges(dtype_of<float>, 30'011, {-1, 2}), 50'001);
    const Counts counts = histogram(context, std::vector<float>(50'001, 0.5F), 30'000, {0, 1}, shape).counts;
    EXPECT_EQ(counts[15'000], 50'001);
}

TEST_P(Histograms, FindTheirOwnRange) {
    std::vector<float> values(40'002, 3);
    EXPECT_THAT(histogram(context, values, 2, shape).edges, ElementsAre(2.5, 3, 3.5));
    values[20'001] = -1;
    values.back() = 7;
    const auto [counts, edges] = histogram(context, context.upload(values), 2, shape);
    EXPECT_THAT(edges, ElementsAre(-1, 3, 7));
    EXPECT_THAT(counts, ElementsAre(1, 40'001));
    EXPECT_THAT(histogram(context, std::vector<float>(), 2, shape).edges, ElementsAre(0, 0.5, 1));
    values[17] = -std::nanf("");
    EXPECT_THAT(message_of([&] { return histogram(context, values, 2, shape); }),
                mentions("NaN", "give a range"));
}

TEST_P(Histograms, TakeSlicesPiecesAndOtherQueues) {
    const std::vector<double> edges = histogram_edges(dtype_of<float>, 7, {0, 1});
    const std::vector<float> values = around(edges, 30'001);
    const auto rest = std::span(values).subspan(1);
    const Counts expected = plain_counts(rest, edges);
    EXPECT_EQ(histogram(context, rest, edges, shape).counts, expected);

    const Context staged = Context::isolated(default_device(), {.forced = true, .block_bytes = 4000});
    EXPECT_EQ(histogram(staged, rest, edges, shape).counts, expected);

    const auto counts = context.upload(Counts(9, -1));
    histogram_into(context.new_queue(), counts.slice(1, 7), context.upload(values).slice(1, rest.size()),
                   edges, shape);
    Counts framed = expected;
    framed.insert(framed.begin(), -1);
    framed.push_back(-1);
    EXPECT_EQ(counts.download(), framed);
}

TEST(HistogramOfManyBytes, SlowCountsPastTwoToThe32) {
    constexpr std::size_t length = (std::size_t{1} << 32U) + 5;
    const Pages zeros(length);
    zeros.open(0, length, /*to_write=*/false);
    EXPECT_THAT(histogram(Context(), AnySpan{dtype_of<std::uint8_t>, zeros.data(), length}, 2, {0, 2}).counts,
                ElementsAre(length, 0));
}

TEST(HistogramArguments, AreChecked) {
    const Context context;
    const std::vector<float> values{1};
    const auto refusal = [&](std::size_t bins, HistogramRange range) {
        return message_of<ArgumentError>([&] { return histogram(context, values, bins, range); });
    };
    EXPECT_THAT(refusal(0, {0, 1}), mentions("1 to 268435456 bins", "got 0"));
    EXPECT_THAT(refusal(4, {1, 0}), mentions("backwards"));
    EXPECT_THAT(refusal(4, {0, HUGE_VAL}), mentions("not finite"));
    EXPECT_THAT(refusal(4, {0, 1e39}), mentions("too wide for float32"));
    EXPECT_THAT(refusal(100, {1, 1 + 1e-6}), mentions("too narrow for 100 bins"));

    const auto counts = context.allocate<std::int64_t>(2);
    const auto refusal_of = [&](const HistogramInput& input, const std::vector<double>& edges) {
        return message_of<ArgumentError>([&] { histogram_into(context, counts, input, edges); });
    };
    EXPECT_THAT(refusal_of(values, {0, 2, 1}), mentions("edge 2 is 1, after 2"));
    EXPECT_THAT(refusal_of(values, {0, NAN, 1}), mentions("edge 1 is NaN"));
    EXPECT_THAT(refusal_of(values, {0, 1}), mentions("1 bins", "2 elements"));
    EXPECT_THAT(refusal_of(counts, {0, 1, 2}), mentions("shares memory"));
    EXPECT_THAT(refusal_of(std::vector<cl_int2>(1), {0, 1, 2}), mentions("cl_int2"));
}

}  // namespace
}  // namespace clarion::test
