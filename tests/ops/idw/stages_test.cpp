#include <clarion/idw_stages.hpp>

#include "ops/idw/scene.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

using testing::ElementsAre;

template <class Real>
class Stages : public testing::Test {
protected:
    static constexpr Precision precision =
        std::same_as<Real, float> ? Precision::float32 : Precision::float64;

    void SetUp() override {
        if (precision == Precision::float64 && !context.device().fp64)
            GTEST_SKIP() << "the device has no fp64";
    }

    /// Rounds `numbers` to what the buffer holds, so that idw() can be given the same problem.
    Buffer<Real> upload_rounded(std::vector<double>& numbers) const {
        const std::vector<Real> rounded(numbers.begin(), numbers.end());
        numbers.assign(rounded.begin(), rounded.end());
        return context.upload(rounded);
    }

    [[nodiscard]] testing::AssertionResult match_fused(Scene scene, double power) const {
        const IdwMatrixSize size{scene.targets.size() / scene.dimensions, scene.sample_count()};
        const auto matrix = context.allocate<Real>(size.targets * size.samples);
        const auto sums = context.allocate<Real>(size.targets);
        const auto results = context.allocate<Real>(size.targets * scene.columns);
        const IdwStages<Real> stages(context);
        stages.distances(size, scene.dimensions, upload_rounded(scene.coordinates),
                         upload_rounded(scene.targets), matrix);
        stages.weights(size, matrix, sums, power);
        stages.interpolate(size, scene.columns, matrix, sums, upload_rounded(scene.values), results);

        const auto staged = results.download();
        const auto fused =
            idw(context, scene.samples(), Targets{scene.targets}, {.power = power, .precision = precision});
        return within_bound(scene.samples(), std::vector<double>(staged.begin(), staged.end()), fused,
                            precision)
               << " at power " << power;
    }

    Context context;
};

using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(Stages, Reals, );

TYPED_TEST(Stages, LeaveWhatTheyPromiseInEachBuffer) {
    using Numbers = std::vector<TypeParam>;
    const auto is_about = [](const Numbers& expected) {
        return testing::Pointwise(testing::FloatNear(1e-5F), expected);
    };
    const Context& device = this->context;
    const IdwStages<TypeParam> stages(device);
    const IdwMatrixSize size{.targets = 2, .samples = 3};
    const auto matrix = device.allocate<TypeParam>(6);
    const auto sums = device.allocate<TypeParam>(2);
    const auto results = device.allocate<TypeParam>(2);

    stages.distances(size, 2, device.upload(Numbers{3, 4, 6, 8, 6, 8}), device.upload(Numbers{0, 0, 6, 8}),
                     matrix);
    EXPECT_THAT(matrix.download(), is_about({5, 10, 10, 5, 0, 0}));
    stages.weights(size, matrix, sums);
    EXPECT_THAT(matrix.download(), is_about({1, 0.25, 0.25, 0, 1, 1}));
    EXPECT_THAT(sums.download(), ElementsAre(testing::Gt(1.4), 0));
    stages.interpolate(size, 1, matrix, sums, device.upload(Numbers{3, 4, 8}), results);
    EXPECT_THAT(results.download(), is_about({4, 6}));
}

TYPED_TEST(Stages, MatchTheFusedKernelWithHitsAndDuplicates) {
    Scene scene = unit_scene();
    scene.coordinates[200] = scene.coordinates[0];
    scene.coordinates[201] = scene.coordinates[1];
    scene.add_target_near(0, 0).add_target_near(1, 0).add_target_near(2, 1e-6);
    for (const double power : {0.0, 0.3, 2.0, 3.0, 100.0}) EXPECT_TRUE(this->match_fused(scene, power));
}

TYPED_TEST(Stages, MatchTheFusedKernelInThreeDimensionsWithTenColumns) {
    EXPECT_TRUE(this->match_fused(unit_scene(3, 10), 2));
}

TYPED_TEST(Stages, NeitherVanishNorFakeAHitInAnyUnit) {
    for (const double unit : {1e-30, 1e30}) {
        const Scene scene = Scene{}.add_samples(100, 0, unit).add_targets(20, 0, unit);
        for (const double power : {2.0, 100.0}) EXPECT_TRUE(this->match_fused(scene, power)) << unit;
    }
}

TYPED_TEST(Stages, TakeNoTargets) {
    EXPECT_TRUE(this->match_fused(Scene{}.add_samples(3), 2));
}

TYPED_TEST(Stages, RefuseBuffersThatAreTooShort) {
    const IdwStages<TypeParam> stages(this->context);
    const auto of = [&](std::size_t count) { return this->context.template allocate<TypeParam>(count); };
    const auto refusal = [](const auto& action) { return message_of<ArgumentError>(action); };
    const IdwMatrixSize size{.targets = 5, .samples = 3};

    EXPECT_THAT(refusal([&] { return stages.distances(size, 2, of(6), of(10), of(14)); }),
                mentions("IdwStages::distances(): 'matrix' holds 14 elements", "5 x 3"));
    EXPECT_THAT(refusal([&] { return stages.distances(size, 3, of(8), of(15), of(15)); }),
                mentions("'sample_coordinates'"));
    EXPECT_THAT(refusal([&] { return stages.distances(size, 2, of(6), of(9), of(15)); }),
                mentions("'target_coordinates'"));
    EXPECT_THAT(refusal([&] { return stages.distances(size, 1, of(6), of(10), of(15)); }),
                mentions("2 or 3"));
    EXPECT_THAT(refusal([&] { return stages.weights(size, of(15), of(4)); }), mentions("'weight_sums'"));
    EXPECT_THAT(refusal([&] { return stages.weights(size, of(15), of(5), -1); }), mentions("power is -1"));
    EXPECT_THAT(refusal([&] { return stages.weights({5, 0}, of(15), of(5)); }), mentions("no samples"));
    EXPECT_THAT(refusal([&] { return stages.interpolate(size, 2, of(15), of(5), of(5), of(10)); }),
                mentions("'sample_values'"));
    EXPECT_THAT(refusal([&] { return stages.interpolate(size, 2, of(15), of(5), of(6), of(9)); }),
                mentions("'target_values'"));
}

}  // namespace
}  // namespace clarion::test
