#include <clarion/idw_arrays.hpp>

#include "ops/idw/interpolation.hpp"
#include "ops/idw/scene.hpp"
#include "support/support.hpp"

#include <cmath>

namespace clarion::test {
namespace {

using testing::NanSensitiveDoubleEq;
using testing::NanSensitiveFloatEq;
using testing::Pointwise;

std::vector<float> as_floats(std::span<const double> numbers) {
    return {numbers.begin(), numbers.end()};
}

/// Floats hold its numbers exactly, and one target is a hit.
Scene scene_of_floats(std::size_t columns = 1) {
    Scene scene = unit_scene(2, columns).add_target_near(5, 0);
    for (std::vector<double>* numbers : {&scene.coordinates, &scene.values, &scene.targets}) {
        const std::vector<float> floats = as_floats(*numbers);
        numbers->assign(floats.begin(), floats.end());
    }
    return scene;
}

const std::vector<IdwOptions> each_pass{
    {.method = IdwMethod::direct}, {.method = IdwMethod::fast}, {.neighbors = 5, .radius = 0.1}};

TEST(IdwInto, FloatsAndDeviceArraysGiveTheDigitsOfDoublesOnTheHost) {
    const Context context;
    const Scene scene = scene_of_floats();
    const std::vector<float> coordinates = as_floats(scene.coordinates);
    const std::vector<float> targets = as_floats(scene.targets);
    for (const IdwOptions& options : each_pass) {
        const std::vector<double> expected = idw(context, scene.samples(), Targets{scene.targets}, options);
        std::vector<float> floats(expected.size(), 7);
        idw_into(context, {coordinates, context.upload(scene.values)}, context.upload(targets), floats,
                 options);
        EXPECT_THAT(floats, Pointwise(NanSensitiveFloatEq(), as_floats(expected)));

        const Buffer<double> doubles = context.allocate<double>(expected.size());
        idw_into(context, {context.upload(coordinates), scene.values}, targets, doubles, options);
        EXPECT_THAT(doubles.download(), Pointwise(NanSensitiveDoubleEq(), expected));
    }
}

TEST(IdwInto, WritesEveryResultOfAGridThoughAColumnHasNoValues) {
    const Context context;
    Scene scene = scene_of_floats(2);
    for (std::size_t row = 0; row < scene.sample_count(); ++row) scene.values[2 * row] = std::nan("");
    const Grid grid{0, 0, 1, 1, 21, 13};
    const Buffer<float> results = context.allocate<float>(idw_result_size(grid, 2));
    results.fill(7);
    idw_into(context, {scene.coordinates, scene.values, 2, 2}, grid, results);
    const std::vector<float> floats = results.download();
    EXPECT_TRUE(within_bound(scene.samples(), std::vector<double>(floats.begin(), floats.end()),
                             reference::idw(scene.samples(), {cell_centres(grid)}), Precision::float32));
}

TEST(IdwInto, RefusesResultsThatCannotBe) {
    const Context context;
    Scene scene = unit_scene();
    const auto refusal_of = [&](const IdwOutput& results) {
        return message_of<ArgumentError>([&] {
            idw_into(context, {scene.coordinates, scene.values}, scene.targets, results);
        });
    };
    std::vector<float> floats(101);
    EXPECT_THAT(refusal_of(std::span(floats).first(100)), mentions("room for 100", "101 targets"));
    EXPECT_THAT(refusal_of(context.allocate<int>(101)), mentions("results must be float or double", "int"));
    EXPECT_THAT(refusal_of(std::span(scene.targets).last(101)), mentions("overlap an input"));
    scene.values[4] = -1e39;
    EXPECT_THAT(refusal_of(floats), mentions("sample 4 has -1e+39", "float32"));
    EXPECT_THROW(idw_result_size({0, 0, 1, 1, 65536, 65536}, 2), ArgumentError);
}

// Small pinned blocks end within a row, a sample's record and a target's columns.
TEST(IdwStaged, GivesTheDigitsOfAnyOtherTransfer) {
    using detail::shepard::Interpolation;
    using detail::shepard::Places;
    const Context plain;
    const Context staged = Context::isolated(plain.device(), Staging{.forced = true, .block_bytes = 1000});
    Device small = plain.device();
    small.max_allocation = 300'000;
    small.compute_units = 1;
    const Scene scene = unit_scene(2, 3).add_samples(700).add_targets(3000).add_target_near(5, 0);
    const Samples samples = scene.samples();
    for (const IdwOptions& options : each_pass) {
        for (const Places& places : {Places({scene.targets}, 2), Places(Grid{0, 0, 1, 1, 91, 77})}) {
            const auto run_on = [&](const Context& context) {
                return Interpolation({context, small, samples, places, options, {}}).run();
            };
            EXPECT_THAT(run_on(staged), Pointwise(NanSensitiveDoubleEq(), run_on(plain)));
        }
    }
}

TEST(IdwStaged, SearchesAgainWhereOneLaunchWasNotEnough) {
    const Context staged = Context::isolated(Context().device(), Staging{.forced = true});
    Device small = staged.device();
    small.compute_units = 1;
    // The top rows have few samples within the radius, and some of the bottom rows have more than a launch
    // may visit.
    Scene scene = Scene{}.add_samples(300).add_samples(3000, 0.1, 0.01);
    const Grid grid{0, 0, 1, 1, 256, 256};
    const IdwOptions options{.radius = 0.04};
    const Samples samples = scene.samples();
    const std::vector<double> results =
        detail::shepard::Interpolation({staged, small, samples, detail::shepard::Places(grid), options, {}})
            .run();
    std::vector<double> found;
    for (std::size_t cell = 0; cell < results.size(); cell += 41) {
        std::ranges::copy(cell_centre(grid, cell % grid.width, cell / grid.width),
                          std::back_inserter(scene.targets));
        found.push_back(results[cell]);
    }
    EXPECT_TRUE(
        within_bound(samples, found, reference::idw(samples, {scene.targets}, options), Precision::float32));
}

}  // namespace
}  // namespace clarion::test
