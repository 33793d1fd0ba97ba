// Unwritten private memory, and loads whose value is never used.

#include "check/kernel/marked_run.hpp"

namespace clarion::test {
namespace {

CheckedRun check_source(const std::string& source, Words arguments = {}) {
    const TempDir folder;
    arguments.push_back(folder.write("a.cl", source));
    return run_checked(runner(arguments), {}, {"--uninit"});
}

TEST(PrivateMemory, GivesEachUnwrittenReadOnItsLine) {
    const std::string file = kernel_case("unwritten_private.cl");
    expect_marked_findings(file, run_checked(runner({file}), {}, {"--uninit"}));
}

TEST(PrivateMemory, LeavesValuesAloneThatAreNeverUsed) {
    expect_as_unchecked({kernel_case("unused_values.cl")}, {"--uninit"});
}

TEST(PrivateMemory, ComposesWithTheOtherChecks) {
    expect_as_unchecked({kernel_case("unused_values.cl")}, {"--uninit", "--numeric"});
    const std::string file = kernel_case("unwritten_private.cl");
    expect_marked_findings(file, run_checked(runner({file}), {}, {"--uninit", "--numeric"}));
}

TEST(PrivateMemory, NotesAPartlyWrittenStructAndSaysWhatItLeftOut) {
    const CheckedRun run = check_source(R"(typedef struct { int key, value; } Pair;
        kernel void k(global Pair* out, int n) {
            Pair pair;
            pair.key = n;
            out[get_global_id(0)] = pair;
            if (get_global_id(0) > 0) return;
            int large[20000], hidden;
            large[n] = n;
            const size_t address = (size_t)&hidden;
            *(int*)(address + n - 64) = large[n];
            out[0].key = hidden;
        })");
    EXPECT_THAT(run.findings, IsEmpty());
    EXPECT_THAT(run.notes,
                testing::Contains(kernel_finding("uninitialized", 5, testing::_, "a part of 'pair'")));
    EXPECT_THAT(run.unchecked_reasons,
                testing::IsSupersetOf({HasSubstr("64 KiB"), HasSubstr("whose variable is not known")}));
    EXPECT_EQ(run.status, 1);
}

TEST(PrivateMemory, AddsNothingForVariablesThatArePlainlyWritten) {
    const TempDir folder;
    const auto file = folder.write("a.cl", R"(int sum_of(const int* two) { return two[0] + two[1]; }
        kernel void k(global int* out, int n) {
            int either, grid[2][4], k;
            int2 lanes;
            if (n > 0) either = 1; else either = 2;
            lanes.x = lanes.y = either;
            for (int y = 0; y < 2; ++y)
                for (k = 0; k < 4; k++) grid[y][k] = lanes[y];
            out[0] = sum_of(grid[n % 2]) + grid[1][n % 4];
        })");
    const auto dump = folder.path() / "dump";
    ASSERT_EQ(run_checked(runner({"--global", "1", file}), {}, {"--uninit", "--dump", dump}).status, 0);
    std::string dumped;
    for (const auto& entry : std::filesystem::directory_iterator(dump)) dumped += read_text(entry.path());
    EXPECT_THAT(dumped, AllOf(HasSubstr("sum_of"), testing::Not(HasSubstr("__clarion_marks_"))));
}

TEST(PrivateMemory, FollowsValuesIntoAnotherUnit) {
    const TempDir folder;
    const std::string library = folder.write("library.cl", R"(
        int2 fill(int* first, int2 given) {
            *first = given.x;
            return given.yx;
        })");
    const CheckedRun run = check_source(R"(int2 fill(int* first, int2 given);
        kernel void k(global int* out) {
            int row[2];
            int2 half_written;
            half_written.x = 1;
            const int2 turned = fill(row, half_written);
            out[0] = row[0] + turned.y;
            out[1] = row[1];
            out[2] = turned.x;
        })",
                                        {"--names", "out", library});
    EXPECT_THAT(run.findings,
                testing::UnorderedElementsAre(kernel_finding("uninitialized", 8, 16, "element 1 of 'row'"),
                                              kernel_finding("uninitialized", 6, 16, "at line 9")));
}

TEST(PrivateMemory, FollowsValuesThroughTheHelpersOfALargeProgram) {
    std::string many_reads;
    for (int read = 0; read < 150; ++read) many_reads += "+ row[0]";
    const CheckedRun run = check_source("static int total(const int* row) { return " + many_reads + R"(; }
        __attribute__((always_inline)) static inline void put(global int* out, const int* row, int item) {
            if (item == 5) out[item] = row[1];
            if (item == 7) out[1 << 20] = row[0];
        }
        kernel void k(global int* out) {
            int row[2];
            row[0] = 1;
            out[get_global_id(0)] = total(row);
            put(out, row, get_global_id(0));
        })");
    EXPECT_THAT(run.findings,
                testing::UnorderedElementsAre(kernel_finding("uninitialized", 3, 1, "element 1 of 'row'"),
                                              kernel_finding("out-of-bounds", 4, 1, "'out'")));
}

TEST(PrivateMemory, FollowsGenericPointers) {
    const CheckedRun run = check_source(R"(void put(int* to, const int* from) { *to = *from; }
        kernel void k(global int* out) {
            int written, unwritten, copy;
            put(&written, out);
            put(&copy, &unwritten);
            put(out + 1, &written);
            put(out + 2, &copy);
        })",
                                        {"--global", "1", "--options", "-cl-std=CL2.0"});
    if (run.program_status != 0) GTEST_SKIP() << "the device lacks OpenCL C 2.0";
    EXPECT_THAT(run.findings, ElementsAre(kernel_finding("uninitialized", 1, 1, "'*from'")));
}

}  // namespace
}  // namespace clarion::test
