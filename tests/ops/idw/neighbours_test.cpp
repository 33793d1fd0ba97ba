#include "ops/idw/interpolation.hpp"
#include "ops/idw/scene.hpp"
#include "support/support.hpp"

#include <clarion/profiler.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

namespace clarion::test {
namespace {

constexpr double no_radius = std::numeric_limits<double>::infinity();
constexpr double one_degree = earth_radius * std::numbers::pi / 180;

/// Samples on a square lattice, in shuffled order, and targets on the lattice of half that step.
Scene lattice_scene(std::size_t side, double x, double y, double step) {
    Scene scene = Scene{}.add_samples(side * side);
    std::vector<std::size_t> cells(side * side);
    std::iota(cells.begin(), cells.end(), 0);
    std::ranges::shuffle(cells, scene.random);
    const auto put = [&](std::size_t column, std::size_t row, double apart, std::vector<double>& places) {
        places.push_back(x + static_cast<double>(column) * apart);
        places.push_back(y + static_cast<double>(row) * apart);
    };
    scene.coordinates.clear();
    for (const std::size_t cell : cells) put(cell % side, cell / side, step, scene.coordinates);
    for (std::size_t cell = 0; cell < 100; ++cell) put(cell % 10 * 3, cell / 10 * 3, step / 2, scene.targets);
    return scene;
}

Scene& add_coincident(Scene& scene, std::size_t sample, std::size_t count) {
    const std::size_t first = scene.sample_count();
    scene.add_samples(count);
    for (std::size_t index = first * scene.dimensions; index < scene.coordinates.size(); ++index) {
        scene.coordinates[index] = scene.coordinates[sample * scene.dimensions + index % scene.dimensions];
    }
    return scene.add_target_near(sample, 0).add_target_near(sample, 1e-3);
}

/// Everywhere on the globe, and crowded around the antimeridian and the poles.
Scene globe_scene() {
    Scene scene = Scene{}.add_samples(240);
    scene.coordinates.clear();
    for (auto* places : {&scene.coordinates, &scene.targets}) {
        for (int round = 0; round < (places == &scene.targets ? 10 : 60); ++round) {
            places->insert(places->end(), {scene.uniform(-360, 360), scene.uniform(-90, 90),
                                           scene.uniform(-1e-6, 1e-6) + (round % 2 == 0 ? 180 : -180),
                                           scene.uniform(10, 10 + 1e-6), scene.uniform(0, 360),
                                           round < 3 ? 90 : scene.uniform(89.9, 90), scene.uniform(4, 6),
                                           scene.uniform(51, 53)});
        }
    }
    scene.targets.insert(scene.targets.end(), {0, -10 - 5e-7, 77, -90});
    return scene.add_target_near(0, 0);
}

std::string describe_search(const IdwOptions& options) {
    return fmt::format(" with power {}, smoothing {}, {} neighbours, radius {}, at least {}", options.power,
                       options.smoothing, options.neighbors, options.radius, options.min_points);
}

enum class Searcher { cpu_shape, gpu_shape, host };

std::string searcher_name(const testing::TestParamInfo<Searcher>& info) {
    return std::array{"cpu", "gpu", "host"}.at(static_cast<std::size_t>(info.param));
}

/// Both precisions search with the same kernels, so these tests hold them to the tighter bound.
class IdwNeighbours : public testing::TestWithParam<Searcher> {
protected:
    void SetUp() override {
        device.compute_units = 2;  // So that on any device these few targets are more than a handful.
        if (GetParam() == Searcher::host) device.fp64 = false;
        if (GetParam() != Searcher::host && !device.fp64) GTEST_SKIP() << "the device has no fp64";
    }

    [[nodiscard]] std::vector<double> run(const Scene& scene, const detail::shepard::Places& places,
                                          IdwOptions options, bool leave_one_out = false,
                                          const Progress& progress = {}) const {
        options.kernel_shape = GetParam() == Searcher::gpu_shape ? KernelShape::gpu : KernelShape::cpu;
        options.precision = precision();
        options.method = IdwMethod::direct;
        const Samples samples = scene.samples();
        return detail::shepard::Interpolation(
                   {context, device, samples, places, options, progress, leave_one_out})
            .run();
    }

    [[nodiscard]] std::vector<double> run(const Scene& scene, const IdwOptions& options) const {
        return run(scene, {Targets{scene.targets}, scene.dimensions}, options);
    }

    [[nodiscard]] testing::AssertionResult matches(const Scene& scene, const IdwOptions& options) const {
        return within_bound(scene.samples(), run(scene, options),
                            reference::idw(scene.samples(), {scene.targets}, options), precision())
               << describe_search(options);
    }

    [[nodiscard]] testing::AssertionResult matches(const Scene& scene, const Grid& grid,
                                                   const IdwOptions& options) const {
        return within_bound(scene.samples(), run(scene, detail::shepard::Places(grid), options),
                            reference::idw(scene.samples(), {cell_centres(grid)}, options), precision())
               << describe_search(options) << " on " << grid.width << "x" << grid.height;
    }

    [[nodiscard]] testing::AssertionResult matches_leaving_one_out(const Scene& scene,
                                                                   const IdwOptions& options) const {
        return within_bound(scene.samples(),
                            run(scene, {Targets{scene.coordinates}, scene.dimensions}, options, true),
                            reference::idw_leave_one_out(scene.samples(), options), precision())
               << describe_search(options);
    }

    [[nodiscard]] Precision precision() const {
        return device.fp64 ? Precision::float64 : Precision::float32;
    }

    Context context;
    Device device = context.device();
};

INSTANTIATE_TEST_SUITE_P(, IdwNeighbours,
                         testing::Values(Searcher::cpu_shape, Searcher::gpu_shape, Searcher::host),
                         searcher_name);

TEST_P(IdwNeighbours, AnyNumberOfThem) {
    const Scene scene =
        Scene{}.add_samples(1200, 5.7e6, 1e3).add_targets(20, 5.7e6, 1e3).add_targets(3, 0, 1e6);
    for (const std::size_t count : {1, 2, 12, 13, 32, 33, 100, 1000, 1199}) {
        EXPECT_TRUE(matches(scene, {.power = 1, .neighbors = count}));
    }
}

TEST_P(IdwNeighbours, OneGivesItsValueExactly) {
    const Scene scene = unit_scene();
    EXPECT_THAT(run(scene, {.power = 1.5, .neighbors = 1}), testing::Each(testing::AnyOfArray(scene.values)));
}

TEST_P(IdwNeighbours, TiesGoToTheEarlierRow) {
    const Scene scene{
        .coordinates = {9, 9, 0, 5, 3, 4, -5, 0, 0, -1}, .values = {1, 2, 4, 8, 16}, .targets = {0, 0}};
    EXPECT_THAT(run(scene, {.power = 0, .neighbors = 2}), testing::ElementsAre(9));
    EXPECT_THAT(run(scene, {.power = 0, .neighbors = 3}), testing::ElementsAre(testing::DoubleEq(22.0 / 3)));
}

TEST_P(IdwNeighbours, ASampleAtTheRadiusIsInside) {
    const Scene scene{3, 1, {1, 1, 1, 0, 3, 4, 0, 0, 1}, {2, 6, 4}, {0, 0, 0}};
    const auto mean_within = [&](double radius, std::size_t fewest = 1) {
        return run(scene, {.power = 0, .radius = radius, .min_points = fewest}).front();
    };
    EXPECT_EQ(mean_within(5), 4);
    EXPECT_EQ(mean_within(std::nextafter(5, 0)), 3);
    EXPECT_EQ(mean_within(std::sqrt(3.0)), 3);
    EXPECT_EQ(mean_within(5, 3), 4);
    EXPECT_THAT(mean_within(4.9, 3), testing::IsNan());
    EXPECT_THAT(mean_within(0.9), testing::IsNan());
    EXPECT_THAT(mean_within(no_radius, std::size_t{1} << 32), testing::IsNan());
}

TEST_P(IdwNeighbours, AHitTakesAllCoincidentSamplesButNeedsEnoughSamples) {
    const Scene scene{.coordinates = {1, 2, 1, 2, 7, 7, 1, 2}, .values = {1, 2, 50, 6}, .targets = {1, 2}};
    EXPECT_THAT(run(scene, {.neighbors = 1}), testing::ElementsAre(3));
    EXPECT_THAT(run(scene, {.radius = 0, .min_points = 3}), testing::ElementsAre(3));
    EXPECT_THAT(run(scene, {.radius = 1, .min_points = 4}), testing::ElementsAre(testing::IsNan()));
    EXPECT_THAT(run(scene, {.smoothing = 1, .neighbors = 2}), testing::ElementsAre(1.5));
    EXPECT_THAT(run(scene, {.smoothing = 1e-200, .neighbors = 2}), testing::ElementsAre(1.5));
}

TEST_P(IdwNeighbours, LatticesWithTrueAndNearTies) {
    for (const auto& [corner, step] :
         {std::pair{0.0, 1.0}, {-0.7, 0.1}, {5.7e6, 0.1}, {0, 1e-200}, {0, 1e200}}) {
        SCOPED_TRACE(step);
        const Scene scene = lattice_scene(13, corner, corner, step);
        for (const std::size_t count : {1, 3, 10, 50}) EXPECT_TRUE(matches(scene, {.neighbors = count}));
        EXPECT_TRUE(matches(scene, {.radius = 2.5 * step, .min_points = 12}));
        EXPECT_TRUE(matches(scene, {.smoothing = step, .neighbors = 11, .radius = 2 * step}));
    }
}

TEST_P(IdwNeighbours, MoreTiesThanOneWalkSorts) {
    Scene scene = unit_scene();
    add_coincident(add_coincident(scene, 5, 400), 6, 45).add_target_near(7, 0).add_targets(2, 1e17, 1e17);
    for (const std::size_t count : {5, 40, 420}) {
        for (const double smoothing : {0.0, 0.1}) {
            EXPECT_TRUE(matches(scene, {.smoothing = smoothing, .neighbors = count}));
        }
    }
}

TEST_P(IdwNeighbours, CoincidentSamplesCountOneByOne) {
    Scene scene = unit_scene(2, 2);
    add_coincident(add_coincident(scene, 5, 400), 6, 45);
    EXPECT_TRUE(matches(scene, {.radius = 0.2, .min_points = 60}));
    EXPECT_TRUE(matches(scene, {.power = 70, .smoothing = 0.01}));
}

TEST_P(IdwNeighbours, SlantingSurveyLines) {
    for (const auto& [dimensions, lonlat] : {std::pair{2U, false}, {3U, false}, {2U, true}}) {
        for (const double width : {0.0, 1e-3}) {
            const double corner = lonlat ? 40 : 5.7e6;
            Scene scene = Scene{dimensions}.add_samples(400, corner).add_targets(30, corner - 1, 4);
            for (std::size_t index = 0; index < scene.coordinates.size(); ++index) {
                if (index % dimensions == 0) continue;
                const double along = scene.coordinates[index - 1] - corner;
                const auto line = static_cast<double>(index / dimensions % 2);
                scene.coordinates[index] = corner + line + 0.8 * along + width * scene.uniform(0, 1);
            }
            scene.add_target_near(0, 0).add_target_near(1, 1e-8);
            EXPECT_TRUE(matches(scene, {.neighbors = 9, .lonlat = lonlat}));
            EXPECT_EQ(run(scene, {Targets{scene.coordinates}, dimensions}, {.radius = 0, .lonlat = lonlat}),
                      scene.values);
        }
    }
}

TEST_P(IdwNeighbours, AHandfulOfTargetsNeedsNoIndex) {
    Scene scene = globe_scene();
    scene.targets.erase(scene.targets.begin(), scene.targets.end() - 10);
    const Profiler profiler(context);
    for (const double radius : {2.1e7, 1e5}) EXPECT_TRUE(matches(scene, {.radius = radius, .lonlat = true}));
    EXPECT_EQ(std::ranges::count(profiler.timings(), "idw_search", &Timing::name), 0);
}

TEST_P(IdwNeighbours, GreatCirclesOfKnownLength) {
    const Scene scene{
        .coordinates = {359, 0, 0, 2, 123, 90, -180, 0}, .values = {1, 2, 4, 8}, .targets = {0, 0}};
    const double weights = 1 + 1 / 2.0 + 1 / 90.0 + 1 / 180.0;
    const double sum = 1 + 2 / 2.0 + 4 / 90.0 + 8 / 180.0;
    const auto mean = [&](IdwOptions options) {
        options.lonlat = true;
        return run(scene, options).front();
    };
    EXPECT_NEAR(mean({.power = 1, .radius = 1e9}), sum / weights, 1e-13);
    EXPECT_NEAR(mean({.power = 1, .radius = 2 * one_degree}), 2 / 1.5, 1e-13);
    EXPECT_EQ(mean({.radius = 2 * one_degree - 1e-6}), 1);
    EXPECT_NEAR(mean({.smoothing = one_degree, .neighbors = 2}), (1 / 2.0 + 2 / 5.0) / 0.7, 1e-13);
}

TEST_P(IdwNeighbours, MirrorImagesOnTheSphereTie) {
    for (const auto& [east, west] : {std::pair{-179.25, 179.25}, {179.25, 180.75}}) {
        const Scene scene{
            .coordinates = {east, 37.3, west, 37.3}, .values = {1, 2}, .targets = {180, 41.7, 5, 90}};
        EXPECT_THAT(run(scene, {.neighbors = 1, .lonlat = true}), testing::ElementsAre(1, 1));
    }
    const Scene scene = lattice_scene(14, 175, 76.5, 1);
    for (const std::size_t count : {1, 6}) EXPECT_TRUE(matches(scene, {.neighbors = count, .lonlat = true}));
    EXPECT_TRUE(matches(scene, {.radius = one_degree, .lonlat = true}));
}

TEST_P(IdwNeighbours, AllOverTheGlobe) {
    const Scene scene = globe_scene();
    EXPECT_TRUE(matches(scene, {.neighbors = 7, .lonlat = true}));
    EXPECT_TRUE(matches(scene, {.power = 0.7, .radius = 2.1e7, .lonlat = true}));
    EXPECT_TRUE(matches(scene, {.power = 60, .lonlat = true}));
    EXPECT_TRUE(matches(scene, {.smoothing = 1e3, .radius = 5e4, .min_points = 2, .lonlat = true}));
    EXPECT_TRUE(matches(scene, {170, -90, 530, 90, 9, 8}, {.neighbors = 4, .lonlat = true}));
    EXPECT_TRUE(matches_leaving_one_out(scene, {.neighbors = 3, .lonlat = true}));
}

TEST_P(IdwNeighbours, NearTheAntipode) {
    Scene scene = Scene{}.add_samples(40, 10, 1e-3).add_targets(20, -10 - 1e-3, 1e-3);
    for (std::size_t x = 0; x < scene.targets.size(); x += 2) scene.targets[x] = -scene.targets[x] - 180;
    EXPECT_TRUE(matches(scene, {.power = 1000, .neighbors = 12, .lonlat = true}));
}

TEST_P(IdwNeighbours, CentimetresFromTheAntipodeTheNearestIsStillTheNearest) {
    // They lie 1.1, 3.3 and 2.2 cm from the antipode, so the second is the nearest and the third is next.
    const Scene scene{.coordinates = {20, 30 + 1e-7, 20, 30 - 3e-7, 20, 30 + 2e-7},
                      .values = {1, 2, 4},
                      .targets = {-160, -30}};
    const auto just = [](double value) { return testing::ElementsAre(testing::DoubleNear(value, 1e-6)); };
    const double half_turn = 180 * one_degree;
    for (const auto& [options, expected] : {std::pair{IdwOptions{.neighbors = 1, .lonlat = true}, 2.0},
                                            {{.neighbors = 2, .lonlat = true}, 3.0},
                                            {{.radius = half_turn - 0.03, .lonlat = true}, 2.0},
                                            {{.radius = half_turn - 0.02, .lonlat = true}, 3.0},
                                            {{.radius = half_turn - 0.01, .lonlat = true}, 7 / 3.0}}) {
        EXPECT_THAT(run(scene, options), just(expected)) << describe_search(options);
        EXPECT_THAT(reference::idw(scene.samples(), {scene.targets}, options), just(expected));
    }
}

TEST_P(IdwNeighbours, GridsOfAnyShapeInBuffersOfAnySize) {
    Scene scene = Scene{.columns = 2}.add_samples(60);
    for (const std::uint64_t bytes : {device.max_allocation, std::uint64_t{30'000}, std::uint64_t{3'000}}) {
        device.max_allocation = bytes;
        const Profiler profiler(context);
        for (const auto& [width, height] : {std::pair{1U, 30U}, {30U, 1U}, {71U, 9U}}) {
            EXPECT_TRUE(matches(scene, {0, 0, 1, 1, width, height}, {.neighbors = 5, .radius = 0.15}));
        }
        for (const Timing& timing : profiler.timings()) EXPECT_LE(timing.bytes, bytes);
        scene.values[3] = std::nan("");
    }
}

TEST_P(IdwNeighbours, LeavingOneOutIgnoresEverySampleAtThatPlace) {
    Scene scene = Scene{.columns = 2}.add_samples(90);
    add_coincident(add_coincident(scene, 3, 1), 4, 20);
    for (const std::size_t row : {0, 3, 95}) scene.values[2 * row] = std::nan("");
    for (const double smoothing : {0.0, 0.05}) {
        EXPECT_TRUE(matches_leaving_one_out(scene, {.smoothing = smoothing, .neighbors = 4}));
        EXPECT_TRUE(matches_leaving_one_out(scene, {.smoothing = smoothing, .radius = 0.1, .min_points = 2}));
        EXPECT_TRUE(matches_leaving_one_out(scene, {.power = 70, .smoothing = smoothing}));
    }
    EXPECT_TRUE(matches_leaving_one_out(Scene{}.add_samples(1), {}));
    EXPECT_TRUE(matches_leaving_one_out(Scene{}.add_samples(4), {.power = 70}));
    EXPECT_TRUE(matches_leaving_one_out(Scene{}.add_samples(4), {.neighbors = 3}));
}

TEST_P(IdwNeighbours, NumbersBeyondDoubles) {
    Scene scene = unit_scene();
    EXPECT_TRUE(matches(scene, {.power = 1e6, .neighbors = 5}));
    scene.coordinates[0] = scene.coordinates[1] = 0;
    EXPECT_TRUE(matches(scene.add_targets(3, 0, 1e-250), {.power = 0.001, .neighbors = 5}));
    EXPECT_TRUE(matches(scene, {.power = 0.001, .neighbors = 5, .lonlat = true}));
    EXPECT_TRUE(matches(scene, {-1e-250, -1e-250, 1e-250, 1e-250, 8, 8}, {.power = 0.001, .neighbors = 5}));
    EXPECT_TRUE(matches(scene.add_samples(9, 0, 1e-250), {.neighbors = 5}));
    for (const double unit : {1e300, 1e-318}) {
        scene = unit_scene();
        for (double& value : scene.values) value *= unit;
        EXPECT_TRUE(matches(scene, {.radius = 0.7}));
    }
}

TEST_P(IdwNeighbours, LongSearchesAreSplitAndCanBeStopped) {
    const Scene scene = Scene{}.add_samples(40'000).add_targets(3);
    const IdwOptions options{.neighbors = 30'000};
    const Profiler profiler(context);
    EXPECT_TRUE(matches(scene, options));
    const auto launches = std::ranges::count(profiler.timings(), "idw_search", &Timing::name);
    EXPECT_TRUE(GetParam() == Searcher::host ? launches == 0 : launches > 2) << launches;

    int reports = 0;
    const auto stop = [&](double) {
        if (++reports == 2) throw std::range_error("stopped");
    };
    EXPECT_THROW((void)run(scene, {Targets{scene.targets}, 2}, options, false, stop), std::range_error);
}

TEST_P(IdwNeighbours, RandomScenesAndOptions) {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        SCOPED_TRACE(seed);
        Scene scene{.random = std::mt19937_64(seed)};
        const auto one_of = [&]<class T>(std::initializer_list<T> choices) {
            return choices.begin()[scene.random() % choices.size()];
        };
        scene.dimensions = one_of({2U, 2U, 3U});
        scene.columns = one_of({1U, 1U, 3U, 9U});
        for (int cluster = 0; cluster < 3; ++cluster) {
            const double corner = scene.uniform(0, 8);
            const double side = one_of({1e-7, 0.3, 5.0});
            scene.add_samples(1 + scene.random() % 60, corner, side).add_targets(7, corner, 2 * side);
        }
        if (one_of({false, true})) {
            for (double& coordinate : scene.coordinates) coordinate = std::round(coordinate * 2) / 2;
            for (double& coordinate : scene.targets) coordinate = std::round(coordinate * 4) / 4;
        }
        if (one_of({false, true})) scene.values[scene.random() % scene.values.size()] = std::nan("");

        IdwOptions options{.power = one_of({0.0, 0.4, 2.0, 3.0, 8.0, 75.5}),
                           .smoothing = one_of({0.0, 0.0, 0.2})};
        options.lonlat = scene.dimensions == 2 && one_of({false, false, true});
        options.neighbors = one_of({0U, 1U, 4U, 12U});
        options.radius =
            one_of({options.neighbors == 0 ? 30 : no_radius, 0.5, 2.0}) * (options.lonlat ? one_degree : 1);
        options.min_points = std::min<std::size_t>(one_of({0U, 1U, 3U}), options.neighbors - 1);
        EXPECT_TRUE(seed % 4 == 0 ? matches_leaving_one_out(scene, options) : matches(scene, options));
    }
}

}  // namespace
}  // namespace clarion::test
