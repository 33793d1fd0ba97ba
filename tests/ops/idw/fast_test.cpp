#include "ops/idw/interpolation.hpp"
#include "ops/idw/scene.hpp"
#include "support/support.hpp"

#include <clarion/profiler.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

namespace clarion::test {
namespace {

constexpr std::size_t checked_targets = 60;
constexpr double utm_northing = 5.7e6;

using Layout = void (*)(Scene&, std::size_t count);

void uniform_layout(Scene& scene, std::size_t count) {
    scene.add_samples(count);
}

/// Clusters from a tenth to a millionth of the extent.
void clustered_layout(Scene& scene, std::size_t count) {
    for (int size = 1; size <= 6; ++size) {
        const std::size_t first = scene.coordinates.size();
        scene.add_samples(count / 6, 0, std::pow(10.0, -size));
        for (std::size_t axis = 0; axis < scene.dimensions; ++axis) {
            const double corner = scene.uniform(0, 0.9);
            for (std::size_t index = first + axis; index < scene.coordinates.size();
                 index += scene.dimensions) {
                scene.coordinates[index] += corner;
            }
        }
    }
}

/// Half on a diagonal, and half along an axis, where boxes are flat.
void collinear_layout(Scene& scene, std::size_t count) {
    scene.add_samples(count);
    for (std::size_t sample = 0; sample < count; ++sample) {
        double* place = &scene.coordinates[sample * scene.dimensions];
        std::fill_n(place + 1, scene.dimensions - 1, sample % 2 == 0 ? place[0] : 0.25);
    }
}

/// All weight lies in the corners of boxes, where interpolation is at its worst and no errors cancel.
void duplicated_layout(Scene& scene, std::size_t count) {
    constexpr std::size_t sites = 12;
    scene.add_samples(count);
    for (std::size_t index = sites * scene.dimensions; index < scene.coordinates.size(); ++index) {
        scene.coordinates[index] = scene.coordinates[index % (sites * scene.dimensions)];
    }
    for (std::size_t row = sites; row < count; ++row) scene.values[row] = scene.values[row % sites];
}

constexpr std::array<Layout, 4> layouts{uniform_layout, clustered_layout, collinear_layout,
                                        duplicated_layout};

void give_outliers(Scene& scene) {
    for (std::size_t index = 0; index < scene.values.size(); ++index) {
        scene.values[index] = index % 97 == 0 ? 1e9 : scene.uniform(0, 1);
    }
}

void stretch(Scene& scene, std::array<double, 3> origin, std::array<double, 3> sides) {
    for (std::vector<double>* numbers : {&scene.coordinates, &scene.targets}) {
        for (std::size_t index = 0; index < numbers->size(); ++index) {
            const std::size_t axis = index % scene.dimensions;
            (*numbers)[index] = origin[axis] + (*numbers)[index] * sides[axis];
        }
    }
}

/// Compares evenly spread targets, and the last ones, with the reference.
testing::AssertionResult spot_check(const Scene& scene, const std::vector<double>& results,
                                    const IdwOptions& options) {
    const std::size_t count = scene.targets.size() / scene.dimensions;
    std::vector<double> places;
    std::vector<double> actual;
    for (std::size_t target = 0; target < count; ++target) {
        if (target % (count / checked_targets + 1) != 0 && target + 8 < count) continue;
        std::copy_n(&scene.targets[target * scene.dimensions], scene.dimensions, std::back_inserter(places));
        std::copy_n(&results[target * scene.columns], scene.columns, std::back_inserter(actual));
    }
    return within_bound(scene.samples(), actual, reference::idw(scene.samples(), {places}, options),
                        options.precision);
}

/// Every target against the direct kernels, whose own error is a tenth of the bound, and some against the
/// reference.
testing::AssertionResult fast_keeps_bound(const Scene& scene, IdwOptions options) {
    const Context context;
    options.method = IdwMethod::fast;
    const auto fast = idw(context, scene.samples(), Targets{scene.targets}, options);
    options.method = IdwMethod::direct;
    const auto direct = idw(context, scene.samples(), Targets{scene.targets}, options);
    const auto agreed = within_bound(scene.samples(), fast, direct, options.precision);
    return agreed ? spot_check(scene, fast, options) : agreed;
}

std::vector<std::string> kernels_run_by(const std::function<void(const Context&)>& work) {
    const Context context;
    const Profiler profiler(context);
    work(context);
    std::vector<std::string> names;
    for (const Timing& timing : profiler.timings()) {
        if (timing.kind == Timing::Kind::kernel && std::ranges::count(names, timing.name) == 0) {
            names.push_back(timing.name);
        }
    }
    return names;
}

struct FastCase {
    const char* name;
    std::size_t dimensions;
    std::size_t count;  ///< Enough for proxies on both sides.
    std::vector<double> powers;
    IdwOptions options;
};

class IdwFastBound : public testing::TestWithParam<FastCase> {};

INSTANTIATE_TEST_SUITE_P(
    , IdwFastBound,
    testing::Values(FastCase{"Flat", 2, 2400, {2, 0.3, 7.3, 15.9}},
                    FastCase{"FlatOnAGpu", 2, 2400, {2}, {.kernel_shape = KernelShape::gpu}},
                    FastCase{"FlatSmoothed", 2, 2400, {2, 7.3}, {.smoothing = 300}},
                    FastCase{"FlatInDouble", 2, 3000, {2.5}, {.precision = Precision::float64}},
                    FastCase{"Solid", 3, 12000, {2.5}}),
    [](const auto& tested) { return tested.param.name; });

TEST_P(IdwFastBound, HoldsOnEveryLayout) {
    if (GetParam().options.precision == Precision::float64 && !default_device().fp64)
        GTEST_SKIP() << "the device has no fp64";
    for (std::size_t layout = 0; layout < layouts.size(); ++layout) {
        Scene scene{.dimensions = GetParam().dimensions};
        layouts[layout](scene, GetParam().count);
        // Among the samples, in dense groups beside and far from them, and on top of one.
        const std::size_t group = GetParam().count / 3;
        scene.add_targets(group).add_targets(group, 1.3, 0.2).add_targets(group, -9, 3).add_target_near(5, 0);
        for (const double distance : {1e-3, 1e-6, 1e-9, 1e-12})
            scene.add_target_near(scene.sample_count() - 1, distance);
        stretch(scene, {5e5, utm_northing, -40}, {1e4, 1e4, 1e4});
        for (const bool outliers : {false, true}) {
            if (outliers) give_outliers(scene);
            for (const double power : GetParam().powers) {
                IdwOptions options = GetParam().options;
                options.power = power;
                EXPECT_TRUE(fast_keeps_bound(scene, options))
                    << "layout " << layout << ", power " << power << ", outliers " << outliers;
            }
        }
    }
}

// Where two sites of opposite value weigh the same, an error in either weight shows in full.
TEST(IdwFast, KeepsItsBoundBetweenAFewHeavySites) {
    for (unsigned seed = 0; seed < 40; ++seed) {
        Scene scene{.random = std::mt19937_64(seed)};
        const std::size_t sites = 3 + seed % 4;
        scene.add_samples(sites);
        for (std::size_t row = sites; row < 40 * sites; ++row) {
            scene.coordinates.insert(scene.coordinates.end(), {scene.coordinates[row % sites * 2],
                                                               scene.coordinates[row % sites * 2 + 1]});
            scene.values.push_back(scene.values[row % sites]);
        }
        scene.add_targets(3000, -2, 5);
        EXPECT_TRUE(fast_keeps_bound(scene, {.power = scene.uniform(0.1, 16)})) << "seed " << seed;
    }
}

// One lane adds up all of a box's charges, and equal terms all round the same way.
TEST(IdwFast, HundredsOfRepeatsInABoxCostNoDigitsOnAGpu) {
    for (unsigned seed = 0; seed < 12; ++seed) {
        Scene sites{.dimensions = 3, .random = std::mt19937_64(seed)};
        sites.add_samples(3 + seed % 4).add_targets(300);
        Scene repeated{.dimensions = 3};
        for (int repeat = 0; repeat < 760; ++repeat) {
            std::ranges::copy(sites.coordinates, std::back_inserter(repeated.coordinates));
            std::ranges::copy(sites.values, std::back_inserter(repeated.values));
        }
        const IdwOptions options{.kernel_shape = KernelShape::gpu, .method = IdwMethod::fast};
        const Comparison comparison =
            compare(idw(Context(), repeated.samples(), Targets{sites.targets}, options),
                    reference::idw(sites.samples(), {sites.targets}), {.absolute = 3e-6});
        EXPECT_TRUE(comparison.passed()) << "seed " << seed << ": " << comparison.summary;
    }
}

TEST(IdwFast, TakesHighPowersFarFromTheSamples) {
    Scene scene = Scene{}.add_samples(3000, 0, 0.02).add_targets(100).add_targets(1500, 0.99, 0.01);
    scene.add_target_near(3, 0).add_target_near(4, 1e-5);
    for (const double power : {17.5, 100.5, 3000.5}) {
        const IdwOptions options{.power = power, .method = IdwMethod::fast};
        std::vector<double> results;
        const auto kernels = kernels_run_by([&](const Context& context) {
            results = idw(context, scene.samples(), Targets{scene.targets}, options);
        });
        EXPECT_TRUE(spot_check(scene, results, options)) << power;
        if (power < 1000 && default_device().fp64) {
            EXPECT_THAT(kernels, testing::Contains("idw_fast")) << power;
        }
    }
}

TEST(IdwFast, KeepsItsBoundInAnyUnit) {
    for (const double unit : {1e-290, 1e-30, 1e30, 1e290}) {
        Scene scene = Scene{}.add_samples(1000).add_targets(1000).add_target_near(7, 1e-11);
        stretch(scene, {-3 * unit, 1e6 * unit}, {unit, unit});
        EXPECT_TRUE(fast_keeps_bound(scene, {})) << unit;
        if (!default_device().fp64) continue;
        EXPECT_TRUE(fast_keeps_bound(scene, {.power = 2.5, .precision = Precision::float64})) << unit;
    }
}

TEST(IdwFast, TakesDegenerateInput) {
    Scene one_place = Scene{}.add_samples(500, 0.5, 0).add_targets(500).add_targets(300, 0.7, 0);
    EXPECT_TRUE(fast_keeps_bound(one_place.add_target_near(0, 0), {}));
    EXPECT_TRUE(fast_keeps_bound(Scene{}.add_samples(1).add_targets(1), {}));
    EXPECT_TRUE(fast_keeps_bound(Scene{}.add_samples(900).add_targets(900), {.power = 0}));
    EXPECT_TRUE(fast_keeps_bound(Scene{}.add_samples(900).add_targets(900), {.smoothing = 1e200}));
    EXPECT_TRUE(fast_keeps_bound(Scene{}.add_samples(900).add_targets(900).add_targets(1, 1e25), {}));

    // Each sample is half as far from the origin as the last, so halving lengths peels off one at a time.
    Scene chain = Scene{}.add_targets(500);
    for (int sample = 0; sample < 900; ++sample) chain.add_samples(1, std::exp2(-sample), 0);
    EXPECT_TRUE(fast_keeps_bound(chain, {}));
}

TEST(IdwFast, TakesColumnsWithGaps) {
    Scene scene = Scene{.columns = 4}.add_samples(1500).add_targets(1500);
    for (std::size_t row = 0; row < 1500; row += 3)
        scene.values[row * 4 + 1] = std::numeric_limits<double>::quiet_NaN();
    EXPECT_TRUE(fast_keeps_bound(scene, {}));
}

TEST(IdwFast, FillsGridsOfAnyShapeInWindows) {
    using namespace detail::shepard;
    Scene scene = Scene{}.add_samples(1500);
    const Context context;
    Device small = context.device();
    small.max_allocation = 1'000'000;
    for (const Grid& grid :
         {Grid{0, 0, 1, 1, 91, 77}, Grid{-1, 0.4, 2, 0.5, 3001, 1}, Grid{0, 0, 1, 1, 3, 1000}}) {
        scene.targets = cell_centres(grid);
        std::copy_n(scene.targets.end() - 2, 2, scene.coordinates.begin());
        const auto direct = idw(context, scene.samples(), grid, {.method = IdwMethod::direct});
        for (const KernelShape shape : {KernelShape::cpu, KernelShape::gpu}) {
            const IdwOptions options{.kernel_shape = shape, .method = IdwMethod::fast};
            const Profiler profiler(context);
            const auto fast = Interpolation({context, small, scene.samples(), Places(grid), options}).run();
            EXPECT_TRUE(within_bound(scene.samples(), fast, direct, Precision::float32));
            EXPECT_EQ(fast.back(), scene.values.front());
            // A window sends three tables and gets its means.
            EXPECT_GT(std::ranges::count(profiler.timings(), Timing::Kind::transfer, &Timing::kind), 4 * 4);
            EXPECT_LE(std::ranges::max(profiler.timings(), {}, &Timing::bytes).bytes, small.max_allocation);
        }
    }
}

// So many samples are sorted into the top of their tree by a few picked ones, which miss most outliers.
TEST(IdwFast, TakesManySamplesInClustersWithOutliers) {
    Scene scene = Scene{}.add_samples(100'000).add_samples(40'000, 0.3, 1e-3).add_samples(9, -20, 40);
    for (std::size_t row = 0; row < 10'000; ++row)
        scene.coordinates[2 * row] = scene.coordinates[2 * row + 1] = 0.5;
    scene.add_targets(6).add_targets(3, 0.3, 1e-3).add_targets(3, -20, 40).add_target_near(140'005, 1e-3);
    EXPECT_TRUE(within_bound(
        scene.samples(), idw(Context(), scene.samples(), Targets{scene.targets}, {.method = IdwMethod::fast}),
        reference::idw(scene.samples(), {scene.targets}), Precision::float32));
}

// A search gives right answers too, so only this shows that the tree does the work.
TEST(IdwFast, OrdinaryTargetsNeedNoOtherKernel) {
    Scene scene = Scene{}.add_samples(3000, utm_northing, 1e4).add_targets(3000, utm_northing, 1e4);
    scene.add_target_near(9, 1e-6);
    for (const double power : {2.0, 0.3, 4.5}) {
        if (power != 2) scene.targets.resize(2 * std::size_t{3000});
        const IdwOptions options{.power = power, .method = IdwMethod::fast};
        EXPECT_THAT(kernels_run_by([&](const Context& context) {
                        idw(context, scene.samples(), Targets{scene.targets}, options);
                    }),
                    testing::ElementsAre("idw_charges", "idw_fast"));
    }
}

TEST(IdwFast, OnePlaceFarOffDoesNotSendTheOthersToTheSearch) {
    const Scene survey = Scene{}.add_samples(1500, utm_northing, 1e4).add_targets(1500, utm_northing, 1e4);
    for (const Scene& scene :
         {Scene(survey).add_targets(1, -3.4e38, 0), Scene(survey).add_samples(1, 1e30, 0)}) {
        const IdwOptions options{.power = 2.5, .method = IdwMethod::fast};
        std::vector<double> results;
        EXPECT_THAT(kernels_run_by([&](const Context& context) {
                        results = idw(context, scene.samples(), Targets{scene.targets}, options);
                    }),
                    testing::ElementsAre("idw_charges", "idw_fast"));
        EXPECT_TRUE(spot_check(scene, results, options));
    }
}

TEST(IdwFast, IsChosenOnlyWhereItPays) {
    const auto kernels_for = [](std::size_t samples, std::size_t side) {
        const Scene scene = Scene{}.add_samples(samples);
        return kernels_run_by([&](const Context& context) {
            idw(context, scene.samples(), Grid{0, 0, 1, 1, side, side});
        });
    };
    EXPECT_THAT(kernels_for(200, 200), testing::ElementsAre("idw_tiled"));
    EXPECT_THAT(kernels_for(50'000, 10), testing::ElementsAre("idw_tiled"));
    EXPECT_THAT(kernels_for(100'000, Context().device().type == DeviceType::gpu ? 2000 : 400),
                testing::Contains("idw_fast"));
}

/// Longitudes and latitudes: the whole globe, the antimeridian in both conventions, a pole, a continent and a
/// small site.
std::vector<Scene> sphere_scenes(std::size_t count) {
    std::vector<Scene> scenes;
    const auto add = [&](Layout layout, std::array<double, 3> origin, std::array<double, 3> sides) -> Scene& {
        Scene& scene = scenes.emplace_back();
        layout(scene, count);
        stretch(scene.add_targets(count).add_target_near(2, 0).add_target_near(count - 1, 1e-9), origin,
                sides);
        return scene;
    };
    Scene& globe = add(uniform_layout, {-180, -90}, {360, 180});
    globe.targets.insert(globe.targets.end(),
                         {globe.coordinates[0] + 180, -globe.coordinates[1], 12, 90, 0, -90});
    Scene& fiji = add(clustered_layout, {179.5, -17}, {1, 1});
    for (std::size_t x = 0; x < fiji.coordinates.size(); x += 2)
        fiji.coordinates[x] = std::remainder(fiji.coordinates[x], 360);
    add(duplicated_layout, {0, 80}, {360, 9.9});
    add(collinear_layout, {5.1, 52.3}, {1e-3, 1e-3});
    add(duplicated_layout, {-20, -14}, {28, 28});
    // Samples around the antipode of the targets.
    Scene& opposite = add(duplicated_layout, {10, -5}, {10, 10});
    for (std::size_t x = 0; x < opposite.coordinates.size(); x += 2) opposite.coordinates[x] -= 180;
    return scenes;
}

TEST(IdwOnTheSphere, KeepsItsBoundByEitherMethod) {
    for (const Scene& scene : sphere_scenes(900)) {
        for (const double power : {0.6, 2.5, 11.5}) {
            EXPECT_TRUE(fast_keeps_bound(scene, {.power = power, .lonlat = true}))
                << scene.targets[0] << ' ' << power;
        }
        EXPECT_TRUE(fast_keeps_bound(scene, {.power = 2.5, .smoothing = 2e5, .lonlat = true}))
            << scene.targets[0];
    }
}

TEST(IdwOnTheSphere, KeepsItsBoundInDouble) {
    if (!default_device().fp64) GTEST_SKIP() << "the device has no fp64";
    for (const Scene& scene : sphere_scenes(1200)) {
        EXPECT_TRUE(fast_keeps_bound(scene, {.precision = Precision::float64, .lonlat = true}))
            << scene.targets[0];
    }
}

TEST(IdwOnTheSphere, FillsAGridWithListsOfSeveralRounds) {
    Scene scene = Scene{}.add_samples(2000);
    stretch(scene, {-180, -90}, {360, 180});
    const Grid grid{0, -90, 360, 90, 72, 36};
    scene.targets = cell_centres(grid);
    for (const IdwMethod method : {IdwMethod::direct, IdwMethod::fast}) {
        const IdwOptions options{.power = 2.5, .lonlat = true, .method = method};
        EXPECT_TRUE(spot_check(scene, idw(Context(), scene.samples(), grid, options), options));
    }
}

TEST(IdwLeaveOneOut, OverAllSamplesKeepsItsBoundByEitherMethod) {
    for (const Layout layout : layouts) {
        Scene scene;
        layout(scene, 720);
        scene.values[11] = std::numeric_limits<double>::quiet_NaN();
        for (const double smoothing : {0.0, 0.5}) {
            const auto expected = reference::idw_leave_one_out(scene.samples(), {.smoothing = smoothing});
            for (const IdwMethod method : {IdwMethod::direct, IdwMethod::fast}) {
                const auto actual =
                    idw_leave_one_out(Context(), scene.samples(), {.smoothing = smoothing, .method = method});
                EXPECT_TRUE(within_bound(scene.samples(), actual, expected, Precision::float32)) << smoothing;
            }
        }
    }
}

TEST(IdwLeaveOneOut, ProxiesHideNoPlaceThatIsWrittenInTwoWays) {
    Scene scene = Scene{}.add_samples(1200);
    for (std::size_t row = 0; row < 600; ++row) {
        double* place = &scene.coordinates[2 * row];
        // Multiples of 1/64 stay the same longitude a turn further on.
        place[0] = std::round(place[0] * 640) / 64;
        place[1] = row % 50 == 0 ? 90 : 80 + 10 * place[1];
        place[1200] = place[0] + (row % 50 == 0 ? 33 : 360);
        place[1201] = place[1];
    }
    for (const double smoothing : {0.0, 2e6}) {
        const IdwOptions options{.smoothing = smoothing, .lonlat = true, .method = IdwMethod::fast};
        EXPECT_TRUE(within_bound(scene.samples(), idw_leave_one_out(Context(), scene.samples(), options),
                                 reference::idw_leave_one_out(scene.samples(), options), Precision::float32));
    }
}

}  // namespace
}  // namespace clarion::test
