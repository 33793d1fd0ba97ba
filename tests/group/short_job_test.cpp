// Jobs that settle on one device, whose calls then bypass the dispatcher.

#include <chrono>
#include <functional>
#include <thread>
#include <utility>

#include "group/two_devices.hpp"

namespace clarion::test {
namespace {

class ShortJob : public TwoDevices {
protected:
    std::function<void(const Part&)> mishap;
    std::vector<std::size_t> workers;

    /// Gives the members that were tried, in order.
    std::vector<std::size_t> call(const ShareOptions& options = {}) {
        workers.clear();
        group.share(
            1,
            [this](const Context&, const Part& part) {
                workers.push_back(part.member);
                if (mishap) std::exchange(mishap, nullptr)(part);
            },
            options);
        return workers;
    }

    /// Has `check` meet a fresh group on its first call, during its trials and once it has settled.
    void at_every_stage(const std::function<void()>& check) {
        for (const int calls : {0, 1, 10, 20, 30, 40, 100, 200}) {
            group = DeviceGroup({first, second});
            for (int number = 0; number < calls; ++number) call();
            check();
        }
    }
};

TEST_F(ShortJob, WaitsForEveryCallUnlessTheWorkDoes) {
    const auto finishes_in_3000_calls = [this](const ShareOptions& options) {
        const std::size_t before = finish_calls();
        for (int number = 0; number < 3000; ++number) call(options);
        return finish_calls() - before;
    };
    EXPECT_EQ(finishes_in_3000_calls({}), 3000);
    EXPECT_EQ(finishes_in_3000_calls({.work_waits = true}), 0);
    group = first;
    EXPECT_EQ(finishes_in_3000_calls({}), 3000);
    EXPECT_EQ(finishes_in_3000_calls({.work_waits = true}), 0);
}

TEST_F(ShortJob, MovesToTheOtherDeviceWithAWarningAfterAFailure) {
    at_every_stage([this] {
        mishap = [](const Part&) { throw Error("a passing fault"); };
        const std::vector<std::size_t> tried = call();
        ASSERT_THAT(tried, testing::UnorderedElementsAre(0, 1));
        ASSERT_EQ(group.failures().size(), 1);
        EXPECT_THAT(group.failures().front().message, mentions("did its share", "a passing fault"));
        EXPECT_THAT(call(), testing::ElementsAre(tried.back()));
    });
}

TEST_F(ShortJob, PassesOnWhatIsNoFailureOfADevice) {
    at_every_stage([this] {
        mishap = [](const Part&) { throw std::out_of_range("the caller's own"); };
        EXPECT_THROW(call(), std::out_of_range);
        // A part on another thread could end before the caller hears of it, so it goes on until it is
        // stopped.
        mishap = [](const Part& part) {
            for (int waited = 0; waited < 5000; ++waited) {
                part.progress(0.5);
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
            }
        };
        const Progress stop_halfway = [](double done) {
            if (done < 1) throw Error("enough");
        };
        EXPECT_EQ(message_of([&] { call({.progress = stop_halfway}); }), "enough");
        EXPECT_TRUE(group.failures().empty());
    });
}

TEST_F(ShortJob, StaysOffADeviceThatIsNoLongerAccepted) {
    at_every_stage([this] {
        const std::size_t other = 1 - call().front();
        const auto is_other = [&](const Device& device) {
            return &device == &group.contexts()[other].device();
        };
        EXPECT_THAT(call({.accepts = is_other}), testing::ElementsAre(other));
    });
}

}  // namespace
}  // namespace clarion::test
