// The command's side, on logs that are made up: for devices that are not at hand, and for exact times.

#include <random>

#include "channel/journal.hpp"
#include "report/journal_decoder.hpp"
#include "report/profile/recorder.hpp"
#include "report/profile/summary.hpp"
#include "support/support.hpp"
#include "tools/profile/pace.hpp"

namespace clarion::test {
namespace {

namespace events = channel::profile;
using events::Category;
using events::Index;
using report::profile::Advice;
using report::profile::Interval;

constexpr std::int64_t microsecond = 1000;
constexpr events::QueueSeen large_gpu{.compute_units = 100};

/// One process. Its device's clock is far from the host's.
class MadeUpLog {
public:
    explicit MadeUpLog(events::QueueSeen queue = large_gpu) {
        add(events::Started{1});
        add(queue);
    }

    template <class Event>
    void add(const Event& event, const std::string& text = {}) {
        recorder_->read({Event::type, {reinterpret_cast<const char*>(&event), sizeof event}, text});
    }

    Index site(const std::string& function, Category category, const std::string& command = {}) {
        add(events::SiteSeen{sites_, category},
            function + '\0' + command + '\0' + channel::journal::encoded_stack({}));
        return sites_++;
    }

    void call(Index site, Interval time) { add(events::Called{time.start, time.end, site}); }

    void drain(Index site, Interval time) { add(events::Drained{{time.start, time.end, site}}); }

    void command(Index site, Interval call, Interval ran, std::uint64_t bytes = 0,
                 events::CommandTraits traits = {}) {
        add(events::Queued{.call = {call.start, call.end, site}, .bytes = bytes, .traits = traits});
        const auto on_device = [](std::int64_t time) {
            return static_cast<std::uint64_t>(time) + 7'000'000'000'000;
        };
        add(events::Ended{commands_++, on_device(call.start), on_device(ran.start), on_device(ran.end)});
    }

    void untimed(Index site, Interval call, std::uint32_t time, bool is_blocking = false) {
        add(events::Queued{.call = {call.start, call.end, site},
                           .assumed_time = time,
                           .traits = {.is_timed = false, .is_blocking = is_blocking}});
        ++commands_;
    }

    report::profile::Profile profile(std::int64_t end) { return summarise(recorder_->finish(end)); }

private:
    std::unique_ptr<report::profile::Recorder> recorder_ = report::profile::make_recorder(0);
    Index sites_ = 0;
    Index commands_ = 0;
};

auto is_advice(const std::string& kind, std::int64_t saving) {
    return testing::AllOf(
        testing::Field(&Advice::kind, kind),
        testing::Field(&Advice::saving, testing::AllOf(testing::Ge(saving - 1), testing::Le(saving + 1))));
}

TEST(Breakdown, PutsEachInstantDownToTheFirstCategoryThatHoldsIt) {
    for (unsigned seed = 0; seed < 200; ++seed) {
        std::mt19937 random(seed);
        constexpr std::int64_t length = 400;
        const auto some_interval = [&](std::int64_t from) {
            const std::int64_t start = from + static_cast<std::int64_t>(random() % 150);
            return Interval{start, start + static_cast<std::int64_t>(random() % 30)};
        };
        std::vector<Category> instants(length, Category::idle);
        const auto mark = [&](Interval time, Category category) {
            for (auto instant = time.start; instant < time.end; ++instant)
                instants.at(instant) = std::min(instants.at(instant), category);
        };
        MadeUpLog log;
        for (auto count = random() % 30; count > 0; --count) {
            const auto category = static_cast<Category>(random() % 6);
            const Interval call = some_interval(0);
            if (category == Category::kernels || (category == Category::transfers && random() % 2 == 0)) {
                const Interval ran = some_interval(call.start);
                log.command(log.site("clEnqueue", category, "work"), call, ran);
                mark(call, Category::waits);
                mark(ran, category);
            } else {
                log.call(category == Category::profiler ? events::none : log.site("clCall", category), call);
                mark(call, category);
            }
        }
        const auto profile = log.profile(length);
        for (std::size_t category = 0; category < profile.time.size(); ++category)
            ASSERT_EQ(profile.time[category], std::ranges::count(instants, static_cast<Category>(category)))
                << seed;
        ASSERT_EQ(profile.duration, length - std::ranges::count(instants, Category::profiler));
    }
}

TEST(Breakdown, TakesAFirstLaunchsDelayForABuild) {
    MadeUpLog log;
    const Index launch = log.site("clEnqueueNDRangeKernel", Category::kernels, "k");
    const Index finish = log.site("clFinish", Category::waits);
    log.add(events::Shape{.site = launch, .dimensions = 1});
    for (const std::int64_t start : {0, 2'000'000}) {
        log.command(launch, {start, start + 10}, {start + 900'000, start + 950'000});
        log.drain(finish, {start + 10, start + 950'000});
    }
    EXPECT_THAT(log.profile(3'000'000).time,
                testing::ElementsAre(100'000, 0, 0, 900'000, 0, 900'000, 1'100'000));
}

TEST(Recorder, KeepsACommandBehindItsCallWhileTheDevicesClockDrifts) {
    for (const double rate : {0.999, 1.001}) {
        MadeUpLog log;
        const Index site = log.site("clEnqueueReadBuffer", Category::transfers, "download");
        for (Index index = 0; index < 100; ++index) {
            const std::int64_t start = (index + 1) * 1'000'000LL;
            const auto on_device = [&](std::int64_t after) {
                return static_cast<std::uint64_t>(rate * static_cast<double>(start + after));
            };
            log.add(events::Queued{.call = {start, start + 9000, site}, .traits = {.is_blocking = true}});
            log.add(events::Ended{index, on_device(1000), on_device(3000), on_device(8000)});
        }
        const auto profile = log.profile(200'000'000);
        ASSERT_EQ(profile.commands.size(), 100);
        for (const auto& command : profile.commands) {
            EXPECT_GT(command.time.start, profile.calls[command.call].time.start);
            EXPECT_LE(command.time.end, profile.calls[command.call].time.end);
        }
    }
}

TEST(Recorder, FitsUntimedCommandsBetweenTheTimedOnes) {
    MadeUpLog log;
    const Index site = log.site("clEnqueueNDRangeKernel", Category::kernels, "k");
    log.command(site, {0, 10}, {10, 110});
    for (const std::int64_t start : {20, 30, 40}) log.untimed(site, {start, start + 10}, 100);
    log.command(site, {50, 60}, {380, 480});
    log.untimed(site, {600, 610}, 100);
    log.untimed(site, {800, 950}, 100, /*is_blocking=*/true);
    const auto profile = log.profile(2000);
    std::vector<std::int64_t> times;
    for (const auto& command : profile.commands)
        times.insert(times.end(), {command.time.start, command.time.end});
    EXPECT_THAT(times,
                testing::ElementsAre(10, 110, 110, 180, 180, 280, 280, 380, 380, 480, 610, 710, 850, 950));
    EXPECT_EQ(profile.kernels.at(0).launches, 7);
    EXPECT_EQ(profile.kernels.at(0).launches_timed, 2);
}

TEST(Pace, AssumesATimeOnlyWhileShortCommandsAreAlike) {
    const auto assumed_after = [](std::int64_t first, std::int64_t step, std::uint64_t next_shape = 1) {
        tools::profile::Pace pace;
        for (int turn = 0; turn < 40; ++turn) pace.add(1, first + turn % 2 * step);
        int assumed = 0;
        for (int turn = 0; turn < 3200; ++turn)
            assumed += pace.assume(next_shape, 32) == first + step / 2 ? 1 : 0;
        return assumed;
    };
    EXPECT_NEAR(assumed_after(100'000, 2000), 3100, 40);
    EXPECT_EQ(assumed_after(100'000, 2000, 2), 0);
    EXPECT_EQ(assumed_after(100'000, 50'000), 0);
    EXPECT_EQ(assumed_after(5'000'000, 0), 0);
}

TEST(Recorder, RefusesEventsThatNameNothing) {
    MadeUpLog log;
    EXPECT_THROW(log.call(5, {0, 1}), report::Damaged);
    EXPECT_THROW(log.add(events::Ended{.command = 3}), report::Damaged);
    EXPECT_THROW(log.add(events::Wasted{.call = 3}), report::Damaged);
    EXPECT_THROW(log.add(events::SiteSeen{}, "no zero"), report::Damaged);
    EXPECT_THAT(log.profile(10).calls, testing::IsEmpty());
}

/// Ten blocking uploads of 10 MB that take 1 ms each, and then one from pinned memory, if it has a time.
std::vector<Advice> advice_on_uploads(events::QueueSeen queue, bool are_pinned,
                                      std::int64_t pinned_time = 0) {
    MadeUpLog log(queue);
    const Index site = log.site("clEnqueueWriteBuffer", Category::transfers, "upload");
    std::int64_t now = 0;
    for (int turn = 0; turn <= 10; ++turn) {
        const Interval time{now, now + (turn < 10 ? 1000 * microsecond : pinned_time)};
        if (time.length() > 0)
            log.command(site, time, time, 10'000'000,
                        {.is_blocking = true, .is_pinned = are_pinned || turn == 10});
        now = time.end;
    }
    return log.profile(now).advice;
}

TEST(Advice, PinsMemoryOnlyForADeviceWithItsOwn) {
    EXPECT_THAT(advice_on_uploads(large_gpu, false),
                testing::ElementsAre(is_advice("pageable-transfer", 6'500'000)));
    EXPECT_THAT(advice_on_uploads(large_gpu, false, 200 * microsecond),
                testing::ElementsAre(is_advice("pageable-transfer", 8'000'000)));
    EXPECT_THAT(advice_on_uploads(large_gpu, false, 990 * microsecond), testing::IsEmpty());
    EXPECT_THAT(advice_on_uploads(large_gpu, true), testing::IsEmpty());
    EXPECT_THAT(advice_on_uploads({.shares_host_memory = true}, false), testing::IsEmpty());
}

TEST(Advice, DropsALinesSuspectsOnceOneIsRetracted) {
    for (const bool retracts : {false, true}) {
        MadeUpLog log({.shares_host_memory = true});
        const Index site = log.site("clEnqueueWriteBuffer", Category::transfers, "upload");
        for (Index turn = 0; turn < 10; ++turn) {
            const Interval time{turn * 1'000'000LL, (turn + 1) * 1'000'000LL};
            log.command(site, time, time, 10'000'000);
            if (turn > 0)
                log.add(events::Wasted{events::Wasted::Why::repeated, turn, 0, retracts && turn == 9});
        }
        EXPECT_THAT(log.profile(10'000'000).advice,
                    testing::Conditional(retracts, testing::IsEmpty(),
                                         testing::ElementsAre(is_advice("repeated-transfer", 9'000'000))));
    }
}

/// For one launch of 32 ms.
std::vector<Advice> advice_on_launch(std::uint64_t items, std::uint64_t group,
                                     events::QueueSeen queue = large_gpu) {
    MadeUpLog log(queue);
    const Index site = log.site("clEnqueueNDRangeKernel", Category::kernels, "k");
    log.add(events::Shape{.site = site,
                          .dimensions = 1,
                          .lanes = 32,
                          .global = {items, 1, 1},
                          .group = {group},
                          .largest_group = 1024});
    log.command(site, {0, 0}, {0, 32'000'000});
    return log.profile(32'000'000).advice;
}

TEST(Advice, JudgesGroupsByTheDevice) {
    using testing::ElementsAre;
    EXPECT_THAT(advice_on_launch(1 << 20, 1), ElementsAre(is_advice("group-size", 31'000'000)));
    EXPECT_THAT(advice_on_launch(1 << 20, 16), ElementsAre(is_advice("group-size", 16'000'000)));
    EXPECT_THAT(advice_on_launch(2 * 1'000'003ULL, 0), ElementsAre(is_advice("group-size", 30'000'000)));
    EXPECT_THAT(advice_on_launch(25 * 256ULL, 256), ElementsAre(is_advice("group-size", 24'000'000)));
    for (const std::uint64_t group : {0, 32, 100, 256})
        EXPECT_THAT(advice_on_launch(6'400'000, group), testing::IsEmpty());
    // A few long work-items are how a CPU is best used.
    EXPECT_THAT(advice_on_launch(64, 1, {.compute_units = 8, .is_cpu = true}), testing::IsEmpty());
    EXPECT_THAT(advice_on_launch(8, 0, {.compute_units = 8, .is_cpu = true}), testing::IsEmpty());
}

/// A hundred times: a command of 100 µs, a wait for it, and the host's own work.
std::vector<Advice> advice_on_waits(bool concerns_host, std::int64_t host_work,
                                    events::QueueSeen queue = large_gpu) {
    MadeUpLog log(queue);
    const Index launch = log.site("clEnqueueNDRangeKernel", Category::kernels, "k");
    const Index finish = log.site("clFinish", Category::waits);
    std::int64_t now = 0;
    for (int turn = 0; turn <= 100; ++turn, now += 100 * microsecond + host_work) {
        log.command(launch, {now, now}, {now, now + 100 * microsecond}, 0, {.concerns_host = concerns_host});
        log.drain(finish, {now, now + 100 * microsecond});
    }
    return log.profile(now).advice;
}

TEST(Advice, LeavesAloneAHostThatAlreadyWorksBesideTheDevice) {
    MadeUpLog log;
    const Index download = log.site("clEnqueueReadBuffer", Category::transfers, "download");
    const Index wait = log.site("clWaitForEvents", Category::waits);
    for (std::int64_t now = 0; now < 100'000'000; now += 1'000'000) {
        log.command(download, {now, now + 10}, {now, now + 300'000}, 0, {.concerns_host = true});
        log.drain(wait, {now + 999'000, now + 1'000'000});
    }
    EXPECT_THAT(log.profile(100'000'000).advice, testing::IsEmpty());
}

TEST(Advice, TellsANeedlessWaitFromANeededOne) {
    using testing::ElementsAre;
    EXPECT_THAT(advice_on_waits(false, 51'500), ElementsAre(is_advice("needless-wait", 5'000'000)));
    // No more can be hidden than the device's own time.
    EXPECT_THAT(advice_on_waits(false, 500'000), ElementsAre(is_advice("needless-wait", 10'000'000)));
    EXPECT_THAT(advice_on_waits(true, 500'000), ElementsAre(is_advice("idle-device", 10'000'000)));
    EXPECT_THAT(advice_on_waits(true, 51'500), testing::IsEmpty());
    EXPECT_THAT(advice_on_waits(false, 2000), testing::IsEmpty());
    EXPECT_THAT(advice_on_waits(false, 51'500, {.is_in_order = false}), testing::IsEmpty());
}

}  // namespace
}  // namespace clarion::test
