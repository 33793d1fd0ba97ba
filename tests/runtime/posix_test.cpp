// Forks, and drivers that are registered in files.

#include <dlfcn.h>

#include "runtime/scenario.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

using testing::HasSubstr;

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

TEST(Exit, AForkedChildIsRefusedEveryUseAndDoesNotWaitForItsParentsWork) {
    const Outcome outcome = scenario("fork");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, std::string(11, 'x'));
}

TEST(Exit, ABuildInTheBackgroundIsAwaitedByTheParentAlone) {
    expect_build_is_awaited_in("background");
}

TEST(Processes, AForkedChildGetsThreadsOfItsOwn) {
    const Outcome outcome = scenario("fork-threads");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, "1500");
}

}  // namespace
}  // namespace clarion::test
