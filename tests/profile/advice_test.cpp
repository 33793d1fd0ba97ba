// Each program of tests/cases/profile gets its kind of advice, and its mended twin gets none.

#include <sstream>

#include "profiled_run.hpp"

namespace clarion::test {
namespace {

using WastefulCase = std::pair<std::string, std::string>;

std::vector<WastefulCase> wasteful_cases() {
    std::istringstream rows(read_text(case_file("profile/advice.tsv")));
    std::vector<WastefulCase> cases;
    for (WastefulCase row; rows >> row.first >> row.second;) cases.push_back(row);
    cases.erase(cases.begin());
    return cases;
}

class WastefulProgram : public testing::TestWithParam<WastefulCase> {};

/// Where the device has memory of its own, all but one of the twins move ordinary memory.
std::vector<std::string> kinds_of(const ProfiledRun& run, const std::string& wanted) {
    std::vector<std::string> kinds;
    for (const auto& advice : run.report["advice"]) {
        if (advice["kind"] != "pageable-transfer" || wanted == "pageable-transfer")
            kinds.push_back(advice["kind"]);
    }
    return kinds;
}

TEST_P(WastefulProgram, GetsItsAdviceAndItsTwinNone) {
    const auto& [name, kind] = GetParam();
    const ProfiledRun wasteful = profiled({built_program("cases/" + name)});
    ASSERT_EQ(wasteful.out, "ok\n") << wasteful.err;
    const auto devices =
        nlohmann::json::parse(run_process({built_program("clarion"), "devices", "--json"}).out);
    const auto& device = devices["platforms"][0]["devices"][0];
    const bool has_no_such_waste = (kind == "pageable-transfer" && device["type"] == "cpu") ||
                                   (name == "one_group" && device["compute_units"] == 1);
    if (has_no_such_waste) {
        EXPECT_THAT(kinds_of(wasteful, kind), testing::IsEmpty());
        return;
    }
    if (kind == "repeated-allocation" && device["type"] != "cpu")
        GTEST_SKIP() << "a GPU's driver may keep a pool";
    ASSERT_THAT(kinds_of(wasteful, kind), testing::Contains(kind)) << wasteful.err;

    const auto& all = wasteful.report["advice"];
    EXPECT_TRUE(std::ranges::is_sorted(all, std::greater(),
                                       [](const auto& advice) -> double { return advice["saving_ms"]; }));
    const auto& advice =
        *std::ranges::find(all, kind, [](const auto& each) -> std::string { return each["kind"]; });
    EXPECT_LT(advice["saving_ms"], wasteful.report["duration_ms"]);
    EXPECT_THAT(advice["places"][0].dump(), mentions(name + ".c"));
    EXPECT_THAT(wasteful.err,
                mentions(kind + ": would save", advice["mend"].get<std::string>(), name + ".c:"));

    const ProfiledRun mended = profiled({built_program("cases/" + name + "_fixed")});
    EXPECT_EQ(mended.out, "ok\n");
    EXPECT_THAT(kinds_of(mended, kind), testing::IsEmpty()) << mended.err;
}

INSTANTIATE_TEST_SUITE_P(Profile, WastefulProgram, testing::ValuesIn(wasteful_cases()),
                         [](const auto& test) { return test.param.first; });

}  // namespace
}  // namespace clarion::test
