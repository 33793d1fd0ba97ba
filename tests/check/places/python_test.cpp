#include "base/text.hpp"
#include "check/support/checked_run.hpp"
#include "cli/command_test.hpp"

namespace clarion::test::places {
namespace {

using namespace testing;

constexpr const char* system_python = "/usr/bin/python3";

std::string text_of(const ReportedPlace& place) {
    return place.file + ':' + std::to_string(place.line) + ':' + place.function;
}

/// CLARION_TEST_PYTHONS names further interpreters, with colons between.
TEST(PythonPlaces, AreThoseThatPythonGives) {
    if (!std::filesystem::exists(system_python)) GTEST_SKIP() << "there is no " << system_python;
    for (const std::string& python :
         base::split(system_python + (':' + base::environment("CLARION_TEST_PYTHONS")), ":")) {
        const CheckedRun run = run_checked({python, PLACES_FOLDER "/frames.py"}, {"PYTHONUTF8=1"});
        std::vector<std::string> places;
        places.reserve(run.findings.size());
        for (const Reported& finding : run.findings) places.push_back(text_of(finding.places.at(0)));
        EXPECT_EQ(run.program_status, 0) << python << run.err;
        EXPECT_THAT(places, AllOf(SizeIs(14), ContainerEq(base::split(run.out, "\n")))) << python;
    }
}

TEST(PythonPlaces, LieOutsidePyOpenCLAndCanBeSuppressed) {
    if (run_process({system_python, "-c", "import pyopencl"}).status != 0)
        GTEST_SKIP() << "there is no PyOpenCL";
    // A folder of the user's may have the name of a package.
    const TempDir folder;
    const std::string script = folder.write("pyopencl/launch.py", read_text(PLACES_FOLDER "/launch.py"));
    const CheckedRun run = run_checked({system_python, script});
    ASSERT_THAT(run.findings, SizeIs(1)) << run.err;
    EXPECT_EQ(text_of(run.findings[0].places.at(0)), script + ":16:fill");
    EXPECT_THAT(run.err,
                mentions("line 3 (launch.py:7)", "launched at launch.py:16; buffer created at launch.py:11"));

    const std::string rules = folder.write("rules", "clarion-suppressions 1\nfile=launch.py line=16");
    EXPECT_THAT(run_checked({system_python, script}, {}, {"--suppress", rules}).suppressed, SizeIs(1));
}

}  // namespace
}  // namespace clarion::test::places
