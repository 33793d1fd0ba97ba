#include "ops/idw/scene.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace clarion::test {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// One power for each way to a weight: a shared reciprocal, a root, a logarithm, the careful kernel.
constexpr std::array typical_powers{2.0, 3.0, 0.3, 15.7, 100.0};

class IdwAccuracy : public IdwVariants {
protected:
    void expect_match_at_typical_powers(const Scene& scene, double smoothing = 0) const {
        for (const double power : typical_powers) EXPECT_TRUE(matches_reference(scene, power, smoothing));
    }
};

INSTANTIATE_TEST_SUITE_P(, IdwAccuracy, IdwVariants::all(), IdwVariants::name);

TEST_P(IdwAccuracy, AnyPower) {
    const Scene scene = unit_scene();
    for (const double power : {0.0, 1e-9, 0.5, 1.5, 2.0, 2.0001, 3.0, 7.3, 12.0, 16.5, 49.5, 1000.0, 1e6}) {
        EXPECT_TRUE(matches_reference(scene, power));
    }
}

TEST_P(IdwAccuracy, HighPowersBetweenAlmostEquallyNearSamples) {
    Scene scene;
    for (int step = 0; step < 200; ++step) {
        const double angle = step * std::numbers::pi / 100;
        scene.coordinates.insert(scene.coordinates.end(), {std::cos(angle), std::sin(angle)});
        scene.values.push_back(step < 100 ? 0 : 1);
    }
    for (const double power : {15.7, 49.5, 1000.0, 4000.0, 1e6}) {
        scene.targets.clear();
        EXPECT_TRUE(matches_reference(scene.add_targets(40, 0, 1 / power), power));
    }
}

TEST_P(IdwAccuracy, AnyNumberOfSamplesAndTargets) {
    for (const std::size_t count : {1, 2, 63, 64, 65, 128, 1031}) {
        EXPECT_TRUE(matches_reference(Scene{}.add_samples(count).add_targets(count))) << count;
    }
    const Scene scene = unit_scene();
    EXPECT_THAT(idw(context, scene.samples(), Targets{}, options()), testing::IsEmpty());
}

TEST_P(IdwAccuracy, GridsOfAnyShape) {
    const Scene scene = Scene{}.add_samples(200, 5.7e6, 900);
    for (const auto& [width, height] : {std::pair{1U, 1U}, {1U, 70U}, {70U, 1U}, {64U, 32U}, {67U, 45U}}) {
        EXPECT_TRUE(matches_reference(scene, {5.7e6, 5.7e6 - 50, 5.7e6 + 1000, 5.7e6 + 800, width, height}))
            << width << "x" << height;
    }
}

TEST_P(IdwAccuracy, FortyTwoColumnsInThreeDimensions) {
    EXPECT_TRUE(matches_reference(unit_scene(3, 42)));
}

TEST_P(IdwAccuracy, AnyUnitOfLength) {
    for (const double unit : {1e-310, 1e-300, 1e-30, 1e30, 1e299}) {
        SCOPED_TRACE(unit);
        expect_match_at_typical_powers(Scene{}.add_samples(150, 0, unit).add_targets(30, 0, unit));
    }
}

TEST_P(IdwAccuracy, AnyOffsetOfCoordinates) {
    for (const double offset : {-0.5, 5.7e6, -1e12, 1e15}) {
        SCOPED_TRACE(offset);
        expect_match_at_typical_powers(Scene{}.add_samples(200, offset).add_targets(40, offset));
    }
}

TEST_P(IdwAccuracy, AnyUnitAndOffsetOfValues) {
    for (const auto& [unit, offset] : {std::pair{1e-300, 0.0}, {1e-30, 0.0}, {1e300, -0.5}, {1.0, 1e9}}) {
        SCOPED_TRACE(unit);
        Scene scene = unit_scene();
        for (double& value : scene.values) value = (value + offset) * unit;
        expect_match_at_typical_powers(scene);
    }
}

TEST_P(IdwAccuracy, SitesFarApart) {
    for (const double apart : {500.0, 1e6, 1e13}) {
        SCOPED_TRACE(apart);
        Scene scene = unit_scene();
        expect_match_at_typical_powers(
            scene.add_samples(150, apart).add_targets(40, apart).add_targets(9, 0, apart));
    }
}

TEST_P(IdwAccuracy, ClustersWithinClusters) {
    for (const double corner : {0.0, 0.4}) {
        Scene scene;
        for (int level = 0; level < 14; ++level) {
            const double side = std::pow(0.1, level);
            scene.add_samples(40, corner, side).add_targets(10, corner, side);
        }
        expect_match_at_typical_powers(scene);
    }
}

TEST_P(IdwAccuracy, DistancesThatNoOneScaleCanHold) {
    expect_match_at_typical_powers(unit_scene().add_samples(5, 0, 1e-250).add_targets(5, 0, 1e-250));
    expect_match_at_typical_powers(unit_scene().add_targets(3, 1e200, 1e200));
}

TEST_P(IdwAccuracy, SamplesOnALine) {
    Scene scene = unit_scene();
    for (std::size_t i = 1; i < scene.coordinates.size(); i += 2) scene.coordinates[i] = 0.25;
    for (std::size_t sample = 0; sample < 50; ++sample) scene.add_target_near(sample, 1e-3);
    expect_match_at_typical_powers(scene);
}

TEST_P(IdwAccuracy, TargetsBetweenNearlyCoincidentSamplesOfOppositeValue) {
    Scene scene = Scene{}.add_samples(256);
    for (std::size_t sample = 0; sample < 256; ++sample) {
        const double gap = std::pow(10.0, -1 - static_cast<double>(sample) / 18);
        for (std::size_t axis = 0; axis < 2; ++axis) {
            scene.coordinates.push_back(scene.coordinates[2 * sample + axis] + gap);
        }
        scene.values.push_back(1 - scene.values[sample]);
        scene.add_target_near(sample, gap);
    }
    expect_match_at_typical_powers(scene);
}

TEST_P(IdwAccuracy, NearHitsOnAnOutlier) {
    Scene scene = Scene{}.add_samples(2000);
    scene.values[7] = 1e12;
    for (int step = 0; step < 60; ++step) scene.add_target_near(7, std::pow(10.0, -step / 4.0));
    expect_match_at_typical_powers(scene);
}

TEST_P(IdwAccuracy, NearHitsOnEvenlySpacedValues) {
    Scene scene = Scene{}.add_samples(64);
    for (std::size_t sample = 0; sample < 64; ++sample) {
        scene.values[sample] = static_cast<double>(sample);
        for (int step = 4; step < 24; ++step) scene.add_target_near(sample, std::pow(10.0, -step / 4.0));
    }
    expect_match_at_typical_powers(scene);
}

TEST_P(IdwAccuracy, AMillionSamples) {
    Scene scene = Scene{}.add_samples(1'000'000).add_targets(2).add_targets(1, 30).add_target_near(5, 1e-7);
    std::ranges::fill(scene.values, 0.7);
    scene.values[5] = -1;
    scene.values[6] = 0.8;
    EXPECT_TRUE(matches_reference(scene));
}

TEST_P(IdwAccuracy, Smoothing) {
    Scene scene = unit_scene().add_target_near(3, 0);
    for (const double smoothing : {1e-200, 1e-9, 0.02, 1e20}) {
        SCOPED_TRACE(smoothing);
        expect_match_at_typical_powers(scene, smoothing);
    }
}

TEST_P(IdwAccuracy, TargetsOnSamplesGetTheirValuesExactly) {
    const Scene scene = Scene{}.add_samples(300, 5.7e6, 1000);
    for (const double power : {0.0, 1e-9, 0.3, 2.0, 3.0, 1000.0}) {
        EXPECT_EQ(idw(context, scene.samples(), Targets{scene.coordinates}, options(power)), scene.values)
            << power;
    }
}

TEST_P(IdwAccuracy, CellsOnSamplesGetTheirValuesExactly) {
    const Grid grid{0.1, 0.2, 7.3, 4.9, 19, 11};
    Scene scene = Scene{}.add_samples(grid.width * grid.height);
    scene.coordinates = cell_centres(grid);
    EXPECT_EQ(idw(context, scene.samples(), grid, options()), scene.values);
}

TEST_P(IdwAccuracy, TargetsOnDuplicatesGetTheirMean) {
    Scene scene = unit_scene();
    for (int copy = 0; copy < 201; ++copy) {
        scene.coordinates.insert(scene.coordinates.end(), {0.3, 0.6});
        scene.values.push_back(copy);
    }
    scene.targets.insert(scene.targets.end(), {0.3, 0.6});
    EXPECT_NEAR(idw(context, scene.samples(), Targets{scene.targets}, options()).back(), 100, 1e-12);
    expect_match_at_typical_powers(scene);
}

TEST_P(IdwAccuracy, AConstantColumnStaysConstant) {
    Scene scene = unit_scene();
    std::ranges::fill(scene.values, 0.1);
    for (const double power : typical_powers) {
        EXPECT_THAT(idw(context, scene.samples(), Targets{scene.targets}, options(power)),
                    testing::Each(0.1));
    }
}

TEST_P(IdwAccuracy, AMissingValueDropsItsSampleForThatColumnOnly) {
    Scene scene = unit_scene(2, 4);
    for (std::size_t sample = 0; sample < scene.sample_count(); ++sample) {
        if (sample % 3 == 0) scene.values[4 * sample] = missing;
        if (sample != 10) scene.values[4 * sample + 2] = missing;
        scene.values[4 * sample + 3] = missing;
    }
    scene.add_target_near(0, 0);
    EXPECT_TRUE(matches_reference(scene));
    EXPECT_TRUE(matches_reference(scene, 100));

    const auto results = idw(context, scene.samples(), Targets{scene.targets}, options());
    EXPECT_THAT(std::vector(results.end() - 4, results.end()),
                testing::ElementsAre(testing::Ge(0), scene.values[1], scene.values[42], testing::IsNan()));
}

}  // namespace
}  // namespace clarion::test
