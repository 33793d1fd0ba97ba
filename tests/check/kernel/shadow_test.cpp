// The checks that keep shadow memory: races, uninitialised reads and divergent barriers.

#include <fmt/format.h>

#include <clarion/context.hpp>

#include <random>

#include "check/kernel/marked_run.hpp"

namespace clarion::test {
namespace {

const Words both_checks{"--races", "--uninit"};

/// In two groups of 16.
void expect_marks_of(const std::string& name, const Words& checks) {
    const std::string file = kernel_case(name);
    expect_marked_findings(file, run_checked(runner({"--global", "32", file}), {}, checks));
}

TEST(ShadowCheck, FindsEachRaceOnItsLine) {
    expect_marks_of("races.cl", {"--races"});
}

TEST(ShadowCheck, TellsEpochsValuesAndReadersApart) {
    expect_marks_of("epochs.cl", {"--races"});
}

TEST(ShadowCheck, TakesFencesAndAtomicsForOrder) {
    expect_marks_of("fences.cl", {"--races"});
}

TEST(ShadowCheck, JudgesOrdersAndScopes) {
    const std::string file = kernel_case("scopes.cl");
    const Words command = runner({"--global", "32", "--options", "-cl-std=CL3.0", file});
    if (run_process(command).status != 0) GTEST_SKIP() << "the device lacks those atomics";
    expect_marked_findings(file, run_checked(command, {}, {"--races"}));
}

/// A kernel gets wide cells and a log for a fence and an atomic, though it never comes to them.
TEST(ShadowCheck, FindsTheSameWithWideCells) {
    const TempDir folder;
    for (const char* name : {"races.cl", "epochs.cl"}) {
        const std::string file = folder.write(
            name, std::regex_replace(read_text(kernel_case(name)), std::regex(R"(kernel void .*\{)"),
                                     "$& if (get_work_dim() == 3) mem_fence(atomic_inc((global int*)0));"));
        expect_marked_findings(file, run_checked(runner({"--global", "32", file}), {}, {"--races"}));
    }
}

TEST(ShadowCheck, ChecksAKernelThatHasNoLocalMemoryToSpare) {
    const TempDir folder;
    const auto file = folder.write("a.cl", R"(kernel void k(global int* out) {
        local int tile[WORDS];
        const int l = get_local_id(0);
        tile[WORDS - 1 - l] = l;
        out[l] = tile[WORDS - 16 + l];
        out[16 + l] = tile[l]; })");
    const std::string words = fmt::format("-DWORDS={}", Context().device().local_memory / sizeof(int) / 2);
    EXPECT_THAT(run_checked(runner({"--options", words, file}), {}, both_checks).findings,
                testing::IsSupersetOf({kernel_finding("data-race", 5, testing::_, "at line 4"),
                                       kernel_finding("uninitialized", 6, 16, "of 'tile'")}));
}

/// Cells are cleared once in 63 launches, and a report serves 256.
TEST(ShadowCheck, KeepsLaunchesApartThatShareShadows) {
    const TempDir folder;
    const auto file = folder.write("a.cl", R"(kernel void k(global int* out, global int* fresh, int turn) {
        const int i = get_global_id(0);
        if (turn % 63 == 5) out[(i + turn) % 32] += 1;
        if (turn == 290) out[40 + i / 2] = i;
        if (turn == 100) fresh[i] = 1;
        if (turn == 99 || turn == 101) out[32 + i] = fresh[i]; })");
    const CheckedRun run = run_checked(runner({"--global", "32", "--repeat", "300", file}), {}, both_checks);
    EXPECT_THAT(run.findings,
                testing::UnorderedElementsAre(kernel_finding("data-race", 4, 16, "element 40"),
                                              kernel_finding("uninitialized", 6, 32, "of 'fresh'")));
    EXPECT_EQ(run.launches_unchecked, 0);
}

TEST(ShadowCheck, FindsEachUninitialisedReadOnItsLine) {
    expect_marks_of("uninitialized.cl", {"--uninit"});
}

TEST(ShadowCheck, JudgesEachReadByItsOwnMark) {
    const TempDir folder;
    const std::string file = folder.write("a.cl", R"(typedef struct {} Empty;
        kernel void k(global int* out) {
            local int tile[32];
            const int l = get_local_id(0);
            tile[l] = l;
            barrier(CLK_LOCAL_MEM_FENCE);
            int sum = tile[15 - l];
            sum += tile[l + 16];  //! uninitialized 32 of 'tile'
            out[get_global_id(0)] = sum + tile[l];
            *(global Empty*)out = (Empty){};
        })");
    expect_marked_findings(file, run_checked(runner({"--global", "32", file}), {}, both_checks));
}

TEST(ShadowCheck, FindsEachDivergentBarrierOnItsLine) {
    expect_marks_of("divergence.cl", {"--races"});
}

TEST(ShadowCheck, LeavesOrderlyKernelsAsTheyWere) {
    for (const Words& checks : {Words{}, both_checks})
        expect_as_unchecked({"--global", "32", kernel_case("orderly.cl")}, checks);
}

TEST(ShadowCheck, NamesBothLinesAndBothWorkItems) {
    const TempDir folder;
    const auto file =
        folder.write("a.cl",
                     "kernel void k(global int* out) {\n"
                     "  if (get_global_id(0) == 19 && get_global_id(1) == 2) out[5] = 1;\n"
                     "  if (get_global_id(0) == 3 && get_global_id(1) == 1) out[0] = out[5];\n}");
    const CheckedRun run = run_checked(runner({"--global", "32,3", file}), {}, {"--races"});
    ASSERT_EQ(run.findings.size(), 1);
    EXPECT_THAT(run.findings[0].message,
                mentions("work-item (19, 2, 0) wrote", "work-item (3, 1, 0) read", "element 5 of 'out'",
                         "at line 2", "at line 3", "different groups"));
    EXPECT_THAT(run.err, mentions("data race in kernel 'k', line 3 of a.cl\n    2 |   if", "\n    3 |   if"));
    EXPECT_THAT(run.json, mentions(R"("other_line": 2)"));
    EXPECT_EQ(run_checked(runner({"--global", "32,3", file})).status, 0);
}

TEST(ShadowCheck, CountsEveryWayThatTheHostWrites) {
    const CheckedRun run = run_checked({built_program("check_random_writes")}, {}, {"--uninit"});
    ASSERT_EQ(run.program_status, 0) << run.err;
    EXPECT_THAT(run.findings,
                ElementsAre(kernel_finding("uninitialized", 4, std::stoul(run.out), "of 'bytes'")));
}

TEST(ShadowCheck, SaysWhatDoesNotFitAndChecksTheRest) {
    if (Context().device().platform_name != "Portable Computing Language")
        GTEST_SKIP() << "only PoCL's memory can be limited";
    const TempDir folder;
    const auto file = folder.write("a.cl",
                                   "kernel void k(global int* huge, global int* out) {\n"
                                   "  *(global char*)huge = get_global_id(0);\n  out[0] += huge[1];\n}");
    const CheckedRun run = run_checked(runner({file}), {"POCL_MEMORY_LIMIT=1"}, both_checks);
    EXPECT_THAT(run.err, mentions("races not checked", "'huge' (argument 0) is left out", "512 MiB"));
    EXPECT_EQ(run.launches_unchecked, 1);
    EXPECT_THAT(run.findings,
                testing::UnorderedElementsAre(kernel_finding("data-race", 3, 15, "of 'out'"),
                                              kernel_finding("uninitialized", 3, 16, "of 'huge'")));
}

TEST(ShadowCheck, FallsBackToBoundsAndSaysSo) {
    const TempDir folder;
    // Only the shadow checks use this name.
    const auto file = folder.write("a.cl",
                                   "kernel void k(global int* out, int n) { int __clarion_item = n - "
                                   "PAST; out[__clarion_item] = 1; }");
    const Words correct = runner({"--global", "1", "--options", "-DPAST=1", file});
    const CheckedRun run = run_checked(correct, {}, both_checks);
    EXPECT_EQ(run.status, 1);
    EXPECT_EQ(run.out, run_process(correct).out);
    EXPECT_THAT(run.err,
                mentions("races and uninitialised reads not checked in 1 launch of 'k': only the default",
                         "redefinition"));
    EXPECT_THAT(run_checked(runner({"--options", "-DPAST=0", file}), {}, both_checks).findings,
                ElementsAre(kernel_finding("out-of-bounds", 1, 16, "element 64 of 'out'")));
}

TEST(ShadowCheck, SaysWhenThereIsTooMuchOrderToFollow) {
    const TempDir folder;
    const auto file = folder.write("a.cl", R"(kernel void k(global int* out, global int* other, int n) {
        if (get_local_id(0) != 0) return;
        for (int turn = 0; turn < n << 15; ++turn) atomic_inc(&other[1 + turn % 2]);
        out[get_group_id(0)] = 1;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        const bool is_last = atomic_inc(other) == 201;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        if (is_last) out[2] = out[0] + out[1]; })");
    const CheckedRun run =
        run_checked(runner({"--global", "32", file}), {"POCL_MEMORY_LIMIT=1"}, {"--races"});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.findings, IsEmpty());
    EXPECT_THAT(run.unchecked_reasons, ElementsAre(HasSubstr("more atomic operations and fences")));
}

/// As scripted.cl reads it.
struct ScriptedAccess {
    int item;
    int phase;
    int is_local;
    int writes;
    int index;
};

bool race(const ScriptedAccess& one, const ScriptedAccess& other, bool local_fence, bool global_fence) {
    if (one.item == other.item || one.is_local != other.is_local || one.index != other.index) return false;
    if (one.writes == 0 && other.writes == 0) return false;
    if (one.item / 16 != other.item / 16) return one.is_local == 0;
    return one.phase == other.phase || !(one.is_local != 0 ? local_fence : global_fence);
}

TEST(ShadowCheck, FindsARaceExactlyWhereRandomAccessesHaveOne) {
    std::mt19937 random(3);
    const auto pick = [&](int choices) { return static_cast<int>(random() % choices); };
    std::array<int, 2> verdicts{};
    for (int round = 0; round < 40; ++round) {
        const int fences = 1 + pick(3);
        const int is_local = pick(2);
        std::string script = std::to_string(fences);
        std::vector<ScriptedAccess> accesses;
        bool has_race = false;
        for (int count = 0; count < 5; ++count) {
            const ScriptedAccess access{std::array{0, 1, 1, 9, 9, 17}[pick(6)], pick(2), is_local,
                                        pick(3) / 2, pick(3) / 2};
            for (const ScriptedAccess& earlier : accesses)
                has_race |= race(earlier, access, (fences & 1) != 0, (fences & 2) != 0);
            accesses.push_back(access);
            script += fmt::format(",{},{},{},{},{}", access.item, access.phase, access.is_local,
                                  access.writes, access.index);
        }
        const CheckedRun run = run_checked(
            runner({"--global", "32", "--script", script, kernel_case("scripted.cl")}), {}, {"--races"});
        EXPECT_EQ(run.status, has_race ? 66 : 0) << script << run.err;
        ++verdicts[has_race ? 1 : 0];
    }
    EXPECT_THAT(verdicts, testing::Each(testing::Ge(8)));
}

}  // namespace
}  // namespace clarion::test
