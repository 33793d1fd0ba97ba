#include <map>
#include <sstream>

#include "support/process.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

using testing::ElementsAre;
using testing::Pair;

Outcome profile(std::vector<std::string> command, const std::vector<std::string>& environment = {}) {
    command.insert(command.begin(), {built_program("clarion"), "profile", "--"});
    return run_process(command, environment);
}

std::string subject() {
    return built_program("profile_subject");
}

/// By name, the column that lies so far behind it.
std::map<std::string, double> column_of(const Outcome& run, int column) {
    std::map<std::string, double> values;
    std::istringstream lines(run.err);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        std::string kind;
        std::string name;
        if (!(words >> kind >> name) || (kind != "kernel" && kind != "transfer")) continue;
        for (int passed = 0; passed < column; ++passed) words >> values[name];
    }
    return values;
}

std::map<std::string, double> calls_of(const Outcome& run) {
    return column_of(run, 1);
}

TEST(Profile, ListsEachKernelAndTransferAndKeepsTheResult) {
    const Outcome run = profile({subject(), "work"});
    EXPECT_EQ(run.status, 0);
    EXPECT_EQ(run.out, run_process({subject(), "work"}).out);
    EXPECT_THAT(calls_of(run), ElementsAre(Pair("copy", 1), Pair("download", 1), Pair("fill", 1),
                                           Pair("spin", 3), Pair("upload", 2)));
    EXPECT_THAT(run.err, testing::Not(mentions("clarion:")));
}

TEST(Profile, GivesTheTimeThatTheProgramsOwnEventsGive) {
    const Outcome run = profile({subject(), "time"});
    EXPECT_GT(std::stod(run.out), 0.002);
    EXPECT_NEAR(column_of(run, 2).at("spin"), std::stod(run.out), 0.00051);
}

TEST(Profile, CannotBeToldFromAQueuesAnswers) {
    const Outcome run = profile({subject(), "look"});
    EXPECT_THAT(calls_of(run), ElementsAre(Pair("idle", 4)));
    EXPECT_EQ(run.out, run_process({subject(), "look"}).out);
}

TEST(Profile, AddsUpThreadsAndProcesses) {
    const Outcome run = profile({"sh", "-c", R"("$0" threads & "$0" threads; wait; exit 3)", subject()});
    EXPECT_THAT(calls_of(run), ElementsAre(Pair("fill", 24000)));
    EXPECT_EQ(run.status, 3);
}

TEST(Profile, TimesWhatOnlyACallbackWaitedFor) {
    const Outcome run = profile({subject(), "callback"}, {"POCL_MAX_PTHREAD_COUNT=1"});
    EXPECT_EQ(run.status, 0);
    EXPECT_THAT(calls_of(run), ElementsAre(Pair("idle", 1)));
}

TEST(Profile, LetsAReleasedContextEnd) {
    const Outcome run = profile({subject(), "abandon"});
    EXPECT_EQ(run.status, 0);
    EXPECT_THAT(calls_of(run), ElementsAre(Pair("fill", 1)));
}

TEST(Profile, IsNotTakenForTheChecker) {
    const TempDir folder;
    const auto file =
        folder.write("k.cl", "kernel void k(global int* out) { out[get_global_id(0) + 1] = 1; }");
    const Outcome run = profile({built_program("clarion"), "run", file, "k", "--global", "8",
                                 "out:" + (folder / "out.npy").string()});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, mentions("wrote past the end"));
}

TEST(Profile, SurvivesTheProgramsDeath) {
    const Outcome run = profile({subject(), "work", "kill"});
    EXPECT_EQ(run.status, 128 + 9);
    EXPECT_EQ(calls_of(run).at("spin"), 3);
    EXPECT_THAT(run.err, mentions("signal 9"));
}

TEST(Profile, SaysWhatItLacks) {
    EXPECT_THAT(profile({subject(), "stall"}).err, mentions("the table lacks 1 command"));
    EXPECT_THAT(profile({"true"}).err, mentions("no OpenCL call was seen"));
    const char* damage =
        R"("$0" work; for f in "$CLARION_CHECK_RUN"/events-*; do echo overwritten 1<> "$f"; done)";
    EXPECT_THAT(profile({"sh", "-c", damage, subject()}).err, mentions("event log was overwritten"));
}

TEST(Profile, NeedsAProgramThatRuns) {
    EXPECT_EQ(profile({}).status, 2);
    const Outcome missing = profile({"./no-such-program"});
    EXPECT_EQ(missing.status, 1);
    EXPECT_THAT(missing.err, mentions("cannot run './no-such-program'"));
}

}  // namespace
}  // namespace clarion::test
