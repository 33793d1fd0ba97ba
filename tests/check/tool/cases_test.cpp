#include <set>

#include "base/text.hpp"
#include "check/support/checked_run.hpp"
#include "cli/command_test.hpp"

namespace clarion::test {
namespace {

struct CheckCase {
    std::string program;
    std::string kind;  ///< "none" for a correct program.
    int line = 0;      ///< 0 where any will do.
    Words flags;
};

std::ostream& operator<<(std::ostream& stream, const CheckCase& check_case) {
    return stream << check_case.program;
}

/// The first case of each kind, or else the others.
std::vector<CheckCase> check_cases(bool faulty, bool first) {
    std::vector<Words> rows = rows_of(read_text(case_file("check/index.tsv")), '\t');
    rows.erase(rows.begin());
    std::vector<CheckCase> cases;
    std::set<std::string> kinds;
    for (const Words& row : rows) {
        const std::string& kind = row.at(1);
        if (kinds.insert(kind).second != first) continue;
        if (!faulty) {
            cases.push_back({kind == "none" ? row[0] : row[0] + "_fixed", "none"});
        } else if (kind != "none") {
            cases.push_back({row[0], kind, row.at(2) == "-" ? 0 : std::stoi(row[2]),
                             row.at(3) == "-" ? Words{} : base::split(row[3], " ")});
        }
    }
    return cases;
}

class FaultyCase : public testing::TestWithParam<CheckCase> {};
class CorrectCase : public testing::TestWithParam<CheckCase> {};

TEST_P(FaultyCase, GivesItsKindAndLine) {
    const CheckCase& expected = GetParam();
    const CheckedRun run = run_checked({built_program("cases/" + expected.program)}, {}, expected.flags);
    EXPECT_EQ(run.status, 66) << run.err;
    const auto line = expected.line == 0 ? testing::A<int>() : testing::Matcher<int>(expected.line);
    EXPECT_THAT(run.findings, testing::Contains(testing::AllOf(testing::Field(&Reported::kind, expected.kind),
                                                               testing::Field(&Reported::line, line))));
    EXPECT_THAT(run.err, mentions(expected.program + ".c:"));
}

TEST_P(CorrectCase, IsSilentAndRight) {
    const CheckedRun run = run_checked({built_program("cases/" + GetParam().program)}, {}, {"--all"});
    if (run.err.find("doesn't support that OpenCL C version") != std::string::npos)
        GTEST_SKIP() << "the device lacks the program's version of OpenCL C";
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_THAT(run.findings, testing::IsEmpty());
    EXPECT_THAT(run.out, testing::EndsWith("ok\n"));
    EXPECT_EQ(run.launches_unchecked, 0U) << run.err;
}

TEST(CasePlaces, NameAHelpersHeaderAndItsCaller) {
    EXPECT_THAT(run_checked({built_program("cases/oob_stencil_border")}).err,
                mentions("launched at common.h:108 from oob_stencil_border.c:30"));
}

INSTANTIATE_TEST_SUITE_P(First, FaultyCase, testing::ValuesIn(check_cases(true, true)),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(First, CorrectCase, testing::ValuesIn(check_cases(false, true)),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Further, FaultyCase, testing::ValuesIn(check_cases(true, false)),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Further, CorrectCase, testing::ValuesIn(check_cases(false, false)),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace clarion::test
