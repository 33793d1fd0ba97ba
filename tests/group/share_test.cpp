#include <atomic>
#include <cmath>
#include <thread>

#include "group/two_devices.hpp"
#include "runtime/device/device_choice.hpp"

namespace clarion::test {
namespace {

using testing::ElementsAre;

constexpr std::string_view tripling = R"(
    kernel void triple(global const int* x, global int* y) { y[get_global_id(0)] = 3 * x[get_global_id(0)]; })";

class Share : public TwoDevices {
protected:
    std::vector<int> x = counted(1);
    std::vector<int> y = std::vector<int>(x.size());
    const DeviceGroup::Work triple = [this](const Context& context, const Part& part) {
        const auto out = context.allocate<int>(part.count);
        context.build(tripling).kernel("triple")(Range{part.count}.in_groups_of(1),
                                                 context.upload(part.of(x)), out);
        out.read(part.of(y));
    };

    static std::vector<int> counted(int step) {
        std::vector<int> values(5003);
        for (std::size_t index = 0; index < values.size(); ++index)
            values[index] = step * static_cast<int>(index);
        return values;
    }
};

TEST_F(Share, CoversTheRangeWhileItLearns) {
    std::array<std::atomic<std::size_t>, 2> items{};
    for (int call = 0; call < 60; ++call) {
        std::ranges::fill(y, -1);
        group.share(x.size(),
                    [&](const Context& context, const Part& part) {
                        EXPECT_EQ(part.first % 4, 0);
                        EXPECT_EQ(context.queue_handle(), group.contexts()[part.member].queue_handle());
                        items[part.member] += part.count;
                        triple(context, part);
                    },
                    {.granularity = 4});
        ASSERT_EQ(y, counted(3));
    }
    EXPECT_EQ(items[0] + items[1], 60 * x.size());
    EXPECT_GT(items[1], 0);
    EXPECT_TRUE(group.failures().empty());
}

TEST_F(Share, FixedSharesRunAtOnceOnAThreadEach) {
    std::array<Part, 2> parts;
    std::atomic<int> arrived = 0;
    group.with_shares({3, 1}).share(1000, [&](const Context&, const Part& part) {
        parts[part.member] = part;
        for (++arrived; arrived < 2;) std::this_thread::yield();
    });
    EXPECT_THAT((std::array{parts[0].first, parts[0].count, parts[1].first, parts[1].count}),
                ElementsAre(0, 750, 750, 250));
}

TEST_F(Share, OneDeviceGetsTheWholeRangeOnTheCallersThread) {
    int calls = 0;
    DeviceGroup(first).share(77, [&, caller = std::this_thread::get_id()](const Context&, const Part& part) {
        calls += part.count == 77 && std::this_thread::get_id() == caller ? 1 : 100;
        part.progress(0.5);
    });
    group.share(0, [&](const Context&, const Part&) { ++calls; });
    EXPECT_EQ(calls, 1);
}

TEST_F(Share, ServesSeveralCallersAtOnce) {
    std::atomic<std::size_t> items = 0;
    const auto caller = [&] {
        for (int call = 0; call < 100; ++call)
            group.share(999, [&](const Context&, const Part& part) { items += part.count; });
    };
    std::array callers{std::thread(caller), std::thread(caller), std::thread(caller)};
    for (std::thread& thread : callers) thread.join();
    EXPECT_EQ(items, 300 * 999);
}

// PoCL aborts at this unless its devices have programs of their own.
TEST_F(Share, OneKernelRunsOverANarrowAndAWideRangeAtOnce) {
    if (first.device().index == second.device().index) GTEST_SKIP() << "it takes two devices";
    constexpr std::string_view source = R"(
        kernel void spin(volatile global int* turns, int count) {
            if (get_global_id(0) == 0) while (*turns < count) ++*turns;
        })";
    const std::array kernels{first.build(source).kernel("spin"), second.build(source).kernel("spin")};
    const auto narrow = first.upload(std::array{0});
    const auto wide = second.upload(std::array{0});
    const int long_enough = first.device().type == DeviceType::cpu ? 300'000'000 : 1000;
    kernels[0](Range{1}.in_groups_of(1), narrow, 1).wait();
    kernels[0](Range{1}.in_groups_of(1), narrow, long_enough);
    first.flush();
    kernels[1](Range{70'000}.in_groups_of(1), wide, 5).wait();
    EXPECT_THAT(narrow.download(), ElementsAre(long_enough));
    EXPECT_THAT(wide.download(), ElementsAre(5));
}

TEST_F(Share, LeavesOutDevicesThatAreNotAccepted) {
    const ShareOptions only_second{
        .accepts = [&](const Device& device) { return &device == &second.device(); }};
    for (const DeviceGroup& devices : {group, halves, group.with_shares({1, 0})}) {
        std::size_t items = 0;
        devices.share(
            500, [&](const Context&, const Part& part) { items += part.member * part.count; }, only_second);
        EXPECT_EQ(items, 500);
    }
}

TEST_F(Share, TheOtherDeviceFinishesAFailedShare) {
    for (const auto& [fault, cause] :
         {std::pair(Fault::build, "this compiler is broken"), std::pair(Fault::allocate, "clCreateBuffer"),
          std::pair(Fault::launch, "clEnqueueNDRangeKernel"),
          std::pair(Fault::read, "clEnqueueReadBuffer")}) {
        const Context broken = Context::isolated(second.device());
        const Faulty faulty(broken, fault);
        for (const auto& contexts : {std::vector{first, broken}, std::vector{broken, first}}) {
            const DeviceGroup silent(contexts);
            for (const DeviceGroup& devices : {silent.with_shares({1, 1}), silent, silent}) {
                std::ranges::fill(y, -1);
                devices.share(x.size(), triple);
                EXPECT_EQ(y, counted(3)) << cause;
            }
            ASSERT_FALSE(silent.failures().empty()) << cause;
            EXPECT_EQ(silent.failures().front().device.index, broken.device().index);
            EXPECT_THAT(silent.failures().front().message, mentions(broken.device().label(), cause));
        }
    }
}

TEST_F(Share, WarnsOnceOfARepeatedFailure) {
    const Faulty faulty(second, Fault::allocate);
    for (int call = 0; call < 3; ++call) halves.share(x.size(), triple);
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_EQ(group.failures().front().message, warnings.front().message);
}

TEST_F(Share, SaysWhyEachDeviceFailed) {
    {
        const Faulty one(first, Fault::allocate);
        const Faulty other(second, Fault::launch);
        EXPECT_THAT(message_of([&] { group.share(x.size(), triple); }),
                    mentions("every device failed", first.device().label(), "clCreateBuffer",
                             second.device().label(), "clEnqueueNDRangeKernel"));
    }
    group.share(x.size(), triple);
    EXPECT_EQ(y, counted(3));
    EXPECT_TRUE(warnings.empty());
}

TEST_F(Share, TheCallersMistakesComeOutAsFromOneDevice) {
    const auto bad_source = [](const Context& context, const Part&) {
        static_cast<void>(context.build("oops"));
    };
    const auto bad_argument = [](const Context& context, const Part&) {
        context.build(tripling).kernel("triple")(Range{1}, 1.5, 2);
    };
    EXPECT_THROW(group.share(100, bad_source), BuildError);
    EXPECT_EQ(message_of<ArgumentError>([&] { halves.share(100, bad_argument); }),
              message_of<ArgumentError>([&] { bad_argument(first, {}); }));
    EXPECT_THAT(message_of<ArgumentError>([&] { group.share(x.size() + 1, triple); }),
                mentions("Part::of()", "5003 elements", "5004 items"));
    EXPECT_THROW(
        halves.share(
            100, [](const Context&, const Part& part) { static_cast<void>(std::array{0}.at(part.member)); }),
        std::out_of_range);
    EXPECT_TRUE(warnings.empty());
}

TEST_F(Share, ProgressRisesToOneOnTheCallersThread) {
    std::vector<double> heard;
    const auto note = [&, caller = std::this_thread::get_id()](double done) {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        heard.push_back(done);
    };
    halves.share(100, [](const Context&, const Part& part) { part.progress(0.5); }, {.progress = note});
    EXPECT_TRUE(std::ranges::is_sorted(heard));
    EXPECT_THAT(heard.front(), testing::AnyOf(0.25, 0.5, 0.75));
    EXPECT_EQ(heard.back(), 1);
}

TEST_F(Share, AnErrorFromProgressStopsEveryDeviceAndIsNoFailure) {
    int throws = 0;
    const auto endless = [](const Context&, const Part& part) {
        while (true) part.progress(0);
    };
    const auto stop = [&](double) {
        ++throws;
        throw Error("enough");
    };
    EXPECT_EQ(message_of([&] { halves.share(100, endless, {.progress = stop}); }), "enough");
    EXPECT_EQ(throws, 1);
    EXPECT_TRUE(warnings.empty());
}

TEST_F(Share, RefusesBadArguments) {
    const auto refusal = [](const auto& action) { return message_of<ArgumentError>(action); };
    EXPECT_THAT(refusal([] { return DeviceGroup(std::vector<Context>{}); }), mentions("1 to 64"));
    EXPECT_THAT(refusal([&] { return DeviceGroup({first, first}); }), mentions("twice"));
    for (const std::vector<double>& shares : {std::vector{1.0}, {0.0, 0.0}, {-1.0, 2.0}, {std::nan(""), 1.0}})
        EXPECT_THAT(refusal([&] { return group.with_shares(shares); }), mentions("2 finite shares"));
    EXPECT_THAT(refusal([&] { group.share(1, triple, {.granularity = 0}); }), mentions("granularity"));
    EXPECT_THAT(refusal([&] { group.share(1, triple, {.accepts = [](const Device&) { return false; }}); }),
                mentions("every device"));
    EXPECT_THAT(refusal([] { return Context("all"); }), mentions("DeviceGroup"));
}

TEST(AllDevices, TakesEachPieceOfHardwareOnceAndTheBestFirst) {
    const auto device = [](std::size_t index, DeviceType type, const char* name, const char* platform,
                           const char* pci, unsigned units, bool available = true) {
        return Device{.index = index,
                      .type = type,
                      .name = name,
                      .platform_name = platform,
                      .pci_address = pci,
                      .available = available,
                      .clock_mhz = 1000,
                      .compute_units = units};
    };
    const std::vector listed{device(0, DeviceType::cpu, "pthread", "PoCL", "", 8),
                             device(1, DeviceType::cpu, "pthread", "PoCL", "", 8),
                             device(2, DeviceType::cpu, "Xeon", "Intel", "", 8),
                             device(3, DeviceType::gpu, "gfx1030", "AMD", "0000:03:00.0", 40),
                             device(4, DeviceType::gpu, "Radeon", "rusticl", "0000:03:00.0", 40),
                             device(5, DeviceType::gpu, "Radeon", "rusticl", "0000:04:00.0", 30),
                             device(6, DeviceType::gpu, "gfx1030", "PoCL", "", 40),
                             device(7, DeviceType::gpu, "H100", "NVIDIA", "", 132, false)};
    std::vector<std::size_t> chosen;
    for (const Device* distinct : detail::distinct_devices(listed)) chosen.push_back(distinct->index);
    EXPECT_THAT(chosen, ElementsAre(3, 5, 0, 1));
}

}  // namespace
}  // namespace clarion::test
