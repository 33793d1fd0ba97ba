#include "ops/idw/interpolation.hpp"
#include "ops/idw/scene.hpp"
#include "support/support.hpp"

#include <clarion/profiler.hpp>

#include <algorithm>
#include <future>
#include <limits>

namespace clarion::test {
namespace {

using detail::shepard::Interpolation;
using detail::shepard::Places;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

std::string refusal(const Scene& scene, const IdwOptions& options = {}) {
    return message_of<ArgumentError>(
        [&] { return idw(Context(), scene.samples(), Targets{scene.targets}, options); });
}

std::string refusal(const Scene& scene, const Grid& grid) {
    return message_of<ArgumentError>([&] { return idw(Context(), scene.samples(), grid); });
}

std::ptrdiff_t launches_of(const Profiler& profiler, const std::string& kernel) {
    return std::ranges::count(profiler.timings(), kernel, &Timing::name);
}

TEST(IdwRefuses, CoordinatesOutOfRange) {
    for (const double bad : {not_a_number, infinity, -infinity, 2e300}) {
        Scene scene = unit_scene();
        scene.targets[8] = bad;
        EXPECT_THAT(refusal(scene), mentions("idw(): target 4 has x = ", "finite", "1e+300"));
        scene.coordinates[7] = bad;
        EXPECT_THAT(refusal(scene), mentions("sample 3 has y = "));
    }
}

TEST(IdwRefuses, InfiniteValues) {
    Scene scene = unit_scene(2, 3);
    scene.values[7] = -infinity;
    EXPECT_THAT(refusal(scene), mentions("sample 2 has -inf in column 1", "NaN where missing"));
}

TEST(IdwRefuses, LengthsThatDoNotMatch) {
    Scene scene = unit_scene();
    scene.targets.pop_back();
    EXPECT_THAT(refusal(scene), mentions("targets have 201 coordinates"));
    scene.values.pop_back();
    EXPECT_THAT(refusal(scene), mentions("300 samples have 299 values"));
    scene.coordinates.pop_back();
    EXPECT_THAT(refusal(scene), mentions("samples have 599 coordinates"));
    EXPECT_THAT(refusal(Scene{}), mentions("no samples"));
    EXPECT_THAT(refusal(Scene{.dimensions = 4}), mentions("dimensions is 4", "2 or 3"));
    EXPECT_THAT(refusal(Scene{.columns = 0}), mentions("columns is 0"));
}

TEST(IdwRefuses, OptionsOutOfRange) {
    for (const double bad : {-1.0, not_a_number, infinity}) {
        EXPECT_THAT(refusal(unit_scene(), IdwOptions{.power = bad}), mentions("power is", "0 to 1000000"));
        EXPECT_THAT(refusal(unit_scene(), IdwOptions{.smoothing = bad}), mentions("smoothing is"));
    }
}

TEST(IdwRefuses, AbsurdGrids) {
    const Scene scene = unit_scene();
    const std::size_t huge = std::size_t{1} << 32;
    EXPECT_THAT(refusal(scene, {0, 0, 1, 1, 0, 5}), mentions("0x5", "1 to 4294967296 cells"));
    EXPECT_THAT(refusal(scene, {0, 0, 1, 1, huge, huge}), mentions("4294967296x4294967296"));
    EXPECT_THAT(refusal(scene, {0, 1, 1, 1, 5, 5}), mentions("y 1 to 1", "below its maximum"));
    EXPECT_THAT(refusal(scene, {0, 0, not_a_number, 1, 5, 5}), mentions("x 0 to nan"));
    EXPECT_THAT(refusal(unit_scene(2, 2), {0, 0, 1, 1, 65536, 65536}), mentions("split the targets"));
    EXPECT_THAT(refusal(unit_scene(3), {0, 0, 1, 1, 5, 5}), mentions("samples have 3", "pass Targets"));
    EXPECT_THROW(cell_centres({}), ArgumentError);
}

/// The default device, described to the planner as a lesser one.
class IdwOnALesserDevice : public testing::Test {
protected:
    [[nodiscard]] testing::AssertionResult matches_reference(const Scene& scene, const Places& places,
                                                             const IdwOptions& options = {}) const {
        return within_bound(scene.samples(),
                            Interpolation({context, device, scene.samples(), places, options, {}}).run(),
                            reference::idw(scene.samples(), {scene.targets}, options), options.precision);
    }

    [[nodiscard]] testing::AssertionResult matches_reference(const Scene& scene,
                                                             const IdwOptions& options = {}) const {
        return matches_reference(scene, Places({scene.targets}, scene.dimensions), options);
    }

    Context context;
    Device device = context.device();
};

TEST_F(IdwOnALesserDevice, WithoutDoublesSinglePrecisionKeepsItsBound) {
    device.fp64 = false;
    const Scene scene = unit_scene().add_target_near(1, 0).add_target_near(2, 1e-12);
    const Profiler profiler(context);
    for (const double power : {2.0, 0.3, 100.0}) EXPECT_TRUE(matches_reference(scene, {.power = power}));
    EXPECT_EQ(launches_of(profiler, "idw_careful") + launches_of(profiler, "idw_search"), 0);
    EXPECT_THAT(message_of<ArgumentError>(
                    [&] { return matches_reference(scene, {.precision = Precision::float64}); }),
                mentions(device.label(), "no double precision"));
}

TEST_F(IdwOnALesserDevice, WorkIsSplitToFitItsBuffers) {
    device.max_allocation = 15'000;
    for (const KernelShape shape : {KernelShape::cpu, KernelShape::gpu}) {
        const Profiler profiler(context);
        const Scene scattered = unit_scene().add_targets(1000);
        EXPECT_TRUE(matches_reference(scattered, {.kernel_shape = shape}));
        EXPECT_GT(launches_of(profiler, "idw_tiled"), 3);
        EXPECT_TRUE(matches_reference(scattered, {.power = 100, .kernel_shape = shape}));
        EXPECT_TRUE(matches_reference(unit_scene(2, 9), {.kernel_shape = shape}));
        for (const Grid& grid : {Grid{0, 0, 1, 1, 301, 7}, Grid{0, 0, 1, 1, 7, 301}}) {
            Scene scene = unit_scene();
            scene.targets = cell_centres(grid);
            scene.coordinates[0] = scene.targets[3000];
            scene.coordinates[1] = scene.targets[3001];
            EXPECT_TRUE(matches_reference(scene, Places(grid), {.kernel_shape = shape}));
        }
        EXPECT_LE(std::ranges::max(profiler.timings(), {}, &Timing::bytes).bytes, device.max_allocation);
    }
    EXPECT_THAT(message_of<ArgumentError>([&] { return matches_reference(unit_scene().add_samples(100)); }),
                mentions("400 samples", "at most 312"));
}

TEST(Idw, ManyTargetsComeBackInOrder) {
    Scene scene = Scene{}.add_samples(3);
    const Grid grid{0, 0, 1, 1, 701, 400};
    scene.targets = cell_centres(grid);
    std::copy_n(scene.targets.end() - 2, 2, scene.coordinates.begin());
    const auto expected = reference::idw(scene.samples(), {scene.targets});

    // So many compute units put all the targets in one launch, which the host's threads then share.
    const Context context;
    Device device = context.device();
    device.compute_units = 64;
    for (const Places& places : {Places(grid), Places({scene.targets}, 2)}) {
        EXPECT_TRUE(within_bound(scene.samples(),
                                 Interpolation({context, device, scene.samples(), places, {}}).run(),
                                 expected, Precision::float32));
    }
    scene.targets[500'001] = not_a_number;
    EXPECT_THAT(refusal(scene), mentions("target 250000 has y = nan"));
}

// The later passes give right answers too, so only this shows that the fast one does the work.
TEST(Idw, OrdinaryTargetsNeedOnlyTheTiledKernel) {
    const Context context;
    const Scene scene = Scene{}.add_samples(3000, 5.7e6, 1e4).add_targets(3000, 5.7e6, 1e4);
    for (const KernelShape shape : {KernelShape::cpu, KernelShape::gpu}) {
        const Profiler profiler(context);
        for (const double power : {0.3, 2.0, 3.0, 7.3}) {
            idw(context, scene.samples(), Targets{scene.targets}, {.power = power, .kernel_shape = shape});
        }
        EXPECT_EQ(launches_of(profiler, "idw_tiled"), 4);
        EXPECT_EQ(launches_of(profiler, "idw_careful") + launches_of(profiler, "idw_search"), 0);
    }
}

TEST(Idw, HitsNeedASecondKernelOnlyAmongManySamples) {
    const Context context;
    for (const std::size_t samples : {300, 70'000}) {
        const Scene scene = Scene{}.add_samples(samples).add_target_near(1, 0).add_target_near(2, 1e-13);
        const Profiler profiler(context);
        const auto results =
            idw(context, scene.samples(), Targets{scene.targets}, {.method = IdwMethod::direct});
        EXPECT_EQ(results[0], scene.values[1]);
        EXPECT_TRUE(within_bound(scene.samples(), results, reference::idw(scene.samples(), {scene.targets}),
                                 Precision::float32));
        EXPECT_EQ(launches_of(profiler, "idw_careful"), samples > 300 && context.device().fp64 ? 1 : 0);
    }
}

TEST(Idw, BuildsNothingForAnotherCountOrFractionalPower) {
    const Context context;
    const auto programs_after = [&](const Scene& scene, double power) {
        idw(context, scene.samples(), Targets{scene.targets}, {.power = power});
        return context.setup_counts().programs_compiled + context.setup_counts().programs_loaded;
    };
    const std::size_t programs = programs_after(unit_scene(), 1.7);
    EXPECT_EQ(programs_after(unit_scene().add_samples(77).add_targets(5), 4.5), programs);
}

TEST(Idw, ThreadsGetTheSameDigitsAsACallAlone) {
    const Context context;
    const auto run = [&](std::size_t extra) {
        const Scene scene = unit_scene().add_samples(100 * extra).add_target_near(extra, 0);
        return idw(context, scene.samples(), Targets{scene.targets});
    };
    std::vector<std::future<std::vector<double>>> results;
    results.reserve(12);
    for (std::size_t extra = 0; extra < 12; ++extra)
        results.push_back(std::async(std::launch::async, run, extra));
    for (std::size_t extra = 0; extra < 12; ++extra) EXPECT_EQ(results[extra].get(), run(extra));
}

}  // namespace
}  // namespace clarion::test
