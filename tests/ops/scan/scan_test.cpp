#include <clarion/scan.hpp>
#include <clarion/validate.hpp>

#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "ops/common/vendor.hpp"
#include "ops/scan/scanner.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

using testing::ElementsAre;

std::vector<float> random_floats(std::size_t length, float mean) {
    std::mt19937 random(static_cast<unsigned>(length));
    std::vector<float> values(length);
    for (float& value : values) value = mean + static_cast<float>(random()) * 0x1p-31F - 1;
    return values;
}

/// Whether each sum is within 1e-6 of the sum of magnitudes so far.
testing::AssertionResult is_scan_of(std::span<const float> values, const std::vector<float>& sums,
                                    bool exclusive = false) {
    if (sums.size() != values.size()) return testing::AssertionFailure() << sums.size() << " sums";
    double sum = 0;
    double magnitude = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double next = exclusive ? (i > 0 ? values[i - 1] : 0) : values[i];
        sum += next;
        magnitude += std::abs(next);
        if (std::abs(sums[i] - sum) <= 1e-6 * magnitude) continue;
        return testing::AssertionFailure()
               << "sum " << i << " of " << values.size() << " is " << sums[i] << ", not " << sum;
    }
    return testing::AssertionSuccess();
}

class Scan : public testing::TestWithParam<KernelShape> {
protected:
    Context context;
    ScanOptions options{.kernel_shape = GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Shapes, Scan, testing::Values(KernelShape::cpu, KernelShape::gpu));

TEST_P(Scan, MatchesPlainSumsAtAwkwardLengths) {
    for (const std::size_t length : {0, 1, 3, 4, 15, 17, 129, 4095, 8192, 8193, 16384, 16385, 100'003}) {
        const std::vector<float> values = random_floats(length, 0.25F);
        for (const bool exclusive : {false, true}) {
            options.exclusive = exclusive;
            const std::vector<float> sums = scan(context, context.upload(values), options).download();
            EXPECT_TRUE(is_scan_of(values, sums, exclusive));
            EXPECT_TRUE(is_scan_of(values, scan(context, values, options), exclusive));
        }
    }
}

TEST_P(Scan, LosesNothingAlongALongArrayAndRepeatsItself) {
    // Every rounding of a plain loop goes the same way, and after the first element it would add nothing.
    std::vector<float> values(3'000'017, 0.1F);
    values[1'000'000] = 0x1p35F;
    const auto input = context.upload(values);
    const std::vector<float> sums = scan(context, input, options).download();
    EXPECT_TRUE(is_scan_of(values, sums));
    EXPECT_TRUE(scan(context, input, options).download() == sums);
}

TEST_P(Scan, InfinitiesAndNaNsReachOnlyWhatFollows) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    std::vector<float> values(70'001, 1);
    values[20'002] = infinity;
    values[50'005] = -infinity;
    std::vector<float> expected(values.size());
    std::exclusive_scan(values.begin(), values.end(), expected.begin(), 0.0F);
    options.exclusive = true;
    validate(scan(context, values, options), expected, {.nan_matches_nan = true});
}

TEST_P(Scan, TakesOverlappingAndUnalignedArrays) {
    const std::vector<float> values = random_floats(40'001, 1);
    const std::size_t count = values.size() - 1;
    for (const auto& [from, to] : {std::pair{0, 0}, {1, 1}, {0, 1}, {1, 0}}) {
        const auto original = std::span(values).subspan(from, count);
        const auto buffer = context.upload(values);
        scan_into(context, buffer.slice(to, count), buffer.slice(from, count), options);
        EXPECT_TRUE(is_scan_of(original, buffer.slice(to, count).download())) << from << to;

        std::vector<float> host = values;
        scan_into(context, std::span(host).subspan(to, count), std::span(host).subspan(from, count), options);
        EXPECT_TRUE(is_scan_of(original, {host.begin() + to, host.end() - 1 + to})) << from << to;
    }
}

TEST_P(Scan, FollowsWorkInAnotherQueue) {
    const Context other = context.new_queue();
    const auto ones = context.allocate<float>(50'000);
    ones.fill(1);
    scan_into(other, ones, ones, options);
    EXPECT_TRUE(is_scan_of(std::vector<float>(ones.size(), 1), ones.download()));
}

TEST_P(Scan, CarriesFromPieceToPieceOfAHostArray) {
    const Context staged = Context::isolated(default_device(), {.forced = true, .block_bytes = 4000});
    const std::vector<float> values = random_floats(100'003, 1);
    std::vector<float> sums = values;
    scan_into(staged, sums, sums, options);
    EXPECT_TRUE(is_scan_of(values, sums));
}

TEST_P(Scan, SlowSmallIntegersWidenUnlessATypeIsNamed) {
    const std::vector<std::int8_t> values{-128, -128, 127};
    const std::vector<std::int64_t> sums = scan(context, values, options);
    EXPECT_THAT(sums, ElementsAre(-128, -256, -129));
    EXPECT_THAT(scan<std::int8_t>(context, values, options), ElementsAre(-128, 0, 127));
}

// A CPU's threads do run side by side, so this can test the kernel that is otherwise NVIDIA's alone.
TEST(ScanInOnePass, MatchesPlainSumsOverSeveralBlocksAndRounds) {
    const Context context;
    if (detail::is_llvmpipe(context.device()) || !context.device().has_extension("cl_khr_int64_base_atomics"))
        GTEST_SKIP() << "the device cannot wait for another group";
    detail::ScanPlan plan(context, detail::ScanMethod::look_back, dtype_of<float>, dtype_of<float>);
    plan.round_length = plan.tile * (plan.scan.group_size + 3);
    const std::vector<float> values = random_floats(plan.round_length + 3 * plan.tile + 5, 1);
    const auto sums = context.upload(values);
    detail::Scanner(context, plan, false).next(sums, sums);
    EXPECT_TRUE(is_scan_of(values, sums.download()));
}

TEST(ScanInOnePass, SlowPassesItsSelfTestWithSumsOfTwoWords) {
    const Context context;
    if (detail::is_llvmpipe(context.device()) || !context.device().fp64)
        GTEST_SKIP() << "no waits or no doubles";
    for (const DType sum : {dtype_of<double>, dtype_of<std::int64_t>}) {
        const detail::ScanPlan plan(context, detail::ScanMethod::look_back, dtype_of<int>, sum);
        EXPECT_NO_THROW(detail::self_test_scan(context, plan, dtype_of<int>, sum));
    }
}

TEST(ScanArguments, AreChecked) {
    const Context context;
    std::vector<float> three(3);
    EXPECT_THAT(message_of([&] { scan_into(context, three, std::vector<float>(4)); }),
                mentions("4 elements", "has 3"));
    EXPECT_THAT(message_of([&] { return scan<int>(context, three); }), mentions("floating result", "int32"));
    EXPECT_THAT(message_of([&] { scan_into(context, three, std::vector<cl_float2>(3)); }),
                mentions("cl_float2"));
    EXPECT_THAT(message_of([&] { scan_into(context, three, std::string("abc")); }), mentions("known sign"));
}

}  // namespace
}  // namespace clarion::test
