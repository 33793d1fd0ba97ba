#pragma once

#include <clarion/idw.hpp>

#include <gtest/gtest.h>

#include <cstddef>
#include <random>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace clarion::test {

/// Samples and targets that own their numbers, with seeded ways to add more.
struct Scene {
    std::size_t dimensions = 2;
    std::size_t columns = 1;
    std::vector<double> coordinates;
    std::vector<double> values;
    std::vector<double> targets;
    std::mt19937_64 random{2024};

    [[nodiscard]] Samples samples() const { return {coordinates, values, dimensions, columns}; }
    [[nodiscard]] std::size_t sample_count() const { return coordinates.size() / dimensions; }

    double uniform(double low, double high);

    /// Spread evenly over a square or cube. Values are noise at both ends of their range, the worst case.
    Scene& add_samples(std::size_t count, double corner = 0, double side = 1);
    Scene& add_targets(std::size_t count, double corner = 0, double side = 1);

    /// A target no further than `distance` along any axis from a sample.
    Scene& add_target_near(std::size_t sample, double distance);
};

/// 300 samples, which fill some tiles and part of another, and 101 targets in and around the unit square.
Scene unit_scene(std::size_t dimensions = 2, std::size_t columns = 1);

/// Whether every column is within idw_tolerance().
testing::AssertionResult within_bound(const Samples& samples, std::span<const double> actual,
                                      std::span<const double> expected, Precision precision);

/// Runs a test with both kernel shapes in both precisions.
class IdwVariants : public testing::TestWithParam<std::tuple<KernelShape, Precision>> {
public:
    static auto all() {
        return testing::Combine(testing::Values(KernelShape::cpu, KernelShape::gpu),
                                testing::Values(Precision::float32, Precision::float64));
    }
    static std::string name(const testing::TestParamInfo<ParamType>& info);

protected:
    void SetUp() override;

    [[nodiscard]] static Precision precision() { return std::get<Precision>(GetParam()); }
    [[nodiscard]] static IdwOptions options(double power = 2, double smoothing = 0);

    [[nodiscard]] testing::AssertionResult matches_reference(const Scene& scene, double power = 2,
                                                             double smoothing = 0) const;
    [[nodiscard]] testing::AssertionResult matches_reference(const Scene& scene, const Grid& grid,
                                                             double power = 2) const;

    Context context;
};

}  // namespace clarion::test
