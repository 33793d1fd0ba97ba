#include "ops/idw/scene.hpp"
#include "support/support.hpp"

#include <clarion/profiler.hpp>

#include <algorithm>
#include <thread>

namespace clarion::test {
namespace {

struct Stopped {};

const std::vector<IdwOptions> every_way{
    {.method = IdwMethod::direct}, {.method = IdwMethod::fast}, {.neighbors = 12}};

TEST(IdwInRows, GivesTheWholeGridFromTheTopDown) {
    // Wide enough for the rows to come in two parts.
    const Grid grid{0, 0, 1, 1, 4100, 1030};
    Scene scene = Scene{}.add_samples(3);
    const std::size_t hit = 1027 * grid.width + 7;
    const std::vector<double> centres = cell_centres(grid);
    std::copy_n(&centres[2 * hit], 2, scene.coordinates.begin());
    std::vector<double> spots;
    for (const std::size_t cell :
         {std::size_t{0}, 1024 * grid.width - 1, 1024 * grid.width, hit, centres.size() / 2 - 1}) {
        std::copy_n(&centres[2 * cell], 2, std::back_inserter(spots));
    }

    for (const IdwOptions& options : {every_way[0], every_way[1]}) {
        std::vector<std::pair<std::size_t, std::size_t>> parts;
        std::vector<double> found;
        idw_in_rows(Context(), scene.samples(), grid, options, [&](const GridRows& rows) {
            ASSERT_EQ(rows.values.size(), rows.height * grid.width);
            parts.emplace_back(rows.top, rows.height);
            found.push_back(rows.values.front());
            if (rows.top != 0) found.push_back(rows.values[hit - rows.top * grid.width]);
            found.push_back(rows.values.back());
        });
        ASSERT_THAT(parts, testing::ElementsAre(std::pair(0, 1024), std::pair(1024, 6)));
        EXPECT_TRUE(within_bound(scene.samples(), found, reference::idw(scene.samples(), {spots}),
                                 Precision::float32));
        EXPECT_EQ(found[3], scene.values[0]);
    }
}

TEST(IdwProgress, RisesToOneOnTheCallersThread) {
    Scene scene = Scene{.columns = 2}.add_samples(40'000).add_targets(200).add_target_near(0, 0);
    scene.values[1] = std::numeric_limits<double>::quiet_NaN();
    for (const IdwOptions& options : every_way) {
        std::vector<double> shares;
        idw(Context(), scene.samples(), Targets{scene.targets}, options,
            [&, caller = std::this_thread::get_id()](double share) {
                EXPECT_EQ(std::this_thread::get_id(), caller);
                shares.push_back(share);
            });
        EXPECT_TRUE(std::ranges::is_sorted(shares));
        EXPECT_EQ(shares.front(), 0);
        EXPECT_THAT(shares, testing::Contains(testing::DoubleNear(0.5, 0.01)));
        EXPECT_EQ(shares.back(), 1);
    }
}

TEST(IdwProgress, ThrowingStopsTheCallAtAnyStep) {
    const Context context;
    const Scene scene = Scene{}.add_samples(40'000).add_targets(200).add_target_near(0, 0);
    for (const IdwOptions& options : every_way) {
        int calls = 0;
        const auto whole =
            idw(context, scene.samples(), Targets{scene.targets}, options, [&](double) { ++calls; });
        for (int allowed = 0; allowed < calls; ++allowed) {
            int made = 0;
            EXPECT_THROW(idw(context, scene.samples(), Targets{scene.targets}, options,
                             [&](double) {
                                 if (made++ == allowed) throw Stopped{};
                             }),
                         Stopped);
            EXPECT_EQ(made, allowed + 1);
        }
        EXPECT_EQ(idw(context, scene.samples(), Targets{scene.targets}, options), whole);
    }
}

TEST(IdwProgress, AStoppedCallLeavesLittleQueued) {
    const Context context;
    const Scene scene = Scene{}.add_samples(200'000).add_targets(100);
    const Profiler profiler(context);
    EXPECT_THROW(idw(context, scene.samples(), Targets{scene.targets}, {.method = IdwMethod::direct},
                     [](double share) {
                         if (share > 0) throw Stopped{};
                     }),
                 Stopped);
    EXPECT_EQ(std::ranges::count(profiler.timings(), "idw_tiled", &Timing::name), 1);
}

TEST(IdwRefuses, NeighbourhoodsThatCannotBe) {
    const Scene scene = unit_scene();
    const auto refusal_of = [&](const IdwOptions& options) {
        return message_of<ArgumentError>(
            [&] { return idw(Context(), scene.samples(), Targets{scene.targets}, options); });
    };
    EXPECT_THAT(refusal_of({.radius = -1}), mentions("radius is -1"));
    EXPECT_THAT(refusal_of({.radius = std::numeric_limits<double>::quiet_NaN()}), mentions("radius is nan"));
    EXPECT_THAT(refusal_of({.neighbors = 3, .min_points = 4}), mentions("min_points is 4", "neighbors is 3"));
}

TEST(IdwRefuses, PlacesOffTheGlobe) {
    const auto refusal_of = [](const Scene& scene, const auto& where) {
        return message_of<ArgumentError>(
            [&] { return idw(Context(), scene.samples(), where, {.lonlat = true}); });
    };
    Scene scene = unit_scene();
    EXPECT_THAT(refusal_of(scene, Grid{0, -100, 10, 0, 10, 10}), mentions("cell 99", "latitude -95"));
    scene.targets[4] = 721;
    EXPECT_THAT(refusal_of(scene, Targets{scene.targets}), mentions("target 2", "longitude 721"));
    scene.coordinates[3] = 120;
    EXPECT_THAT(refusal_of(scene, Targets{scene.targets}), mentions("sample 1", "wrong way round"));
    EXPECT_THAT(refusal_of(unit_scene(3), Targets{}), mentions("lonlat needs 2 dimensions"));
}

}  // namespace
}  // namespace clarion::test
