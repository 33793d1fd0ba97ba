#include <dlfcn.h>
#include <clarion/device.hpp>

#include <fstream>
#include <future>

#include "support/process.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Outcome scenario(const std::string& name, const std::vector<std::string>& environment = {},
                 const std::string& argument = "") {
    return run_process({"timeout", "120", built_program("runtime_scenarios"), name, argument}, environment);
}

bool has_pocl() {
    return dlopen("libpocl.so.2", RTLD_LAZY) != nullptr;
}

TEST(Drivers, AnUnregisteredDriverIsNamedWithTheCure) {
    if (!has_pocl()) GTEST_SKIP() << "PoCL is not installed";
    const TempDir vendors;
    const Outcome outcome = scenario("list", only_drivers_in(vendors.path()));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err,
                mentions("CL_PLATFORM_NOT_FOUND_KHR", "PoCL's driver is installed but not registered",
                         vendors.path().string(), "libpocl.so.2", "pocl.icd"));

    vendors.write("pocl.icd", "libpocl.so.2\n");
    EXPECT_THAT(scenario("list", only_drivers_in(vendors.path())).out, HasSubstr("device 0"));
}

TEST(Drivers, ADriverThatFailsToLoadIsNamedWithTheSystemsReason) {
    const TempDir vendors;
    const auto library = vendors.write("libbroken.so", "not a library");
    vendors.write("broken.icd", library.string());
    vendors.write("gone.icd", "libclarion-no-such-driver.so\n");
    EXPECT_THAT(
        scenario("list", only_drivers_in(vendors.path())).err,
        mentions("broken.icd) fails to load", "too short", "gone.icd) fails to load", "No such file"));
}

TEST(Drivers, IdenticalDevicesAreToldApartByIndex) {
    if (!has_pocl()) GTEST_SKIP() << "PoCL is not installed";
    const TempDir vendors;
    vendors.write("pocl.icd", "libpocl.so.2\n");
    auto environment = only_drivers_in(vendors.path());
    environment.emplace_back("POCL_DEVICES=pthread pthread");
    EXPECT_THAT(scenario("list", environment).out, mentions("device 0 (", "device 1 ("));
    environment.emplace_back("CLARION_DEVICE=1");
    EXPECT_EQ(scenario("default", environment).out, "1");
    environment.back() = "CLARION_DEVICE=2";
    EXPECT_THAT(scenario("default", environment).err,
                mentions("'2' (from CLARION_DEVICE)", "\n  0: ", "\n  1: "));
}

TEST(Exit, PendingWorkAndGlobalObjectsDoNotCrash) {
    for (const char* name : {"exit", "exit-isolated"}) {
        // With a cold cache PoCL is still compiling the kernel when main() returns.
        const TempDir cold;
        const Outcome outcome =
            scenario(name, {"POCL_CACHE_DIR=" + cold.path().string(), "CLARION_NO_CACHE=1"});
        EXPECT_EQ(outcome.status, 0) << name;
        EXPECT_EQ(outcome.out, "finished") << name;
    }
}

TEST(Exit, FramesInFlightAndStagingThreadsDoNotCrash) {
    for (const char* name : {"exit-copying", "exit-mapping", "exit-staged", "exit-queues"}) {
        const Outcome outcome = scenario(name);
        EXPECT_EQ(outcome.status, 0) << name;
        EXPECT_EQ(outcome.out, "finished") << name;
    }
}

TEST(Exit, AForkedChildIsRefusedEveryUseAndDoesNotWaitForItsParentsWork) {
    const Outcome outcome = scenario("fork");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, std::string(11, 'x'));
}

TEST(Exit, ABuildInTheBackgroundIsAwaitedByTheParentAlone) {
    const TempDir cold;
    const std::vector environment{"POCL_CACHE_DIR=" + (cold / "pocl").string(),
                                  "CLARION_CACHE_DIR=" + (cold / "cache").string()};
    EXPECT_EQ(scenario("background", environment).status, 0);
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(cold / "cache")), 1);
}

TEST(Exit, ABuildInTheBackgroundIsAwaitedByAThreadThatExits) {
    const TempDir cold;
    const std::vector environment{"POCL_CACHE_DIR=" + (cold / "pocl").string(),
                                  "CLARION_CACHE_DIR=" + (cold / "cache").string()};
    EXPECT_EQ(scenario("background-in-thread", environment).status, 0);
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(cold / "cache")), 1);
}

TEST(Processes, SeveralShareOneColdCache) {
    const TempDir folder;
    const auto source = folder.write("answer.cl", "kernel void answer(global int* x) { *x = 42; }");
    const auto build = [&] {
        return scenario("build", {"CLARION_CACHE_DIR=" + (folder / "cache").string()}, source);
    };
    std::vector<std::future<Outcome>> racing(4);
    for (auto& run : racing) run = std::async(std::launch::async, build);
    for (auto& run : racing) EXPECT_THAT(run.get().out, testing::StartsWith("42 "));
    EXPECT_EQ(build().out, "42 loaded");
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder / "cache")), 1);
}

TEST(Processes, AFileThatAnotherIsWritingInPoclsCacheStaysOutOfOurs) {
    if (default_device().platform_name != "Portable Computing Language") GTEST_SKIP() << "it is PoCL's cache";
    const TempDir folder;
    const auto source = folder.write("answer.cl", "kernel void answer(global int* x) { *x = 42; }");
    const auto build = [&](const std::string& cache) {
        return scenario("build",
                        {"CLARION_CACHE_DIR=" + (folder / cache).string(),
                         "POCL_CACHE_DIR=" + (folder / "pocl").string()},
                        source);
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

TEST(Processes, AForkedChildGetsThreadsOfItsOwn) {
    const Outcome outcome = scenario("fork-threads");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, "1500");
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
