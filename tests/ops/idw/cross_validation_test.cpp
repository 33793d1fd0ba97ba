#include <clarion/idw_cross_validation.hpp>

#include "ops/idw/scene.hpp"
#include "support/support.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>

namespace clarion::test {
namespace {

/// Waves with noise, which is different in each column: the more noise, the lower the best power.
Scene waves(std::uint64_t seed, double noise, std::size_t columns = 1) {
    Scene scene{.columns = columns, .random = std::mt19937_64(seed)};
    scene.add_samples(30);
    for (std::size_t index = 0; index < scene.values.size(); ++index) {
        const double* place = &scene.coordinates[index / columns * 2];
        scene.values[index] = std::sin(4 * place[0]) + std::cos(5 * place[1]) +
                              noise * static_cast<double>(1 + index % columns) * scene.uniform(-1, 1);
    }
    return scene;
}

/// The sum over the columns of squared error by variance, from the plain reference.
double unexplained(const Scene& scene, double power) {
    const auto predicted = reference::idw_leave_one_out(scene.samples(), {.power = power});
    double total = 0;
    for (std::size_t column = 0; column < scene.columns; ++column) {
        double sum = 0;
        double squares = 0;
        double errors = 0;
        for (std::size_t index = column; index < predicted.size(); index += scene.columns) {
            sum += scene.values[index];
            squares += std::pow(scene.values[index], 2);
            errors += std::pow(predicted[index] - scene.values[index], 2);
        }
        total += errors / (squares - sum * sum / static_cast<double>(scene.sample_count()));
    }
    return total;
}

class CrossValidation : public testing::Test {
protected:
    Context context;
    const std::vector<double> line{0, 0, 1, 0, 3, 0};
    const double gap = std::nan("");
};

TEST_F(CrossValidation, GivesTheErrorsWorkedOutByHandAtAnyScale) {
    // The predictions are 2.2, 1.6 and 22/13.
    for (const double unit : {1.0, 2.5e299, 1e-300}) {
        const std::vector<double> values{1 * unit, 2 * unit, 4 * unit};
        const ColumnErrors errors = idw_cross_validate(context, {line, values}).at(0);
        EXPECT_NEAR(errors.rmse / unit, std::sqrt((1.44 + 0.16 + 900.0 / 169) / 3), 3e-5);
        EXPECT_NEAR(errors.mae / unit, (1.2 + 0.4 + 30.0 / 13) / 3, 3e-5);
        EXPECT_NEAR(errors.bias / unit, (1.2 - 0.4 - 30.0 / 13) / 3, 3e-5);
        EXPECT_EQ(errors.count, 3U);
        EXPECT_EQ(errors.skipped, 0U);
    }
}

TEST_F(CrossValidation, LeavesOutEverySampleAtAPlaceInEveryMethod) {
    // Rows 0, 3 and 4 are at one place, and 2 and 5 at another. On the equator they are written differently.
    const std::vector<double> flat{0, 0, 1, 0, 3, 0, -0.0, 0, 0, 0, 3, 0};
    const std::vector<double> equator{180, 0, 181, 0, 183, 0, -180, 0, 540, 0, -177, 0};
    const std::vector<double> values{1, 2, 4, 7, gap, 6};
    const double first = (2 + 10 / 9.0) / (1 + 2 / 9.0);
    const double last = (2 / 4.0 + 8 / 9.0) / (1 / 4.0 + 2 / 9.0);
    const std::vector<double> expected{first, (8 + 10 / 4.0) / 2.5, last, first, first, last};
    const auto near_expected = testing::Pointwise(testing::DoubleNear(6e-5), expected);
    for (IdwOptions options :
         std::vector<IdwOptions>{{}, {.method = IdwMethod::fast}, {.radius = 1e6}, {.neighbors = 4}}) {
        for (const bool lonlat : {false, true}) {
            options.lonlat = lonlat;
            const Samples samples{lonlat ? equator : flat, values};
            EXPECT_THAT(idw_leave_one_out(context, samples, options), near_expected);
            EXPECT_THAT(reference::idw_leave_one_out(samples, options), near_expected);
        }
    }
    // Only the middle place has four samples elsewhere.
    const auto none = testing::IsNan();
    EXPECT_THAT(idw_leave_one_out(context, {flat, values}, {.min_points = 4}),
                testing::ElementsAre(none, testing::DoubleNear(expected[1], 6e-5), none, none, none, none));
}

TEST_F(CrossValidation, RepeatingEveryRowChangesNeitherTheErrorsNorThePower) {
    const Scene scene = waves(5, 0.5);
    Scene twice = scene;
    twice.coordinates.insert(twice.coordinates.end(), scene.coordinates.begin(), scene.coordinates.end());
    twice.values.insert(twice.values.end(), scene.values.begin(), scene.values.end());
    const PowerChoice once = idw_best_power(context, scene.samples());
    const PowerChoice again = idw_best_power(context, twice.samples());
    EXPECT_NEAR(again.power, once.power, 0.025);
    EXPECT_NEAR(again.errors.at(0).rmse, once.errors.at(0).rmse, 1e-4);
}

TEST_F(CrossValidation, CountsWhatHasNoValueOrNoPrediction) {
    const std::vector<double> values{1, gap, gap, 2, 5, gap, 4, gap, gap};
    const auto errors = idw_cross_validate(context, {line, values, 2, 3}, {.radius = 1.5});
    const auto near_one = testing::DoubleNear(1, 3e-5);
    const auto none = testing::IsNan();
    EXPECT_THAT(errors, testing::ElementsAre(
                            testing::FieldsAre(near_one, near_one, testing::DoubleNear(0, 3e-5), 2U, 1U),
                            testing::FieldsAre(none, none, none, 0U, 1U),
                            testing::FieldsAre(none, none, none, 0U, 0U)));
}

TEST_F(CrossValidation, MeuseAsGstatHasIt) {
    std::ifstream points(data_file("meuse/meuse.csv"));
    std::ifstream answers(data_file("meuse/meuse_loo_rmse.csv"));
    if (!points || !answers) GTEST_SKIP() << data_file("meuse") << " does not exist";
    Scene meuse;
    std::string row;
    char comma = 0;
    for (double x = 0, y = 0, zinc = 0;
         std::getline(points, row) && points >> x >> comma >> y >> comma >> zinc;) {
        meuse.coordinates.insert(meuse.coordinates.end(), {x, y});
        meuse.values.push_back(zinc);
    }
    ASSERT_EQ(meuse.sample_count(), 155U);

    int checked = 0;
    for (double power = 0, rmse = 0; answers.ignore(99, 'z').ignore(99, ',') >> power >> comma >> rmse;
         ++checked) {
        EXPECT_NEAR(idw_cross_validate(context, meuse.samples(), {.power = power}).at(0).rmse, rmse, 1e-3);
    }
    EXPECT_EQ(checked, 4);

    const PowerChoice choice = idw_best_power(context, meuse.samples());
    EXPECT_LT(choice.errors.at(0).rmse, 257.5);
    EXPECT_LT(unexplained(meuse, choice.power), unexplained(meuse, choice.power - 0.02));
    EXPECT_LT(unexplained(meuse, choice.power), unexplained(meuse, choice.power + 0.02));
}

TEST_F(CrossValidation, NoPowerOfAFineScanBeatsTheChoice) {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        SCOPED_TRACE(seed);
        const Scene scene = waves(seed, 0.03 * static_cast<double>(seed * seed), 1 + seed % 2);
        const PowerChoice choice = idw_best_power(context, scene.samples());
        EXPECT_EQ(choice.power, std::round(choice.power * 100) / 100);
        double least = unexplained(scene, 0.5);
        for (int step = 1; step <= 100; ++step) {
            least = std::min(least, unexplained(scene, 0.5 * std::exp2(step / 20.0)));
        }
        EXPECT_LE(unexplained(scene, choice.power), least * (1 + 1e-4)) << choice.power;
    }
}

// Under the checker too: its self-test resumes blocks that have fewer points than a team has room for.
TEST_F(CrossValidation, TheGpusKernelLeavesOneOut) {
    const Scene scene{.coordinates = line, .values = {10, 20, 60}};
    EXPECT_THAT(idw_leave_one_out(context, scene.samples(), {.kernel_shape = KernelShape::gpu}),
                testing::Pointwise(testing::DoubleNear(1e-3), {24.0, 20.0, 220.0 / 13}));
}

TEST_F(CrossValidation, FindsTheDeeperOfTwoDips) {
    // Of the powers of two, 16 does best on both.
    const Scene first{.coordinates = {17, 0, 29, 0, 32, 0, 39, 0, 56, 0, 58, 0},
                      .values = {4, 7, 9, 8, 5, 4}};
    const Scene second{.coordinates = {2, 0, 5, 0, 18, 0, 21, 0, 30, 0, 43, 0, 46, 0},
                       .values = {0, 0, 8, 7, 5, 7, 9}};
    EXPECT_NEAR(idw_best_power(context, first.samples()).power, 1.3, 0.04);
    EXPECT_NEAR(idw_best_power(context, second.samples()).power, 2.28, 0.06);
}

TEST_F(CrossValidation, UnitsAndColumnsThatSayNothingDoNotSwayTheChoice) {
    const Scene scene = waves(1, 0.5, 2);
    const PowerChoice plain = idw_best_power(context, scene.samples());
    EXPECT_FALSE(plain.at_limit);
    std::vector<double> values;
    for (std::size_t index = 0; index < scene.values.size(); index += 2) {
        values.insert(values.end(),
                      {scene.values[index] * 1e299, (scene.values[index + 1] + 50) * 1e-290, 0.1, gap});
    }
    const PowerChoice choice = idw_best_power(context, {scene.coordinates, values, 2, 4}, {.power = -1});
    EXPECT_NEAR(choice.power, plain.power, 0.025);
    EXPECT_NEAR(choice.errors.at(0).rmse / 1e299, plain.errors.at(0).rmse, 1e-3);
}

TEST_F(CrossValidation, SaysWhenTheChoiceIsAnEndOfTheRange) {
    const std::vector<double> places{0, 0, 1, 0, 2.2, 0, 3.2, 0};
    const std::vector<double> in_pairs{0, 0, 1, 1};
    const std::vector<double> alternating{0, 1, 0, 1};
    EXPECT_THAT(idw_best_power(context, {places, in_pairs}),
                testing::FieldsAre(16, testing::SizeIs(1), true));
    EXPECT_THAT(idw_best_power(context, {places, alternating}),
                testing::FieldsAre(0.5, testing::SizeIs(1), true));
}

TEST_F(CrossValidation, ChoosesTwoWhereThePowerMakesNoDifference) {
    const Scene scene = waves(2, 0.1);
    const std::vector<double> constant(scene.values.size(), 0.1);
    std::vector<double> two_places(scene.coordinates.size(), 7);
    std::fill_n(two_places.begin(), 20, 8);
    const auto two = testing::FieldsAre(2, testing::SizeIs(1), false);
    EXPECT_THAT(idw_best_power(context, scene.samples(), {.neighbors = 1}), two);
    EXPECT_THAT(idw_best_power(context, {scene.coordinates, constant}), two);
    EXPECT_THAT(idw_best_power(context, {two_places, scene.values}), two);
}

TEST_F(CrossValidation, RefusesToChooseFromTooLittle) {
    const std::vector<double> values{1, 2, 4};
    const auto refusal = [&](std::size_t count, const IdwOptions& options) {
        const Samples samples{std::span(line).first(2 * count), std::span(values).first(count)};
        return message_of<ArgumentError>([&] { return idw_best_power(context, samples, options); });
    };
    EXPECT_THAT(refusal(0, {}), mentions("idw_best_power()", "no samples"));
    EXPECT_THAT(refusal(2, {}), mentions("at least 3 samples", "got 2"));
    EXPECT_THAT(refusal(3, {.radius = 0.5}), mentions("no sample can be predicted", "radius"));
    const std::vector<double> one_place(6, 7);
    EXPECT_THAT(message_of<ArgumentError>([&] {
                    return idw_best_power(context, {one_place, values});
                }),
                mentions("no sample can be predicted", "more places"));
}

TEST_F(CrossValidation, OneProgressCoversTheSearchAndCanStopIt) {
    const Scene scene = waves(3, 0.5);
    std::vector<double> shares;
    idw_best_power(context, scene.samples(), {}, [&](double share) { shares.push_back(share); });
    ASSERT_GT(shares.size(), 6U);
    EXPECT_TRUE(std::ranges::is_sorted(shares));
    EXPECT_LT(shares.front(), 0.1);
    EXPECT_EQ(shares.back(), 1);
    EXPECT_THROW(idw_best_power(context, scene.samples(), {}, [](double) { throw std::range_error("stop"); }),
                 std::range_error);
}

}  // namespace
}  // namespace clarion::test
