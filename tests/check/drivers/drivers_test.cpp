// The checker on the features and habits in which drivers differ. programs.cpp has the programs.

#include <clarion/context.hpp>

#include "check/kernel/marked_run.hpp"

namespace clarion::test {
namespace {

const Words every_check{"--races", "--uninit"};

Words program(const std::string& name) {
    return {built_program("check_driver_programs"), name};
}

/// Its compiler takes a minute or more over a few kernels with the shadow checks in.
bool is_rusticl() {
    return default_device().platform_name == "rusticl";
}

/// Runs a program without the checker, as `plain`, and skips the test if the driver lacks what it needs.
#define RUN_PLAIN(name)                                \
    const Outcome plain = run_process(program(name));  \
    if (plain.status == 77) GTEST_SKIP() << plain.err; \
    ASSERT_EQ(plain.status, 0) << plain.err

struct Subject {
    std::string name;
    std::string says;  ///< A correct one's output, unless the driver chooses it; why another is not checked.
    std::uint64_t launches = 1;
};

std::ostream& operator<<(std::ostream& stream, const Subject& subject) {
    return stream << std::regex_replace(subject.name, std::regex("-"), "_");
}

class CorrectProgram : public testing::TestWithParam<Subject> {};

TEST_P(CorrectProgram, IsCheckedAndLeftAsItWas) {
    RUN_PLAIN(GetParam().name);
    EXPECT_THAT(plain.out, testing::StartsWith(GetParam().says));
    for (const Words& checks : {Words{}, every_check}) {
        if (!checks.empty() && is_rusticl()) continue;
        const CheckedRun run = run_checked(program(GetParam().name), {}, checks);
        EXPECT_EQ(run.status, 0) << run.err;
        EXPECT_EQ(run.out, plain.out);
        EXPECT_EQ(run.launches_checked, GetParam().launches);
    }
}

INSTANTIATE_TEST_SUITE_P(Drivers, CorrectProgram,
                         testing::Values(Subject{"drivers-groups"}, Subject{"suggested-groups"},
                                         Subject{"program-scope", "42\n", 2},
                                         Subject{"program-scope-with-usm", "42\n", 2},
                                         Subject{"command-buffer", "7\n", 2}, Subject{"gated-write", "42\n"},
                                         Subject{"late-flush", "42\n"},
                                         Subject{"kernel-waits-for-the-host", "7\n"},
                                         Subject{"empty-local-memory", "7\n"}),
                         testing::PrintToStringParamName());

class UncheckableProgram : public testing::TestWithParam<Subject> {};

TEST_P(UncheckableProgram, RunsAsItWasAndIsNotClean) {
    RUN_PLAIN(GetParam().name);
    const CheckedRun run = run_checked(program(GetParam().name));
    EXPECT_EQ(run.status, 1) << run.err;
    EXPECT_EQ(run.out, plain.out);
    EXPECT_EQ(run.launches_unchecked, GetParam().launches);
    EXPECT_THAT(run.err, HasSubstr(GetParam().says));
    EXPECT_EQ(run_checked(program(GetParam().name), {}, {"--allow-unchecked"}).status, 0);
}

INSTANTIATE_TEST_SUITE_P(Drivers, UncheckableProgram,
                         testing::Values(Subject{"system-pointer-in-a-buffer", "where bounds are not known"},
                                         Subject{"spirv", "came as SPIR-V"},
                                         Subject{"native-kernel", "native kernel"}),
                         testing::PrintToStringParamName());

TEST(Drivers, ALaunchIsExaminedThoughItWaitsForAnUnflushedQueue) {
    const CheckedRun run = run_checked(program("no-flush"));
    EXPECT_EQ(run.launches_checked, 1) << run.err;
}

TEST(Drivers, AReadThatALaterWriteMayPrecedeIsNeitherBlamedNorClean) {
    const CheckedRun run = run_checked(program("gated-read"), {}, {"--uninit"});
    // Intel's runtime loses that write one time in four, without the checker too.
    if (default_device().platform_name != "Intel(R) OpenCL") {
        EXPECT_EQ(run.out, "42\n");
    }
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.unchecked_reasons, ElementsAre(mentions("'number'", "user event")));
}

TEST(Drivers, AKernelTakesABufferAfterAUsmPointer) {
    RUN_PLAIN("usm");
    const CheckedRun run = run_checked(program("usm-then-overrun"));
    EXPECT_EQ(run.launches_checked, 2) << run.err;
    EXPECT_THAT(run.findings, ElementsAre(kernel_finding("out-of-bounds", 1, 1, "wrote element 1 of 'out'")));
}

TEST(Drivers, AnOverrunThroughAPointerOfUnknownOriginIsNeverClean) {
    const TempDir folder;
    for (const std::string space : {"global", "private"}) {
        const auto file = folder.write("a.cl", "typedef struct { " + space + R"( int* p; } Holder;
            kernel void k(global int* out) {
                int own[4] = {1, 2, 3, 4};
                Holder holder;
                holder.p = )" + (space == "global" ? "out - 1" : "own - 1") +
                                                   R"(;
                out[get_global_id(0)] = *holder.p & 0;
            })");
        const CheckedRun run = run_checked(runner({file}));
        EXPECT_THAT(run.status, testing::AnyOf(1, 66)) << run.err;
        EXPECT_THAT(run.err,
                    testing::AnyOf(HasSubstr("out-of-bounds read"), HasSubstr("where bounds are not known")));
    }
}

TEST(Drivers, ARaceNamesAWorkItemOfASmallerLastGroup) {
    RUN_PLAIN("uneven-groups");
    const CheckedRun run = run_checked(program("uneven-groups"), {}, {"--races"});
    ASSERT_THAT(run.findings, testing::SizeIs(1)) << run.err;
    EXPECT_THAT(run.findings[0].message, mentions("work-item (46, 0, 0) wrote", "work-item (17, 0, 0) read"));
}

TEST(Drivers, RacesAreFoundInEveryLanguageVersion) {
    const TempDir folder;
    const auto file =
        folder.write("a.cl", "kernel void k(global int* out) {\n  out[0] += get_global_id(0); }");
    for (const char* option : {"-cl-std=CL1.2", "-cl-std=CL2.0", "-cl-std=CL3.0"}) {
        const Words command = runner({"--options", option, file});
        if (run_process(command).status != 0 && option == std::string_view("-cl-std=CL2.0"))
            continue;  // Optional.
        const CheckedRun run = run_checked(command, {}, every_check);
        EXPECT_THAT(run.findings, ElementsAre(Field(&Reported::kind, "data-race"))) << option << run.err;
        EXPECT_EQ(run.launches_checked, 1) << option;
    }
}

// Rusticl runs the two in one vector, and has no 64-bit atomics.
TEST(Drivers, ARaceOfTwoWritesInLockstepIsFound) {
    const TempDir folder;
    const auto file = folder.write(
        "a.cl", "kernel void k(global int* out) {\n  out[get_global_id(0) / 2] = get_global_id(0); }");
    EXPECT_THAT(run_checked(runner({file}), {}, {"--races"}).findings,
                ElementsAre(kernel_finding("data-race", 2, 8, "of 'out'")));
}

TEST(Drivers, AStoredPointerIsHeldToTheBufferThatItPointsInto) {
    const TempDir folder;
    const auto file = folder.write("a.cl", R"(typedef struct { global int* first; } Span;
        kernel void k(global int* out, int n) { Span span = {out};
            span.first[n << 20] = 1; })");
    const CheckedRun run = run_checked(runner({"--options", "-cl-std=CL3.0", file}));
    EXPECT_THAT(run.findings, ElementsAre(kernel_finding("out-of-bounds", 3, 16, "of 'out'"))) << run.err;
}

// Not against a plain run: PoCL 7 miscompiles one of these kernels into an endless loop.
TEST(Drivers, ASplitThatMeetsNoBarrierIsLegal) {
    if (is_rusticl()) GTEST_SKIP() << "Rusticl takes too long to compile it";
    // What each leaves in out[i], which starts as i, for work-item `item` of its group.
    const std::map<std::string, int (*)(int, int)> kernels{
        {"all_return_in_two_steps", [](int i, int item) { return item < 3 ? i : 7; }},
        {"early_return", [](int i, int item) { return item < 12 ? 7 : i; }},
        {"first_returns_before_local_memory", [](int i, int item) { return i < 16 ? 4 * item : 45 + item; }},
        {"in_a_branch", [](int, int item) { return item > 4 ? item : 0; }},
        {"in_a_helper", [](int, int item) { return item % 4 == 1 ? -1 : 2 * item; }}};
    std::string expected;
    for (const auto& [name, value] : kernels) {
        expected += name + ':';
        for (int i = 0; i < 64; ++i) expected += ' ' + std::to_string(i < 32 ? value(i, i % 16) : i);
        expected += '\n';
    }
    const CheckedRun run = run_checked(runner({"--global", "32", kernel_case("splits.cl")}), {}, every_check);
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(run.out, expected);
}

TEST(Drivers, ASplitThatMeetsABarrierIsFound) {
    if (is_rusticl()) GTEST_SKIP() << "Rusticl takes too long to compile it";
    const std::string file = kernel_case("splits.cl");
    expect_marked_findings(
        file, run_checked(runner({"--global", "32", "--options", "-DFAULTY", file}), {}, {"--races"}));
}

TEST(Drivers, SubGroupBlocksAreChecked) {
    RUN_PLAIN("sub-groups");
    const std::string file = kernel_case("blocks.cl");
    expect_as_unchecked({file}, every_check);
    expect_marked_findings(file, run_checked(runner({"--options", "-DFAULTY", file}), {}, every_check));
}

TEST(Drivers, ASubGroupBarrierOrdersItsSubGroupAlone) {
    RUN_PLAIN("sub-groups");
    const std::string file = kernel_case("sub_groups.cl");
    expect_marked_findings(
        file, run_checked(runner({"--global", "32", "--options", "-cl-std=CL3.0", file}), {}, {"--races"}));
}

}  // namespace
}  // namespace clarion::test
