// What a capture holds, against what the program is known to have done; and that it replays.

#include <clarion/device.hpp>

#include "captured_run.hpp"

namespace clarion::test {
namespace {

namespace fs = std::filesystem;
using captured::Pointer;
using testing::ElementsAre;
using Capture = CaptureTest;
using SlowCapture = CaptureTest;

template <class Value>
bool device_has(cl_device_info name, Value bits) {
    Value value{};
    clGetDeviceInfo(default_device().handle, name, sizeof value, &value, nullptr);
    return (value & bits) != 0;
}

bool is_on_cpu() {
    return device_has<cl_device_type>(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU);
}

bool has_svm() {
    return device_has<cl_bitfield>(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
}

TEST_F(Capture, HoldsALaunchWholeAndEqualContentsOnce) {
    ASSERT_NO_FATAL_FAILURE(capture_all({"thrice"}));
    EXPECT_THAT(launch_numbers(), ElementsAre(1, 2, 3));
    const captured::Manifest all = manifest();
    const captured::Launch& second = all.launches.at(1);
    EXPECT_THAT(second.global, ElementsAre(64));
    EXPECT_THAT(second.local, ElementsAre(16));
    EXPECT_EQ(held(second, 0, before), series(301, 4));
    EXPECT_EQ(held(second, 0, after), series(603, 7));
    EXPECT_EQ(held(second, 1, before), series(100));
    EXPECT_EQ(std::get<captured::LocalMemory>(second.arguments.at(2).given).size, 64);
    EXPECT_EQ(second.arguments.at(3), (captured::Argument{"add", "int", captured::Value{{"\2\0\0\0", 4}}}));
    EXPECT_EQ(all.programs.at(0).units.at(0).macros.at("FACTOR"), "3");
    EXPECT_EQ(all.programs.at(0).units.at(0).files.size(), 3);
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch / "taken/data"), {}), 5);
    for (const auto& file : fs::recursive_directory_iterator(scratch / "taken")) {
        if (!file.is_regular_file()) continue;
        for (const fs::path& path : {headers().path(), scratch.path()})
            EXPECT_THAT(read_text(file), testing::Not(mentions(path.filename().string()))) << file;
    }
}

TEST_F(Capture, KeepsTheRelationsOfBuffers) {
    ASSERT_NO_FATAL_FAILURE(capture_all({"relations"}));
    const std::vector<captured::Launch> launches = manifest().launches;
    ASSERT_EQ(launches.size(), 5);
    const auto pointer = [&](std::size_t launch, std::size_t argument) {
        return std::get<Pointer>(launches[launch].arguments[argument].given);
    };
    EXPECT_EQ(pointer(0, 1), (Pointer{0, 4096, 8192}));
    EXPECT_EQ(pointer(0, 0), (Pointer{0, 0, 8192}));
    EXPECT_EQ(held(launches[0], 1, before), series(2048, 1, 2048));
    EXPECT_EQ(held(launches[0], 0, before), series(1024, 1, 2048));
    EXPECT_EQ(held(launches[0], 0, after).front(), 1024 + 3 * 2048);
    EXPECT_THAT(launches[1].storages, testing::Each(testing::Field(&captured::Storage::size, 256)));
    EXPECT_EQ(held(launches[1], 0, after), series(3 * 31744, 4));
    EXPECT_EQ(pointer(2, 0), pointer(2, 1));
    EXPECT_TRUE(std::holds_alternative<captured::Null>(launches[3].arguments[1].given));
    EXPECT_EQ(pointer(4, 1).access, captured::Access::read_only);
    EXPECT_EQ(held(launches[4], 1, before), series(1));
    expect_replay();
}

TEST_F(Capture, HoldsNothingOfTheHeapInFreshMemory) {
    ASSERT_NO_FATAL_FAILURE(capture_all({"fresh"}));
    const std::vector<captured::Launch> launches = manifest().launches;
    EXPECT_TRUE(launches.at(0).storages.at(0).is_unwritten);
    EXPECT_FALSE(launches.at(1).storages.at(0).is_unwritten);
    if (!is_on_cpu()) return;
    EXPECT_EQ(held(launches[0], 0, before), Numbers(128));
}

TEST_F(Capture, HoldsImagesAndSamplers) {
    if (!device_has<cl_bool>(CL_DEVICE_IMAGE_SUPPORT, CL_TRUE)) GTEST_SKIP() << "the device has no images";
    ASSERT_NO_FATAL_FAILURE(capture_all({"images"}));
    const captured::Launch launch = manifest().launches.at(0);
    const auto& in = std::get<captured::Image>(launch.arguments.at(1).given);
    EXPECT_EQ(in.type, CL_MEM_OBJECT_IMAGE3D);
    EXPECT_THAT(in.region, ElementsAre(4, 8, 2));
    EXPECT_EQ(std::get<captured::Sampler>(launch.arguments.at(2).given).addressing, CL_ADDRESS_CLAMP);
    const captured::Storage& out =
        launch.storages.at(std::get<captured::Image>(launch.arguments[0].given).storage);
    const base::Array pixels = captured::Folder(scratch / "taken").contents(out.after, out.size);
    for (std::size_t index = 0; index < 256; ++index) {
        const std::size_t read = index % 32 < 16 ? 128 + index / 32 * 16 + index % 32 : 0;
        ASSERT_EQ(static_cast<std::size_t>(pixels.bytes.at(index)), std::min<std::size_t>(read + 1, 255))
            << index;
    }
    expect_replay();
}

TEST_F(Capture, FollowsPointersIntoSharedVirtualMemory) {
    if (!has_svm()) GTEST_SKIP() << "the device has no SVM";
    ASSERT_NO_FATAL_FAILURE(capture_all({"svm"}));
    const std::vector<captured::Launch> launches = manifest().launches;
    EXPECT_EQ(std::get<Pointer>(launches.at(0).arguments[0].given), (Pointer{0, 4, 764}));
    EXPECT_EQ(held(launches[0], 1, before), series(128));
    EXPECT_EQ(launches.at(1).storages.size(), 2);
    expect_replay();

    if (!is_on_cpu()) return;
    const Outcome unnamed = capture({"unnamed_svm"});
    EXPECT_EQ(unnamed.status, 1);
    EXPECT_THAT(unnamed.err, mentions("1 launch of 'follow' not captured", "clSetKernelExecInfo"));
    EXPECT_EQ(manifest().launches.size(), 1);
    EXPECT_EQ(manifest().omissions.size(), 1);
}

TEST_F(Capture, TakesLaunchesThatItCannotWaitFor) {
    ASSERT_NO_FATAL_FAILURE(capture_all({"user_event", "callback"}));
    const std::vector<captured::Launch> launches = manifest().launches;
    EXPECT_EQ(held(launches.at(0), 1, before), series(10, 0));
    EXPECT_EQ(held(launches.at(0), 0, after), series(30));
    EXPECT_EQ(held(launches.at(1), 0, after), series(4));
}

TEST_F(Capture, AddsNoOrderToAnOutOfOrderQueue) {
    if (run({"capture_subject", "try_overtaking"}).status != 0)
        GTEST_SKIP() << "the driver keeps such a queue in order";
    ASSERT_NO_FATAL_FAILURE(capture_all({"overtaking"}));
    EXPECT_EQ(held(manifest().launches.at(0), 0, after), series(1));
    EXPECT_EQ(held(manifest().launches.at(1), 0, after), series(2));
}

TEST_F(Capture, KeepsOtherThreadsAndQueuesOutOfALaunch) {
    ASSERT_NO_FATAL_FAILURE(capture_all({"threads"}));
    EXPECT_THAT(launch_numbers(), testing::UnorderedElementsAreArray(series(1, 1, 32)));
    for (const captured::Launch& launch : manifest().launches) {
        Numbers expected = held(launch, 0, before);
        const std::size_t first = launch.offset.at(0);
        for (std::size_t index = first; index < first + 64; ++index)
            expected[index] += static_cast<int>(first / 64) + 1;
        ASSERT_EQ(held(launch, 0, after), expected) << launch.number;
    }
}

TEST_F(Capture, KeepsTheInputOfAKernelThatCrashes) {
    if (!is_on_cpu()) GTEST_SKIP() << "only on a CPU does it end the process";
    const Outcome crashed = capture({"crash"});
    EXPECT_EQ(crashed.status, 1);
    EXPECT_THAT(crashed.err, mentions("launch 1 of 'mix_in' has its input but no results"));
    EXPECT_EQ(held(manifest().launches.at(0), 1, before), series(5));
}

TEST_F(Capture, NamesALaunchThatNeverStarted) {
    const Outcome outcome = capture({"never_started"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, mentions("1 launch of 'mix_in' not captured, because the program ended"));
    EXPECT_FALSE(fs::exists(scratch / "taken"));
}

TEST_F(SlowCapture, ReachesTheSourceOfBinaries) {
    ASSERT_EQ(run({"capture_subject", "save_binary"}).status, 0);
    fs::remove_all(headers() / "cache");
    const Outcome unknown = capture({"binary_alone"});
    EXPECT_EQ(unknown.status, 1);
    EXPECT_THAT(unknown.err, mentions("'mix_in' not captured", "loaded from a binary"));

    ASSERT_NO_FATAL_FAILURE(capture_all({"binary_or_source"}));
    expect_replay();

    EXPECT_THAT(capture({"save_binary"}).err, mentions("launched no kernel"));
    ASSERT_NO_FATAL_FAILURE(capture_all({"binary_alone"}));
    expect_replay();
}

TEST_F(SlowCapture, HoldsEachUnitOfALinkedProgram) {
    ASSERT_NO_FATAL_FAILURE(capture_all({"linked"}));
    EXPECT_EQ(manifest().programs.at(0).units.size(), 2);
    EXPECT_EQ(held(manifest().launches.at(0), 0, after), series(5, 6));
    expect_replay();
}

TEST_F(SlowCapture, TakesTheFirstLaunchOfEachKernelThatSharesAName) {
    ASSERT_EQ(capture({"thrice", "variant", "variant"}, {}).status, 0);
    EXPECT_THAT(launch_numbers(), ElementsAre(1, 4));
}

TEST_F(SlowCapture, NamesAProgramWithVariables) {
    if (run({"capture_subject", "variables"}).status != 0) GTEST_SKIP() << "the device has none";
    const Outcome outcome = capture({"variables"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, mentions("'count' not captured", "program-scope variables"));
}

}  // namespace
}  // namespace clarion::test
