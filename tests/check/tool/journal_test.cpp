#include <csignal>

#include "check/tool/reporter.hpp"

namespace clarion::test {
namespace {

auto counts(std::uint64_t count) {
    return testing::Field(&Reported::count, count);
}

TEST(Journal, SurvivesEveryEndOfTheProgram) {
    for (const auto& [end, status] :
         {std::pair{"crash", 128 + SIGSEGV}, {"kill", 128 + SIGKILL}, {"exit", 3}}) {
        const CheckedRun run = run_reporter({"finding", "checked", "checked", "unchecked", end});
        EXPECT_EQ(run.status, 66) << end;
        EXPECT_EQ(run.program_status, status);
        EXPECT_THAT(run.findings, testing::ElementsAre(counts(1)));
        EXPECT_EQ(run.launches_checked, 2U);
        EXPECT_EQ(run.launches_unchecked, 1U);
    }
}

TEST(Journal, AMillionRepeatsAreOneFinding) {
    const CheckedRun run = run_reporter({"million"});
    EXPECT_THAT(run.findings, testing::ElementsAre(counts(1'000'000)));
    EXPECT_THAT(run.err, mentions("; 999,999 more like it"));
}

TEST(Journal, ThreadsThatRaceForASiteShareIt) {
    EXPECT_THAT(run_reporter({"threads"}).findings,
                testing::AllOf(testing::SizeIs(500), testing::Each(counts(8))));
}

TEST(Journal, CoversForkedAndExecutedChildren) {
    EXPECT_THAT(run_reporter({"fork", "finding"}).findings, testing::ElementsAre(counts(2)));
    EXPECT_THAT(run_checked_script(R"("$0" host & "$0" host; wait)").findings,
                testing::ElementsAre(counts(2)));
}

TEST(Journal, NeedsNoDescriptorFolderOrEnvironment) {
    EXPECT_THAT(run_reporter({"forget", "finding"}).findings, testing::SizeIs(1));
    const std::string script = R"(cd "$1" && TMPDIR=. "$0" check -- sh -c 'cd / && "$0" finding' "$2")";
    const TempDir folder;
    EXPECT_EQ(run_script(script, {folder.path(), built_program("check_reporter")}).status, 66);
    EXPECT_THAT(files_in(folder), testing::IsEmpty());
}

TEST(Journal, AHostSiteIsALineAndAVariant) {
    EXPECT_THAT(run_reporter({"two-calls"}).findings, testing::ElementsAre(counts(2)));
    EXPECT_THAT(run_reporter({"variants"}).findings, testing::ElementsAre(counts(2), counts(1)));
}

TEST(Journal, CallsThatDifferOnlyFarUpTheStackAreToldApartEachTime) {
    const CheckedRun run = run_reporter({"alternate"});
    EXPECT_THAT(run.findings, testing::ElementsAre(counts(67), counts(33)));
}

TEST(Journal, NotesCannotCrowdOutAFinding) {
    const CheckedRun run = run_reporter({"flood-notes", "finding"});
    EXPECT_THAT(run.findings, testing::SizeIs(1));
    EXPECT_THAT(run.err, mentions("more notes than the journal holds"));
}

TEST(Journal, LostFindingsFailTheRunEvenIfTheRestAreSuppressed) {
    const TempDir folder;
    const CheckedRun run =
        run_reporter({"flood"}, {"--suppress", folder.write("all", "clarion-suppressions 1\nkind=*")});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, mentions("findings were lost"));
}

TEST(Journal, ALostOrDamagedOneIsNeverClean) {
    for (const auto& [harm, reason] :
         {std::pair{R"(rm "$file")", "was removed"},
          {R"(: > "$file")", "was overwritten"},
          {R"(yes | head -c 9999 | dd of="$file" bs=8 seek=1 conv=notrunc)", "was overwritten"}}) {
        const CheckedRun run =
            run_checked_script(std::string(R"("$0" checked; file=$CLARION_CHECK_RUN/journal; )") + harm);
        EXPECT_EQ(run.status, 1) << harm;
        EXPECT_THAT(run.err, mentions(reason));
    }
}

TEST(Journal, NoRoomForItIsAnErrorBeforeTheRun) {
    const Outcome outcome = run_script(R"(trap '' XFSZ; ulimit -f 64; "$0" check -- echo ran)");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, mentions("cannot reserve", "TMPDIR"));
}

}  // namespace
}  // namespace clarion::test
