// What makes a report short: --kernel, one finding for one cause, and no blame for the library.

#include "check/tool/reporter.hpp"

namespace clarion::test {
namespace {

using testing::ElementsAre;
using testing::Field;

CheckedRun run_two_kernels(const Words& options) {
    const TempDir folder;
    const auto file = folder.write("a.cl",
                                   "kernel void produce(global int* out) { out[get_global_id(0)] = 1; }\n"
                                   "kernel void consume(global int* out) { *out = out[64]; }\n");
    return run_checked({built_program("check_kernel_runner"), file}, {}, options);
}

TEST(KernelOption, LeavesOtherKernelsOutWithoutFailingTheRun) {
    const CheckedRun narrow = run_two_kernels({"--kernel", "pro*"});
    EXPECT_EQ(narrow.status, 0) << narrow.err;
    EXPECT_THAT(narrow.err, mentions("1 launch checked, 0 unchecked, 1 left out by --kernel;"));
    EXPECT_THAT(narrow.json, mentions(R"("launches_skipped": 1,)"));
    EXPECT_THAT(run_two_kernels({"--kernel", "absent", "--kernel", "c?nsume"}).findings,
                ElementsAre(Field(&Reported::kernel, "consume")));
}

TEST(KernelOption, AMisspeltNameIsNotClean) {
    const CheckedRun run = run_reporter({}, {"--kernel", "prodcue"});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, mentions("no launch matched --kernel 'prodcue'"));
    EXPECT_THAT(run_clarion({"check", "--kernel", "a,b", "true"}).err, mentions("one kernel's name"));
}

TEST(OneCause, ARangeTooLargeForThreeBuffersIsOneFinding) {
    const TempDir folder;
    const auto file =
        folder.write("a.cl", R"(kernel void k(global float* a, global float* b, global float* x) {
        int i = get_global_id(0);
        x[i] = x[i] - a[i] / b[i];
        b[i] = b[i] - a[i];
    })");
    const CheckedRun run = run_checked(
        {built_program("clarion"), "run", file, "k", "--global", "8", "zeros:4", "zeros:4", "zeros:4"});
    EXPECT_THAT(run.err, mentions("shows in 6 more places", "clarion: 1 finding;"));
    EXPECT_THAT(run.findings, testing::SizeIs(7));
    EXPECT_THAT(run.notes, testing::IsEmpty()) << "what the library keeps or probes is not the user's";
}

}  // namespace
}  // namespace clarion::test
