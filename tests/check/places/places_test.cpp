#include <nlohmann/json.hpp>

#include <clarion/device.hpp>

#include <csignal>

#include "check/support/checked_run.hpp"
#include "cli/command_test.hpp"
#include "session/heartbeat.hpp"

namespace clarion::test::places {
namespace {

using namespace testing;

constexpr const char* kernel_file =
    "\r\nkernel void in_file(global int* p, int i) {\r\n\r\n  p[i] = 2;\r\n}\r\n";

CheckedRun run_subject(const std::string& name, const std::string& file = "") {
    return run_checked({built_program("check_places_subject"), name, file});
}

/// The first line of subject.cpp that holds these words.
int subject_line(std::string_view words) {
    const std::string text = read_text(PLACES_FOLDER "/subject.cpp");
    return 1 + static_cast<int>(std::ranges::count(text.substr(0, text.find(words)), '\n'));
}

auto fault_in(const std::string& kernel, const std::string& file, int line) {
    return AllOf(Field(&Reported::kind, "out-of-bounds"), Field(&Reported::kernel, kernel),
                 Field(&Reported::file, file), Field(&Reported::line, line));
}

std::vector<Reported> unfinished_in(CheckedRun run) {
    std::erase_if(run.notes, [](const Reported& note) { return note.kind != "unfinished-launch"; });
    return run.notes;
}

auto launch_of(const std::string& kernel) {
    return AllOf(
        Field(&Reported::kernel, kernel),
        Field(&Reported::places, ElementsAre(Field(&ReportedPlace::line, subject_line("// the launch")))));
}

TEST(KernelLines, AreCountedWithinTheirStringsAndTracedToFiles) {
    const TempDir folder;
    const auto file = folder.write("own.cl", kernel_file);
    const CheckedRun run = run_subject("strings", file);
    ASSERT_THAT(run.findings,
                ElementsAre(fault_in("in_literal", "<string 2>", 4), fault_in("in_file", "<string 3>", 4),
                            fault_in("glued", "<string 5>", 1), fault_in("renamed", "made.cl", 71)));
    EXPECT_EQ(run.findings[2].source, "p[i] = ONE; }");
    EXPECT_EQ(run.out, "5\n") << "__LINE__ counts in the joined text";

    const nlohmann::json findings = nlohmann::json::parse(run.json)["findings"];
    const int literal_line = subject_line("__LINE__");
    EXPECT_EQ(findings[0]["origin"]["line"], literal_line);
    EXPECT_EQ(findings[1]["origin"], (nlohmann::json{{"file", canonical(file)}, {"line", 4}}));
    EXPECT_THAT(run.err, mentions("line 4 of <string 2> (subject.cpp:" + std::to_string(literal_line) + ")",
                                  "line 4 of <string 3> (own.cl:4)"));
}

TEST(KernelLines, CanBeSuppressedByTheirNumbersInTheJoinedSource) {
    const TempDir folder;
    const auto file = folder.write("own.cl", kernel_file);
    const auto rules = folder.write("rules", "clarion-suppressions 1\nline=5");
    EXPECT_THAT(
        run_checked({built_program("check_places_subject"), "strings", file}, {}, {"--suppress", rules})
            .suppressed,
        ElementsAre(Field(&Reported::kernel, "in_literal")));
}

class RunningLaunch : public Test {
    void SetUp() override {
        if (default_device().platform_name == "rusticl")
            GTEST_SKIP() << "it does not say what state a launch is in until that has ended";
    }
};

TEST_F(RunningLaunch, IsNamedWithItsFaultsAfterCtrlC) {
    const CheckedRun run = run_subject("first");
    EXPECT_EQ(run.program_status, 128 + SIGINT);
    EXPECT_THAT(run.findings, ElementsAre(AllOf(fault_in("spin", "", 2), Field(&Reported::count, 1))));
    EXPECT_THAT(unfinished_in(run), ElementsAre(launch_of("spin")));
    EXPECT_EQ(run.launches_unchecked, 1U);
}

TEST_F(RunningLaunch, IsToldFromOneThatEndedBeforeIt) {
    const CheckedRun run = run_subject("later");
    EXPECT_THAT(run.findings, UnorderedElementsAre(fault_in("brief", "", 6), fault_in("spin", "", 2)));
    EXPECT_THAT(unfinished_in(run), ElementsAre(launch_of("spin")));
}

TEST_F(RunningLaunch, IsWatchedWhileItsQueueIsReleased) {
    EXPECT_THAT(run_subject("release").findings, ElementsAre(fault_in("spin", "", 2)));
}

TEST(UnfinishedLaunch, IsNamedThoughTheProgramDiesAtOnce) {
    EXPECT_THAT(unfinished_in(run_subject("at-once")), ElementsAre(launch_of("spin")));
}

TEST(UnfinishedLaunch, LeavesNoTraceOnceItHasEnded) {
    const CheckedRun run = run_subject("slow");
    EXPECT_THAT(run.findings,
                ElementsAre(AllOf(fault_in("spin", "", 2), Field(&Reported::count, std::stoull(run.out)))));
    EXPECT_THAT(unfinished_in(run), IsEmpty());
    EXPECT_EQ(run.launches_unchecked, 0U);
}

CheckedRun run_as_on_gpu(const std::string& name, const std::string& argument = "") {
    return run_checked({built_program("check_places_subject"), name, argument},
                       {"OPENCL_LAYERS=" + built_program("libgpu_layer.so")});
}

TEST(ShortLaunches, ShareMarkersOnAGpuAndAreExaminedAtAnyWait) {
    const CheckedRun run = run_as_on_gpu("short");
    EXPECT_THAT(run.findings, ElementsAre(AllOf(fault_in("brief", "", 6), Field(&Reported::count, 5))));
    EXPECT_THAT(unfinished_in(run), IsEmpty());
    EXPECT_EQ(run.launches_checked, 16 + 5 * 42 + 1);
    EXPECT_EQ(run.launches_unchecked, 0U);
    EXPECT_GT(std::ranges::count(run.out, '-'), 100);
}

TEST_F(RunningLaunch, InASeriesIsNamedAndHidesNoEarlierFault) {
    for (const char* how : {"finish", "sleep"}) {
        const CheckedRun run = run_as_on_gpu("series", how);
        EXPECT_THAT(run.findings, ElementsAre(fault_in("brief", "", 6)));
        EXPECT_THAT(unfinished_in(run), Contains(launch_of("stall")));
        EXPECT_EQ(run.launches_checked + run.launches_unchecked, 16U + 9U);
        EXPECT_THAT(run.out, HasSubstr("-"));
    }
}

TEST(ShortLaunches, InASeriesThatIsOpenAtExitKeepTheirFaults) {
    const CheckedRun run = run_as_on_gpu("exit");
    EXPECT_THAT(run.findings, ElementsAre(AllOf(fault_in("brief", "", 6), Field(&Reported::count, 1))));
    EXPECT_EQ(run.launches_checked + run.launches_unchecked, 16U + 8U);
    EXPECT_THAT(run.out, HasSubstr("-"));
}

TEST(Heartbeat, ComesLessAndLessOften) {
    const std::chrono::steady_clock::time_point start{std::chrono::hours(1)};
    std::vector<int> times;
    int second = 0;
    session::Heartbeat heartbeat([&](std::string_view words) {
        EXPECT_EQ(words, "still working (" + std::to_string(second) + " s so far)");
        times.push_back(second);
    });
    for (; second <= 200; ++second)
        heartbeat.observe({{"working", start}}, start + std::chrono::seconds(second));
    EXPECT_THAT(times, ElementsAre(5, 10, 20, 40, 80, 140, 200));
}

TEST(Heartbeat, ReachesTheUserBeforeTheReport) {
    const TempDir folder;
    run_script(R"("$0" check -- "$1" busy 2> "$2")", {built_program("check_places_subject"), folder / "log"});
    EXPECT_THAT(read_text(folder / "log"),
                AllOf(StartsWith("clarion: still doing something slow ("),
                      HasSubstr("so far)\nclarion: no findings"), Not(HasSubstr("brief"))));
}

}  // namespace
}  // namespace clarion::test::places
