#include <fmt/format.h>

#include <random>

#include "check/kernel/marked_run.hpp"

namespace clarion::test {
namespace {

TEST(NumericCheck, FindsEachDivisionByZeroOnItsLine) {
    const std::string file = kernel_case("arithmetic.cl");
    expect_marked_findings(file, run_checked(runner({file}), {}, {"--numeric"}));
}

TEST(NumericCheck, LeavesCorrectDivisionsAsTheyWere) {
    expect_as_unchecked({kernel_case("quotients.cl")}, {"--numeric"});
}

TEST(NumericCheck, AgreesWithTheHostOnRandomDivisors) {
    std::mt19937 random(1);
    Words divisors;
    std::string expected = "k:";
    std::uint64_t zeros = 0;
    for (int item = 0; item < 64; ++item) {
        const int divisor = static_cast<int>(random() % 7) - 3;
        divisors.push_back(std::to_string(divisor));
        zeros += divisor == 0 ? 1 : 0;
        expected += fmt::format(" {}", divisor == 0 ? item : item / divisor);
    }
    const TempDir folder;
    const auto file = folder.write("a.cl",
                                   "kernel void k(global int* out, global int* script) { "
                                   "out[get_global_id(0)] /= script[get_global_id(0)]; }");
    const Words command =
        runner({"--global", "64", "--script", fmt::to_string(fmt::join(divisors, ",")), file});
    const CheckedRun run = run_checked(command, {}, {"--numeric"});
    const auto first = std::ranges::find(divisors, "0") - divisors.begin();
    EXPECT_THAT(run.findings, ElementsAre(kernel_finding("arithmetic", 1, zeros,
                                                         fmt::format("work-item ({}, 0, 0)", first))));
    EXPECT_EQ(run.out, expected + "\n");
}

}  // namespace
}  // namespace clarion::test
