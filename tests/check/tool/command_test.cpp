#include <csignal>

#include "check/tool/reporter.hpp"

namespace clarion::test {
namespace {

TEST(CheckCommand, ExitsWithTheProgramsStatusWhenAllIsWell) {
    EXPECT_EQ(run_reporter({}).status, 0);
    EXPECT_EQ(run_reporter({"checked", "note"}).status, 0);
    EXPECT_EQ(run_reporter({"checked", "exit"}).status, 3);
    const CheckedRun killed = run_reporter({"checked", "kill"});
    EXPECT_EQ(killed.status, 128 + SIGKILL);
    EXPECT_THAT(killed.err, mentions("ended by signal 9"));
}

TEST(CheckCommand, SilenceIsNotClean) {
    const CheckedRun without_opencl = run_checked({"true"});
    EXPECT_EQ(without_opencl.status, 1);
    EXPECT_THAT(without_opencl.err, mentions("no OpenCL call was seen"));

    const CheckedRun blind = run_reporter({"unchecked", "unchecked"});
    EXPECT_EQ(blind.status, 1);
    EXPECT_THAT(blind.unchecked_reasons, testing::ElementsAre("it came as SPIR-V"));
    EXPECT_THAT(blind.err, mentions("2 launches of 'fft' not checked, because it came as SPIR-V\n"));
    EXPECT_THAT(
        blind.err,
        testing::EndsWith(
            "clarion: no findings; 0 launches checked, 2 unchecked; off: --numeric --races --uninit\n"));
}

TEST(CheckCommand, AnythingLeftOutFailsTheRunUnlessItIsAllowed) {
    for (const char* step : {"unchecked", "partly", "call"}) {
        const CheckedRun run = run_reporter({"checked", step});
        EXPECT_EQ(run.status, 1) << step;
        EXPECT_THAT(run.err, mentions("--allow-unchecked"));
        EXPECT_EQ(run_reporter({step}, {"--allow-unchecked"}).status, 0);
        EXPECT_EQ(run_reporter({step, "exit"}, {"--allow-unchecked"}).status, 3);
        EXPECT_EQ(run_reporter({step, "finding"}).status, 66);
    }
    EXPECT_EQ(run_checked({"true"}, {}, {"--allow-unchecked"}).status, 1);

    const CheckedRun partly = run_reporter({"partly", "partly"});
    EXPECT_EQ(partly.launches_unchecked, 2);
    EXPECT_THAT(partly.err, mentions("races not checked in 2 launches of 'fft': no room\n",
                                     "some accesses not checked in 2 launches of 'fft': assembly\n"));
    EXPECT_THAT(partly.json, mentions(R"("checks": "races")"));
}

TEST(CheckCommand, AnEmptyRunMayBeAllowed) {
    const CheckedRun empty = run_checked({"true"}, {}, {"--allow-empty"});
    EXPECT_EQ(empty.status, 0);
    EXPECT_THAT(empty.err, mentions("no OpenCL call was seen"));
    EXPECT_EQ(run_reporter({}, {"--kernel", "fft"}).status, 1);
    EXPECT_EQ(run_reporter({}, {"--kernel", "fft", "--allow-empty"}).status, 0);
    EXPECT_EQ(run_reporter({"unchecked"}, {"--allow-empty"}).status, 1);
}

TEST(CheckCommand, TheLastLineNamesTheChecksThatWereOff) {
    const CheckedRun some = run_reporter({"checked"}, {"--races"});
    EXPECT_THAT(some.err, testing::EndsWith("1 launch checked, 0 unchecked; off: --numeric --uninit\n"));
    EXPECT_THAT(some.json, testing::ContainsRegex(R"("checks_off": \[\s*"numeric",\s*"uninit"\s*\])"));
    EXPECT_THAT(run_reporter({"checked"}, {"--all"}).err,
                testing::EndsWith("1 launch checked, 0 unchecked\n"));
}

TEST(CheckCommand, TheProgramKeepsItsWordsAndStreams) {
    const Words program{"printf", "<%s>", "[a,b]", "", "--json", "--", "$HOME *", "blur"};
    for (const Words& start :
         {Words{"check", "--"}, Words{"check"}, Words{"check", "--suppress", "/dev/null"}}) {
        EXPECT_EQ(run_clarion(start + program).out, "<[a,b]><><--json><--><$HOME *><blur>");
    }
    const Outcome piped = run_script(R"(echo in | "$0" check -- sh -c 'cat; echo aside >&2')");
    EXPECT_EQ(piped.out, "in\n");
    EXPECT_THAT(piped.err, testing::StartsWith("aside\n"));
}

TEST(CheckCommand, RefusesBeforeAnythingRuns) {
    const TempDir folder;
    const std::string rules = folder.write("rules", "clarion-suppressions 1\n");
    const auto expect_refused = [](const Words& options, int status, const std::string& message) {
        const Outcome outcome = run_clarion(Words{"check"} + options + Words{"--", "echo", "ran"});
        EXPECT_EQ(outcome.status, status) << message;
        EXPECT_EQ(outcome.out, "");
        EXPECT_THAT(outcome.err, mentions("clarion: ", message));
    };
    expect_refused({"--json", folder / "absent/report.json"}, 1, "cannot write");
    expect_refused({"--suppress", folder / "absent"}, 1, "cannot read");
    expect_refused({"--suppress", folder.write("bad", "kind=leak")}, 1, "bad:1: ");
    expect_refused({"--suppress", rules, "--json", rules}, 2, "would replace");
    expect_refused({"--loud"}, 2, "--loud");
    EXPECT_EQ(run_clarion({"check"}).status, 2);
    EXPECT_EQ(run_clarion({"check", "--"}).status, 2);
    EXPECT_EQ(run_clarion({"check", "--json"}).status, 2);
}

TEST(CheckCommand, AMissingProgramLeavesAnEarlierReportAlone) {
    const TempDir folder;
    const auto report = folder.write("report.json", "earlier");
    const Outcome outcome = run_clarion({"check", "--json", report, "--", "./no-such-program"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, mentions("cannot run './no-such-program'"));
    EXPECT_EQ(read_text(report), "earlier");
    EXPECT_THAT(files_in(folder), testing::ElementsAre("report.json"));
}

TEST(CheckCommand, AFailedJsonWriteStillGivesTheReport) {
    const Words start{"check", "--json", "/dev/full", built_program("check_reporter")};
    EXPECT_EQ(run_clarion(start).status, 1);
    const Outcome outcome = run_clarion(start + Words{"finding"});
    EXPECT_EQ(outcome.status, 66);
    EXPECT_THAT(outcome.err, mentions("out-of-bounds read", "cannot write '/dev/full'"));
}

TEST(CheckCommand, ASignalEndsTheProgramAndStillGivesTheReport) {
    // A test that was started in the background inherits an ignored SIGINT.
    std::signal(SIGINT, SIG_DFL);
    const CheckedRun interrupted = run_reporter({"finding", "interrupt"});
    EXPECT_EQ(interrupted.status, 66);
    EXPECT_EQ(interrupted.program_status, 128 + SIGINT);
    EXPECT_EQ(run_reporter({"checked", "disobey"}).status, 128 + SIGKILL);

    const CheckedRun script = run_checked_script(R"("$0" checked; sleep 30 & sleep 0.2; kill $PPID; wait)");
    EXPECT_EQ(script.status, 128 + SIGTERM);
    EXPECT_THAT(script.err, testing::Not(mentions("left processes running")));
}

TEST(CheckCommand, WaitsForAChildThatOutlivesTheProgramAndUsesOpenCl) {
    const CheckedRun run = run_reporter({"outlive", "finding"});
    EXPECT_EQ(run.status, 66);
    EXPECT_THAT(run.err, mentions("waiting for them"));
}

TEST(CheckCommand, DoesNotWaitForAServer) {
    const CheckedRun run = run_checked_script(R"("$0" checked; sleep 60 & echo $!)");
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, mentions("left processes running", "--allow-unchecked"));
    EXPECT_EQ(kill(std::stoi(run.out), SIGTERM), 0);
}

TEST(CheckCommand, TurnsOffTheCachesThatHideSource) {
    EXPECT_EQ(run_checked_script("echo $PYOPENCL_NO_CACHE $OPENCV_OPENCL_CACHE_ENABLE $CLARION_NO_CACHE").out,
              "1 0 1\n");
}

TEST(CheckCommand, KeepsItsOwnCacheWhereItMay) {
    const TempDir folder;
    const std::string script =
        R"(test -w "$CLARION_CHECK_CACHE" && echo "${CLARION_CHECK_CACHE#"$CLARION_CHECK_RUN"}")";
    const std::string chosen = "CLARION_CACHE_DIR=" + (folder / "new").string();
    EXPECT_EQ(run_checked_script(script, {chosen, "CLARION_NO_CACHE=1"}).out, "/cache\n");
    EXPECT_THAT(files_in(folder), testing::IsEmpty());
    EXPECT_EQ(run_checked_script(script, {"-uCLARION_NO_CACHE", chosen}).out, (folder / "new\n").string());
    EXPECT_EQ(run_checked_script(script, {"CLARION_CACHE_DIR=" + folder.write("file", "").string()}).out,
              "/cache\n");
}

}  // namespace
}  // namespace clarion::test
