#include "ops/idw/scene.hpp"

#include <fmt/format.h>

namespace clarion::test {

double Scene::uniform(double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
}

Scene& Scene::add_samples(std::size_t count, double corner, double side) {
    for (std::size_t i = 0; i < count * dimensions; ++i) coordinates.push_back(corner + uniform(0, side));
    for (std::size_t i = 0; i < count * columns; ++i) {
        values.push_back(uniform(0, 1) < 0.5 ? uniform(0, 0.01) : uniform(0.99, 1));
    }
    return *this;
}

Scene& Scene::add_targets(std::size_t count, double corner, double side) {
    for (std::size_t i = 0; i < count * dimensions; ++i) targets.push_back(corner + uniform(0, side));
    return *this;
}

Scene& Scene::add_target_near(std::size_t sample, double distance) {
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
        targets.push_back(coordinates[sample * dimensions + axis] + distance * uniform(-1, 1));
    }
    return *this;
}

Scene unit_scene(std::size_t dimensions, std::size_t columns) {
    return Scene{dimensions, columns}.add_samples(300).add_targets(101, -0.1, 1.2);
}

testing::AssertionResult within_bound(const Samples& samples, std::span<const double> actual,
                                      std::span<const double> expected, Precision precision) {
    for (std::size_t column = 0; column < samples.columns; ++column) {
        const auto column_of = [&](std::span<const double> rows) {
            std::vector<double> values;
            for (std::size_t i = column; i < rows.size(); i += samples.columns) values.push_back(rows[i]);
            return values;
        };
        Tolerance tolerance = idw_tolerance(samples, column, precision);
        tolerance.nan_matches_nan = true;
        const Comparison comparison = compare(column_of(actual), column_of(expected), tolerance);
        if (!comparison.passed()) {
            return testing::AssertionFailure() << "column " << column << ": " << comparison.summary;
        }
    }
    return testing::AssertionSuccess();
}

std::string IdwVariants::name(const testing::TestParamInfo<ParamType>& info) {
    return fmt::format("{}_{}", std::get<KernelShape>(info.param) == KernelShape::cpu ? "cpu" : "gpu",
                       std::get<Precision>(info.param) == Precision::float32 ? "float32" : "float64");
}

void IdwVariants::SetUp() {
    if (precision() == Precision::float64 && !context.device().fp64) GTEST_SKIP() << "the device has no fp64";
}

IdwOptions IdwVariants::options(double power, double smoothing) {
    return {power, smoothing, precision(), std::get<KernelShape>(GetParam())};
}

testing::AssertionResult IdwVariants::matches_reference(const Scene& scene, double power,
                                                        double smoothing) const {
    const Targets targets{scene.targets};
    return within_bound(scene.samples(), idw(context, scene.samples(), targets, options(power, smoothing)),
                        reference::idw(scene.samples(), targets, options(power, smoothing)), precision())
           << " at power " << power;
}

testing::AssertionResult IdwVariants::matches_reference(const Scene& scene, const Grid& grid,
                                                        double power) const {
    return within_bound(scene.samples(), idw(context, scene.samples(), grid, options(power)),
                        reference::idw(scene.samples(), {cell_centres(grid)}, options(power)), precision())
           << " at power " << power;
}

}  // namespace clarion::test
