#include "profiled_run.hpp"

namespace clarion::test {
namespace {

using testing::ElementsAre;
using testing::Pair;

std::map<std::string, double> calls_of(const ProfiledRun& run) {
    return run.by_command("count");
}

TEST(Profile, ListsEachKernelAndTransferAndKeepsTheResult) {
    const ProfiledRun run = profiled({profile_subject(), "work"});
    EXPECT_EQ(run.status, 0);
    EXPECT_EQ(run.out, run_process({profile_subject(), "work"}).out);
    EXPECT_THAT(calls_of(run), ElementsAre(Pair("copy", 1), Pair("download", 1), Pair("fill", 1),
                                           Pair("spin", 3), Pair("upload", 2)));
    EXPECT_THAT(run.by_command("bytes"),
                ElementsAre(Pair("copy", 64), Pair("download", 16384), Pair("fill", 16384),
                            Pair("spin", 3 * 16384), Pair("upload", 2 * 16384)));
    EXPECT_EQ(run.report["version"], 1);
    EXPECT_THAT(run.report["warnings"], testing::IsEmpty());
    EXPECT_THAT(run.err, testing::ContainsRegex("spin +3 .* 4096 +driver's"));
}

TEST(Profile, GivesTheTimeThatTheProgramsOwnEventsGive) {
    const ProfiledRun run = profiled({profile_subject(), "time"});
    EXPECT_GT(std::stod(run.out), 0.002);
    EXPECT_NEAR(run.report["kernels"][0]["device_ms"], std::stod(run.out), 1e-6);
}

TEST(Profile, CannotBeToldFromAQueuesAnswers) {
    const ProfiledRun run = profiled({profile_subject(), "look", "look", "references"});
    EXPECT_THAT(calls_of(run), ElementsAre(Pair("idle", 9)));
    EXPECT_EQ(run.out, run_process({profile_subject(), "look", "look", "references"}).out);
}

TEST(Profile, AddsUpThreadsAndProcesses) {
    const ProfiledRun run =
        profiled({"sh", "-c", R"("$0" threads & "$0" threads; wait; exit 3)", profile_subject()});
    EXPECT_THAT(calls_of(run), ElementsAre(Pair("fill", 24000)));
    EXPECT_EQ(run.status, 3);
}

TEST(Profile, TimesWhatOnlyACallbackWaitedFor) {
    const ProfiledRun run = profiled({profile_subject(), "callback"}, {"POCL_MAX_PTHREAD_COUNT=1"});
    EXPECT_EQ(run.status, 0);
    EXPECT_THAT(calls_of(run), ElementsAre(Pair("idle", 1)));
}

TEST(Profile, LetsAReleasedContextEnd) {
    const ProfiledRun run = profiled({profile_subject(), "abandon"});
    EXPECT_EQ(run.status, 0);
    EXPECT_THAT(calls_of(run), ElementsAre(Pair("fill", 1)));
}

TEST(Profile, IsNotTakenForTheChecker) {
    const TempDir folder;
    const auto file =
        folder.write("k.cl", "kernel void k(global int* out) { out[get_global_id(0) + 1] = 1; }");
    const ProfiledRun run = profiled({built_program("clarion"), "run", file, "k", "--global", "8",
                                      "out:" + (folder / "out.npy").string()});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, mentions("wrote past the end"));
}

TEST(Profile, SurvivesTheProgramsDeath) {
    const ProfiledRun run = profiled({profile_subject(), "work", "kill"});
    EXPECT_EQ(run.status, 128 + 9);
    EXPECT_EQ(calls_of(run).at("spin"), 3);
    EXPECT_THAT(run.err, mentions("signal 9"));
}

TEST(Profile, SaysWhatItLacks) {
    EXPECT_THAT(profiled({profile_subject(), "stall"}).err, mentions("the report lacks 1 command"));
    EXPECT_THAT(profiled({"true"}).err, mentions("no OpenCL call was seen"));
    const char* damage =
        R"("$0" work; for f in "$CLARION_CHECK_RUN"/events-*; do echo overwritten 1<> "$f"; done)";
    EXPECT_THAT(profiled({"sh", "-c", damage, profile_subject()}).err, mentions("event log was overwritten"));
}

TEST(Profile, PartsAddUpToTheRun) {
    const ProfiledRun run =
        profiled({"sh", "-c", R"(sleep 0.2; "$0" work & "$0" threads; wait)", profile_subject()});
    double sum = 0;
    for (const auto& [category, time] : run.report["time_ms"].items()) {
        EXPECT_GT(time, 0) << category;
        sum += time.get<double>();
    }
    EXPECT_NEAR(sum, run.report["duration_ms"], 1e-6);
    EXPECT_GE(run.report["time_ms"]["idle"], 200);
}

TEST(Profile, GivesAKernelsShapeAndItsHostLine) {
    const ProfiledRun run = profiled({profile_subject(), "tiled"});
    const nlohmann::json& kernel = run.report["kernels"][0];
    EXPECT_THAT(kernel["global_size"], ElementsAre(4096));
    EXPECT_THAT(kernel["group_size"], ElementsAre(64));
    // Drivers pad it.
    EXPECT_THAT(kernel["local_memory"].get<int>(),
                testing::AllOf(testing::Ge(1024 + 256), testing::Lt(2048)));
    EXPECT_THAT(run.err,
                testing::ContainsRegex("launch tiled .* subject.cpp:" + std::to_string(std::stoi(run.out))));
}

TEST(Profile, KeepsAForkedChildApart) {
    const ProfiledRun run = profiled({profile_subject(), "work", "fork", "work"});
    EXPECT_EQ(calls_of(run).at("spin"), 6);
    EXPECT_THAT(run.report["warnings"], testing::IsEmpty());
}

TEST(Profile, NeedsAProgramThatRuns) {
    EXPECT_EQ(run_process({built_program("clarion"), "profile"}).status, 2);
    const Outcome missing = run_process({built_program("clarion"), "profile", "--", "./no-such-program"});
    EXPECT_EQ(missing.status, 1);
    EXPECT_THAT(missing.err, mentions("cannot run './no-such-program'"));
}

TEST(Profile, RefusesAnOutputThatWouldCostAFileBeforeItRuns) {
    const TempDir folder;
    const std::string script = folder.write("app.sh", "echo ran");
    const std::string out = folder / "out";
    for (const auto& [options, complaint] : std::vector<std::pair<std::vector<std::string>, std::string>>{
             {{"--json", script}, "would replace"}, {{"--json", out + "/no/folder.json"}, "folder.json"}}) {
        std::vector<std::string> command{built_program("clarion"), "profile", "--", "sh", script};
        command.insert(command.begin() + 2, options.begin(), options.end());
        const Outcome run = run_process(command);
        EXPECT_NE(run.status, 0);
        EXPECT_EQ(run.out, "");
        EXPECT_THAT(run.err, mentions(complaint));
    }
    EXPECT_EQ(read_text(script), "echo ran");
}

}  // namespace
}  // namespace clarion::test
