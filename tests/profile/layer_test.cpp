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
};

class WastedTransfers : public testing::TestWithParam<Waste> {};

TEST_P(WastedTransfers, AreCounted) {
    std::array<int, 3> found{};
    const auto count = [&](const channel::LoggedEvent& event) {
        if (const auto wasted = event.as<channel::profile::Wasted>())
            ++found.at(static_cast<std::size_t>(wasted->why));
    };
    const Waste& expected = GetParam();
    const session::Results run = session::run_under(
        {.command = {profile_subject(), expected.step}, .tool = "profile", .read_event = count});
    EXPECT_EQ(run.ending.status(), 0);
    EXPECT_TRUE(run.journal.saw_opencl);
    EXPECT_THAT(found, testing::ElementsAre(expected.repeated, expected.round_trips, expected.unread));
}

INSTANTIATE_TEST_SUITE_P(
    Profile, WastedTransfers,
    testing::Values(Waste{"same_upload", 9}, Waste{"same_upload_without_blocking", 9},
                    Waste{"same_rectangle", 9}, Waste{"same_image", 9}, Waste{"same_download", 9},
                    Waste{"round_trip", 0, 10}, Waste{"round_trip_without_blocking", 0, 10},
                    Waste{"overwritten", 0, 0, 9}, Waste{"never_read", 0, 0, 1}, Waste{"dropped", 0, 0, 10},
                    // These waste nothing, or nothing that can be shown without harm.
                    Waste{"host_changes_one"}, Waste{"host_changes_rectangle"}, Waste{"kernel_changes_one"},
                    Waste{"reset_flag"}, Waste{"behind_user_event"}, Waste{"sub_buffer"},
                    Waste{"download_after_kernel"}, Waste{"download_over_changes"},
                    Waste{"changed_on_the_way"}, Waste{"unmapped_download"}, Waste{"refused"}),
    [](const auto& test) { return test.param.step; });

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
