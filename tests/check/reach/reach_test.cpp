// The checker on USM, command buffers and cached binaries. check_reach_programs has the programs.

#include "check/kernel/marked_run.hpp"

namespace clarion::test::reach {
namespace {

using testing::Contains;
using testing::UnorderedElementsAre;

Words program(Words words) {
    words.insert(words.begin(), built_program("check_reach_programs"));
    return words;
}

#define SKIP_IF_LACKING(status, run) \
    if ((status) == 77) GTEST_SKIP() << (run).err

/// Runs a correct program under the checker, as `mended`, and skips the test if the driver lacks what it
/// needs.
#define EXPECT_SILENT(name, ...)                                               \
    const CheckedRun mended = run_checked(program({name}), {}, {__VA_ARGS__}); \
    SKIP_IF_LACKING(mended.program_status, mended);                            \
    EXPECT_EQ(mended.status, 0) << mended.err

template <class... Parts>
testing::Matcher<Reported> found(const std::string& kind, const Parts&... parts) {
    return AllOf(Field("kind", &Reported::kind, kind),
                 Field("message", &Reported::message, mentions(parts...)));
}

std::string profile_of(const std::string& name, const std::string& expected_output) {
    const Outcome run = run_process({built_program("clarion"), "profile", "--", program({})[0], name});
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(run.out, expected_output);
    return run.err;
}

TEST(Usm, IsHeldToItsAllocations) {
    EXPECT_SILENT("usm-faults");
    EXPECT_EQ(mended.out, "7 4 3 1\n");
    EXPECT_EQ(mended.launches_checked, 4);
    EXPECT_THAT(run_checked(program({"usm-faults", "faulty"})).findings,
                UnorderedElementsAre(
                    kernel_finding("out-of-bounds", 1, 1, "element 16 of 'out'"),
                    kernel_finding("out-of-bounds", 2, 1, "of 'inner'"),
                    kernel_finding("out-of-bounds", 3, 1, "element 16 of 'counts'"),
                    found("transfer-range", "clEnqueueMemcpyINTEL", "32 bytes into a USM allocation of 64"),
                    found("transfer-range", "clEnqueueMemFillINTEL", "'dst_ptr'"),
                    found("transfer-range", "clEnqueueMigrateMemINTEL", "size is 36"),
                    found("released-object", "clEnqueueNDRangeKernel", "USM allocation"),
                    found("released-object", "clMemFreeINTEL", "already released"),
                    found("released-object", "clMemFreeINTEL", "no call returned"),
                    found("leak", "25 USM allocations", "1600 bytes")));
    EXPECT_THAT(profile_of("usm-faults", mended.out), mentions("look_back", "copy", "fill", "migrate"));
}

TEST(CommandBuffers, LaunchesAreCheckedAsTheyWereRecorded) {
    EXPECT_SILENT("command-buffer-faults");
    EXPECT_EQ(mended.out, "91\n");  // 7 * (9 + 3 + 1)
    EXPECT_EQ(mended.launches_checked, 6);
    const CheckedRun run = run_checked(program({"command-buffer-faults", "faulty"}));
    ASSERT_THAT(run.findings, ElementsAre(kernel_finding("out-of-bounds", 1, 3, "wrote element 4 of 'out'"),
                                          kernel_finding("out-of-bounds", 2, 3, "read element 4 of 'in'"),
                                          found("released-object", "CL_INVALID_COMMAND_BUFFER_KHR")));
    EXPECT_THAT(run.findings[0].places,
                ElementsAre(Field(&ReportedPlace::role, "recorded"), Field(&ReportedPlace::role, "enqueued"),
                            Field(&ReportedPlace::role, "buffer created")));
}

TEST(CommandBuffers, StatesErrorsAndTheEventAreTheDrivers) {
    const Outcome plain = run_process(program({"command-buffer-states"}));
    SKIP_IF_LACKING(plain.status, plain);
    const CheckedRun run = run_checked(program({"command-buffer-states"}));
    // Drivers stray from the specification in the last line: PoCL 7 calls the event a marker's.
    EXPECT_EQ(run.out, plain.out.substr(0, plain.out.find("--")) + "--\ntype 12a8, queue 1, took time 1\n");
    EXPECT_THAT(run.findings,
                AllOf(testing::Not(IsEmpty()), testing::Each(found("api-error", "clEnqueueCommandBufferKHR",
                                                                   "CL_INVALID_OPERATION"))));
    EXPECT_EQ(run.launches_unchecked, 0);
    EXPECT_THAT(profile_of("command-buffer-states", plain.out), testing::Not(HasSubstr("store")));
}

TEST(CommandBuffers, EachTransferRunsAsItWasRecorded) {
    EXPECT_SILENT("command-buffer-transfers");
    EXPECT_EQ(mended.out, "9 5 0 5 5 0 ");
}

TEST(CommandBuffers, SvmIsHeldToItsAllocation) {
    EXPECT_SILENT("command-buffer-with-svm");
    EXPECT_EQ(mended.out, "5 7 5 5 ");
    EXPECT_THAT(run_checked(program({"command-buffer-with-svm", "faulty"})).findings,
                ElementsAre(kernel_finding("out-of-bounds", 1, 1, "wrote element 4 of 'out'")));
}

TEST(CommandBuffers, SyncPointsAndBarriersOrderAnyGraph) {
    EXPECT_SILENT("random-command-buffers");
    EXPECT_EQ(mended.out, "");
    EXPECT_GT(mended.launches_checked, 100);
}

TEST(CommandBuffers, WhatCannotBeFollowedIsLeftToTheDriver) {
    for (const auto& [name, reason] :
         {std::pair{"mutable-command-buffer", "that clUpdateMutableCommandsKHR changed"},
          {"command-buffer-on-two-queues", "with several queues"}}) {
        const CheckedRun run = run_checked(program({name}));
        SKIP_IF_LACKING(run.program_status, run);
        EXPECT_EQ(run.out, "7\n");
        EXPECT_EQ(run.status, 1);
        EXPECT_EQ(run.launches_unchecked, 1);
        EXPECT_THAT(run.unchecked_reasons, ElementsAre(HasSubstr(reason)));
    }
}

TEST(OtherChecks, SeeWhatACommandBufferFills) {
    EXPECT_SILENT("command-buffer-unwritten", "--uninit");
    EXPECT_THAT(run_checked(program({"command-buffer-unwritten", "faulty"}), {}, {"--uninit"}).findings,
                ElementsAre(kernel_finding("uninitialized", 2, 1, "element 3 of 'in'")));
}

TEST(OtherChecks, SeeAMissingSyncPoint) {
    EXPECT_SILENT("command-buffer-race");
    EXPECT_THAT(run_checked(program({"command-buffer-race", "faulty"})).findings,
                ElementsAre(found("command-race", "clCommandFillBufferKHR")));
}

TEST(OtherChecks, TakeAPolledStateForAWait) {
    EXPECT_SILENT("command-buffer-polled");
    EXPECT_EQ(mended.out, "7\n");
}

TEST(OtherChecks, SeeAnUnorderedFillOfUsm) {
    EXPECT_SILENT("usm-race");
    EXPECT_THAT(run_checked(program({"usm-race", "faulty"})).findings,
                ElementsAre(found("command-race", "clEnqueueMemFillINTEL")));
}

TEST(OtherChecks, TakeABlockingFreeForAWait) {
    EXPECT_SILENT("usm-blocking-free");
    EXPECT_THAT(run_checked(program({"usm-blocking-free", "faulty"})).findings,
                ElementsAre(found("host-memory", "clEnqueueMemcpyINTEL may still read it")));
}

TEST(OtherChecks, SeeAShortHostBlockCopiedToUsm) {
    EXPECT_SILENT("usm-short-host-block");
    EXPECT_THAT(run_checked(program({"usm-short-host-block", "faulty"})).findings,
                ElementsAre(found("host-memory", "clEnqueueMemcpyINTEL", "'src_ptr'")));
}

TEST(OtherChecks, LeaveARecordedKernelItsArgumentsWhereItIsNotWanted) {
    EXPECT_SILENT("command-buffer-faults", "--kernel", "mix_in");
    EXPECT_EQ(mended.out, "91\n");
    EXPECT_EQ(mended.launches_checked, 3);
}

/// A program whose cache was filled without the checker.
class CachedBinary : public testing::Test {
protected:
    void SetUp() override { ASSERT_EQ(run_process(command("falls-back")).out, "building\n7\n"); }

    [[nodiscard]] Words command(const std::string& way, const std::string& at = "0") const {
        return program({"cached-binary", way, folder.path(), at});
    }

    [[nodiscard]] CheckedRun check(const Words& words,
                                   const std::string& variable = "CLARION_KEEP_BINARIES=") const {
        return run_checked(words, {"CLARION_CACHE_DIR=" + (folder / "checker").string(), variable});
    }

    void expect_kept(const std::string& way, const std::string& variable = "CLARION_KEEP_BINARIES=") const {
        const std::string before = read_text(folder / "k.bin");
        const CheckedRun run = check(command(way), variable);
        EXPECT_EQ(run.out, "7\n");
        EXPECT_EQ(run.program_status, 0);
        EXPECT_THAT(run.findings, IsEmpty());
        EXPECT_THAT(run.unchecked_reasons, ElementsAre(HasSubstr("loaded from a binary")));
        EXPECT_TRUE(read_text(folder / "k.bin") == before);
    }

    TempDir folder;
};

TEST_F(CachedBinary, IsRefusedOnceWhereTheProgramFallsBack) {
    const CheckedRun first = check(command("falls-back", "1"));
    EXPECT_EQ(first.out, "building\n0\n");
    EXPECT_THAT(first.findings, ElementsAre(kernel_finding("out-of-bounds", 1, 1, "element 1 of 'out'")));
    EXPECT_THAT(first.notes, Contains(found("api-error", "CLARION_KEEP_BINARIES")));
    const CheckedRun second = check(command("falls-back"));
    EXPECT_EQ(second.out, "7\n");
    EXPECT_EQ(second.status, 0) << second.err;
    EXPECT_EQ(run_process(command("gives-up")).out, "7\n");
}

TEST_F(CachedBinary, IsKeptWhereTheProgramWouldGiveUp) {
    expect_kept("gives-up");
}

TEST_F(CachedBinary, IsKeptOnRequest) {
    expect_kept("falls-back", "CLARION_KEEP_BINARIES=1");
}

using OddProgram = CachedBinary;

TEST_F(OddProgram, IsNotBlamedForUsingTheNullProgram) {
    const CheckedRun run = check(command("checks-only-the-build"));
    EXPECT_EQ(run.out, "building\n7\n");
    EXPECT_EQ(run.status, 0) << run.err;
}

TEST_F(OddProgram, KeepsItsBinaryUnlessTheSameKernelsFollow) {
    for (const char* way : {"crashes", "hangs", "builds-others", "has-bad-source"}) {
        SCOPED_TRACE(way);
        expect_kept(way);
    }
}

}  // namespace
}  // namespace clarion::test::reach
