#include <clarion/device.hpp>

#include <fstream>
#include <future>

#include "runtime/scenario.hpp"
#include "support/support.hpp"
#include "support/system.hpp"

namespace clarion::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// On Windows a program's own exit handlers run first, since its driver outlasts them. tests/windows sees
/// that the work is finished after those.
testing::Matcher<std::string> finished_in_time() {
#ifdef _WIN32
    return testing::AnyOf("finished", "pending");
#else
    return "finished";
#endif
}

TEST(Exit, PendingWorkAndGlobalObjectsDoNotCrash) {
    for (const char* name : {"exit", "exit-isolated"}) {
        // With a cold cache PoCL is still compiling the kernel when main() returns.
        const TempDir cold;
        const Outcome outcome =
            scenario(name, {"POCL_CACHE_DIR=" + cold.path().string(), "CLARION_NO_CACHE=1"});
        EXPECT_EQ(outcome.status, 0) << name;
        EXPECT_THAT(outcome.out, finished_in_time()) << name;
    }
}

TEST(Exit, FramesInFlightAndStagingThreadsDoNotCrash) {
    for (const char* name : {"exit-copying", "exit-mapping", "exit-staged", "exit-queues"}) {
        const Outcome outcome = scenario(name);
        EXPECT_EQ(outcome.status, 0) << name;
        EXPECT_THAT(outcome.out, finished_in_time()) << name;
    }
}

TEST(Exit, ABuildInTheBackgroundIsAwaitedByAThreadThatExits) {
    expect_build_is_awaited_in("background-in-thread");
}

TEST(Processes, SeveralShareOneColdCache) {
    const TempDir folder;
    const auto source = folder.write("answer.cl", "kernel void answer(global int* x) { *x = 42; }");
    const auto build = [&] {
        return scenario("build", {"CLARION_CACHE_DIR=" + (folder / "cache").string()}, source.string());
    };
    std::vector<std::future<Outcome>> racing(4);
    for (auto& run : racing) run = std::async(std::launch::async, build);
    for (auto& run : racing) EXPECT_THAT(run.get().out, testing::StartsWith("42 "));
    EXPECT_EQ(build().out, "42 loaded");
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder / "cache")), 1);
}

TEST(Processes, AFileThatAnotherIsWritingInPoclsCacheStaysOutOfOurs) {
    if (default_device().platform_name != "Portable Computing Language") GTEST_SKIP() << "it is PoCL's cache";
    if (is_under_wine()) GTEST_SKIP() << "a Windows parent cannot set the Unix driver's POCL_CACHE_DIR";
    const TempDir folder;
    const auto source = folder.write("answer.cl", "kernel void answer(global int* x) { *x = 42; }");
    const auto build = [&](const std::string& cache) {
        return scenario("build",
                        {"CLARION_CACHE_DIR=" + (folder / cache).string(),
                         "POCL_CACHE_DIR=" + (folder / "pocl").string()},
                        source.string());
    };
    EXPECT_EQ(build("first").out, "42 compiled");
    int kernel_folders = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / "pocl")) {
        if (entry.path().filename() != "answer") continue;
        std::ofstream(entry.path() / "unfinished.temp").close();
        ++kernel_folders;
    }
    EXPECT_GE(kernel_folders, 1);
    EXPECT_EQ(build("second").out, "42 compiled");
    EXPECT_EQ(build("second").out, "42 loaded");
}

TEST(Processes, AFaultOnAGpuNamesTheKernel) {
    if (default_device().type != DeviceType::gpu) GTEST_SKIP() << "on a CPU a wild access ends the process";
    const Outcome outcome = scenario("fault");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, mentions("since the last good synchronisation", "wild() over 3"));
    EXPECT_THAT(outcome.err, Not(HasSubstr("fine()")));

    for (const char* name : {"stream-fault", "pipeline-fault"}) {
        const Outcome streamed = scenario(name);
        EXPECT_EQ(streamed.status, 1) << name;
        EXPECT_EQ(streamed.out, "") << name;
        EXPECT_THAT(streamed.err, HasSubstr("wild() over 3")) << name;
    }
}

}  // namespace
}  // namespace clarion::test
