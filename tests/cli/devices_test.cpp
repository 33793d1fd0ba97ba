#include <clarion/device.hpp>
#include <nlohmann/json.hpp>

#include "cli/command_test.hpp"

namespace clarion::test {
namespace {

TEST(DevicesCommand, JsonHoldsEveryPlatformAndDevice) {
    const Outcome outcome = run_clarion({"devices", "--json"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto listed = nlohmann::json::parse(outcome.out).at("platforms");
    ASSERT_EQ(listed.size(), platforms().size());
    for (std::size_t p = 0; p < listed.size(); ++p) {
        const Platform& platform = platforms()[p];
        EXPECT_EQ(listed[p].at("name"), platform.name);
        ASSERT_EQ(listed[p].at("devices").size(), platform.devices.size());
        for (std::size_t d = 0; d < platform.devices.size(); ++d) {
            const auto& entry = listed[p]["devices"][d];
            EXPECT_EQ(entry.at("name"), platform.devices[d].name);
            EXPECT_EQ(entry.at("compute_units"), platform.devices[d].compute_units);
            EXPECT_EQ(entry.at("default"), platform.devices[d].index == default_device().index);
        }
    }
}

TEST(DevicesCommand, StillListsWhenTheChosenDeviceIsMissing) {
    const Outcome outcome = run_clarion({"devices"}, {"CLARION_DEVICE=abacus"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, mentions("device 0: " + devices()[0].name, "largest allocation",
                                      "cl_khr_byte_addressable_store"));
    EXPECT_THAT(outcome.err, mentions("warning", "'abacus'"));
}

#ifndef _WIN32  // There, drivers are in the registry: see tests/windows.
TEST(DevicesCommand, ExplainsBrokenDrivers) {
    const TempDir vendors;
    vendors.write("gone.icd", "libclarion-no-such-driver.so\n");
    const Words environment = only_drivers_in(vendors.path());
    const Outcome none = run_clarion({"devices"}, environment);
    EXPECT_EQ(none.status, 1);
    EXPECT_THAT(none.err, mentions("CL_PLATFORM_NOT_FOUND_KHR", "gone.icd"));

    vendors.write("pocl.icd", "libpocl.so.2\n");
    for (const Words& command : {Words{"devices"}, Words{"demo", "hello"}}) {
        const Outcome some = run_clarion(command, environment);
        if (some.err.find("pocl.icd) fails to load") != std::string::npos)
            GTEST_SKIP() << "PoCL is not installed";
        EXPECT_EQ(some.status, 0);
        EXPECT_THAT(some.err, mentions("warning", "gone.icd) fails to load"));
    }
}
#endif

}  // namespace
}  // namespace clarion::test
