#include <clarion/device.hpp>
#include <nlohmann/json.hpp>

#include <set>

#include "cli/command_test.hpp"
#include "support/system.hpp"

namespace clarion::test {
namespace {

TEST(DemoCommand, RunsAllFourWithAProfileAndATrace) {
    const TempDir folder;
    const Outcome outcome =
        run_clarion({"demo", "--rounding", "down", "--profile", "--trace", (folder / "trace.json").string()});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out,
                mentions("Hello world!", "all 1000000 values match", "rounding down",
                         " 0 builds, 0 allocations", "set-up per call", "2D, 1 value", "3D, 10 values"));
    EXPECT_THAT(outcome.err, testing::ContainsRegex("kernel +map +2 "));

    std::set<std::string> names;
    const auto trace = nlohmann::json::parse(read_text(folder / "trace.json"));
    for (const auto& event : trace.at("traceEvents")) names.insert(event.at("name").get<std::string>());
    EXPECT_THAT(names, testing::IsSupersetOf({"hello", "map", "upload", "download"}));
}

TEST(DemoCommand, GreetsFromEveryDeviceUnlessOneIsChosen) {
    const Outcome every = run_clarion({"demo", "hello"}, {"-uCLARION_DEVICE"});
    for (const Device& device : devices())
        EXPECT_THAT(every.out, mentions("Hello world! from " + device.label()));
    const Outcome one = run_clarion({"demo", "hello", "--device", "0"}, {"POCL_DEVICES=pthread pthread"});
    EXPECT_EQ(split_at(one.out, '\n').size(), 1);
}

TEST(DemoCommand, FailsWhenAKernelComputesTheWrongThing) {
    const auto pocl = std::ranges::find(devices(), "Portable Computing Language", &Device::platform_name);
    if (pocl == devices().end()) GTEST_SKIP() << "it takes PoCL to spoil a kernel from outside";
    if (is_under_wine())
        GTEST_SKIP() << "a Windows parent cannot set the Unix driver's POCL_EXTRA_BUILD_FLAGS";
    const Outcome outcome = run_clarion({"demo", "square", "--device", std::to_string(pocl->index)},
                                        {"POCL_EXTRA_BUILD_FLAGS=-Dget_group_id=get_global_offset"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, mentions("gets a self-test wrong", "values differ"));
}

TEST(DemoCommand, RefusesAnUnknownProgram) {
    const Outcome outcome = run_clarion({"demo", "cube"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, mentions("hello or square or blur or idw", "cube"));
}

}  // namespace
}  // namespace clarion::test
