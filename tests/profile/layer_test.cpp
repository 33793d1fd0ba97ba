// What the layer logs, before any of it is judged by its time.

#include "channel/environment.hpp"
#include "channel/profile_events.hpp"
#include "profiled_run.hpp"
#include "session/session.hpp"

namespace clarion::test {
namespace {

struct Waste {
    const char* step;
    int repeated = 0;
    int round_trips = 0;
    int unread = 0;
    int resent = 0;
};

class WastedTransfers : public testing::TestWithParam<Waste> {};

TEST_P(WastedTransfers, AreCounted) {
    std::array<int, 4> found{};
    const auto count = [&](const channel::LoggedEvent& event) {
        const auto wasted = event.as<channel::profile::Wasted>();
        if (!wasted) return;
        int& of_kind = found.at(static_cast<std::size_t>(wasted->why));
        of_kind = wasted->is_retraction ? 0 : of_kind + 1;
    };
    const Waste& expected = GetParam();
    const session::Results run = session::run_under(
        {.command = {profile_subject(), expected.step}, .tool = "profile", .read_event = count});
    EXPECT_EQ(run.ending.status(), 0);
    EXPECT_TRUE(run.journal.saw_opencl);
    EXPECT_THAT(found, testing::ElementsAre(expected.repeated, expected.round_trips, expected.unread,
                                            expected.resent));
}

INSTANTIATE_TEST_SUITE_P(
    Profile, WastedTransfers,
    testing::Values(Waste{"same_upload", 9}, Waste{"same_upload_without_blocking", 9},
                    Waste{"same_rectangle", 9}, Waste{"same_image", 9}, Waste{"same_download", 9},
                    Waste{"round_trip", 0, 10}, Waste{"round_trip_without_blocking", 0, 10},
                    Waste{"overwritten", 0, 0, 9}, Waste{"never_read", 0, 0, 1}, Waste{"dropped", 0, 0, 10},
                    Waste{"download_over_changes", 9}, Waste{"same_coefficients", 9},
                    Waste{"round_trip_in_the_queue", 0, 10}, Waste{"same_to_new_buffers", 0, 0, 0, 8},
                    // These waste nothing, or nothing that can be shown without harm.
                    Waste{"host_changes_one"}, Waste{"host_changes_rectangle"}, Waste{"kernel_changes_one"},
                    Waste{"reset_flag"}, Waste{"behind_user_event"}, Waste{"sub_buffer"},
                    Waste{"download_after_kernel"}, Waste{"changes_after_a_while"},
                    Waste{"same_start_for_all"}, Waste{"behind_native_kernel"}, Waste{"changed_on_the_way"},
                    Waste{"unmapped_download"}, Waste{"refused"}),
    [](const auto& test) { return test.param.step; });

/// How many waits were for a queue's last command, and how many commands the host had no need to wait for.
std::pair<int, int> drains_and_unneeded(const char* step) {
    using namespace channel::profile;
    std::pair<int, int> counts;
    const auto count = [&](const channel::LoggedEvent& event) {
        if (event.as<Drained>()) ++counts.first;
        if (const auto queued = event.as<Queued>(); queued && !queued->traits.concerns_host) ++counts.second;
    };
    session::run_under({.command = {profile_subject(), step}, .tool = "profile", .read_event = count});
    return counts;
}

TEST(Profile, KnowsTheWaitsThatThrottleOrHandOver) {
    const int at_exit = drains_and_unneeded("nothing").first;
    EXPECT_THAT(drains_and_unneeded("throttle"), testing::Pair(at_exit + 1, 10));
    EXPECT_THAT(drains_and_unneeded("hand_over"), testing::Pair(at_exit + 20, 1));
}

TEST(Profile, TimesAFewOfTheCommandsThatRepeatAlike) {
    using namespace channel::profile;
    std::map<bool, int> by_timed;
    int ended = 0;
    const auto count = [&](const channel::LoggedEvent& event) {
        if (const auto queued = event.as<Queued>()) ++by_timed[queued->traits.is_timed];
        if (event.as<Ended>()) ++ended;
    };
    session::run_under({.command = {profile_subject(), "repeat"},
                        .tool = "profile",
                        .variables =
                            [](const auto&) {
                                return session::Variables{{channel::variable::stride, "8"}};
                            },
                        .read_event = count});
    EXPECT_EQ(by_timed[true] + by_timed[false], 2000);
    EXPECT_EQ(ended, by_timed[true]);
    EXPECT_GT(by_timed[true], 200);
    EXPECT_GT(by_timed[false], 0);
}

}  // namespace
}  // namespace clarion::test
