#include <clarion/device.hpp>
#include <nlohmann/json.hpp>

#include <set>

#include "cli/command_test.hpp"

namespace clarion::test {
namespace {

class AllDevicesCommand : public testing::Test {
protected:
    void SetUp() override {
        if (platforms().size() != 1 || platforms().front().name != "Portable Computing Language")
            GTEST_SKIP() << "it takes PoCL alone to have two equal devices";
    }

    const TempDir folder;
    const Words two_alike{"POCL_DEVICES=pthread pthread"};
    const Words interpolate{"idw",
                            case_file("idw/two_sites.points.csv"),
                            "--size",
                            "40x200",
                            "--validate",
                            "-o",
                            folder / "out.csv"};
};

TEST_F(AllDevicesCommand, ProfileAndTraceShowEachDevice) {
    const Outcome outcome = run_clarion(
        interpolate + Words{"--device", "all", "--profile", "--trace", folder / "trace.json"}, two_alike);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err,
                testing::AllOf(mentions("device 0", "device 1"), testing::Not(mentions("warning"))));
    std::set<int> tracks;
    const auto trace = nlohmann::json::parse(read_text(folder / "trace.json"));
    for (const auto& event : trace.at("traceEvents")) {
        if (event.at("name") == "idw_tiled") tracks.insert(event.at("pid").get<int>());
    }
    EXPECT_EQ(tracks.size(), 2);
}

TEST_F(AllDevicesCommand, WarnsOfADeviceThatFails) {
    const Words faulty = two_alike + Words{"CLARION_DEVICE=all", "LD_PRELOAD=" FAULTY_DRIVER};
    const Outcome launch = run_clarion(interpolate + Words{"--profile"}, faulty + Words{"CANNOT_LAUNCH=0"});
    EXPECT_EQ(launch.status, 0);
    EXPECT_THAT(launch.err, mentions("warning: device 0", "CL_OUT_OF_RESOURCES", "validated"));
    const Outcome open = run_clarion(interpolate, faulty + Words{"CANNOT_OPEN=1"});
    EXPECT_EQ(open.status, 0);
    EXPECT_THAT(open.err, mentions("warning: device 1", "left out", "clCreateContext", "validated"));
    const Outcome both = run_clarion(interpolate, faulty + Words{"CANNOT_OPEN=01"});
    EXPECT_EQ(both.status, 1);
    EXPECT_THAT(both.err, mentions("every device failed", "\ndevice 0", "\ndevice 1"));
}

TEST_F(AllDevicesCommand, DemosShareTheirWork) {
    const Outcome square = run_clarion({"demo", "square", "--device", "ALL"}, two_alike);
    EXPECT_THAT(square.out, mentions(") and device 1", "all 1000000 values match"));
    EXPECT_EQ(split_at(run_clarion({"demo", "hello", "--device", "all"}, two_alike).out, '\n').size(), 2);
}

TEST_F(AllDevicesCommand, TheVariableLeavesADefaultDevice) {
    EXPECT_THAT(run_clarion({"devices", "--json"}, {"CLARION_DEVICE=all"}).out,
                mentions("\"default\": true"));
}

}  // namespace
}  // namespace clarion::test
