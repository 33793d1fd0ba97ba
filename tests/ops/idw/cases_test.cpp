// Answers that were worked out elsewhere: they check the reference as well as the kernels.

#include "ops/idw/scene.hpp"
#include "support/support.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace clarion::test {
namespace {

/// The columns from `first` on, at most `count` of them, of a plain CSV file with a header.
std::vector<double> read_columns(const std::filesystem::path& path, std::size_t first, std::size_t count) {
    std::istringstream lines(read_text(path));
    std::vector<double> numbers;
    std::string line;
    std::getline(lines, line);
    while (std::getline(lines, line)) {
        std::istringstream cells(line + ',');
        std::string cell;
        for (std::size_t column = 0; column < first + count && std::getline(cells, cell, ','); ++column) {
            if (column >= first) numbers.push_back(cell.empty() ? std::nan("") : std::stod(cell));
        }
    }
    return numbers;
}

struct Case {
    std::string name;
    IdwOptions options;
    std::size_t dimensions = 2;
    std::size_t columns = 1;
};

Scene read_scene(const Case& known, const std::filesystem::path& points,
                 const std::filesystem::path& targets) {
    return {known.dimensions, known.columns, read_columns(points, 0, known.dimensions),
            read_columns(points, known.dimensions, known.columns),
            read_columns(targets, 0, known.dimensions)};
}

class IdwCases : public IdwVariants {
protected:
    [[nodiscard]] static IdwOptions in_this_variant(IdwOptions chosen) {
        chosen.precision = options().precision;
        chosen.kernel_shape = options().kernel_shape;
        return chosen;
    }

    void expect_answers(const Case& known, const Scene& scene, const std::vector<double>& expected) const {
        SCOPED_TRACE(known.name);
        ASSERT_FALSE(expected.empty());
        const Samples samples = scene.samples();
        const IdwOptions chosen = in_this_variant(known.options);
        EXPECT_TRUE(within_bound(samples, idw(context, samples, Targets{scene.targets}, chosen), expected,
                                 precision()));
        EXPECT_TRUE(within_bound(samples, reference::idw(samples, {scene.targets}, chosen), expected,
                                 Precision::float64));
    }

    void expect_answers(const Case& known, const std::filesystem::path& points,
                        const std::filesystem::path& answers) const {
        expect_answers(known, read_scene(known, points, answers),
                       read_columns(answers, known.dimensions, known.columns));
    }
};

INSTANTIATE_TEST_SUITE_P(, IdwCases, IdwVariants::all(), IdwVariants::name);

TEST_P(IdwCases, InputsThatOtherInterpolatorsFail) {
    const std::vector<Case> cases{{"exact_hit"},
                                  {"duplicates"},
                                  {"null_value"},
                                  {"k_nearest_not_first", {.neighbors = 3, .radius = 25}},
                                  {"north_up"},
                                  {"lonlat_antimeridian", {.lonlat = true}},
                                  {"utm_float32"},
                                  {"points_outside_grid"},
                                  {"two_sites"},
                                  {"power12_far", {.power = 12}},
                                  {"power100_far", {.power = 100}},
                                  {"smoothing", {.power = 3, .smoothing = 2}},
                                  {"xyz_three_values", {.power = 2.5}, 3, 3}};
    for (const Case& known : cases) {
        expect_answers(known, case_file("idw/" + known.name + ".points.csv"),
                       case_file("idw/" + known.name + ".expected.csv"));
    }
}

// Reading these two files is the command's part.
TEST_P(IdwCases, TheNumbersOfTheUntidyTables) {
    for (const std::string name : {"csv_headerless", "csv_semicolon_comma"}) {
        const auto answers = case_file("idw/" + name + ".expected.csv");
        const Scene scene{.coordinates = {0.5, 1.25, 7.75, 0.5, 3.5, 9.5},
                          .values = {10.5, 20.25, 30.75},
                          .targets = read_columns(answers, 0, 2)};
        expect_answers({name}, scene, read_columns(answers, 2, 1));
    }
}

TEST_P(IdwCases, MeuseAsGstatHasIt) {
    const auto points = data_file("meuse/meuse.csv");
    if (!std::filesystem::exists(points)) GTEST_SKIP() << points << " does not exist";
    const std::vector<Case> cases{{"zinc_p2"},
                                  {.name = "4metals_p2", .columns = 4},
                                  {"zinc_p2_maxdist300_nmin3", {.radius = 300, .min_points = 3}}};
    for (const Case& known : cases) {
        expect_answers(known, points, data_file("meuse/meuse_" + known.name + ".expected.csv"));
    }
}

TEST_P(IdwCases, MeuseFromTwelveNeighboursAsGstatHasIt) {
    const auto points = data_file("meuse/meuse.csv");
    if (!std::filesystem::exists(points)) GTEST_SKIP() << points << " does not exist";
    const Case known{"zinc_p3.5_nmax12", {.power = 3.5, .neighbors = 12}};
    const auto answers = data_file("meuse/meuse_zinc_p3.5_nmax12.expected.csv");
    const Scene scene = read_scene(known, points, answers);
    std::vector<double> expected = read_columns(answers, 2, 1);

    // One cell has a tie for the twelfth, where gstat takes the later row: the earlier one of reversed
    // samples.
    const std::vector<double> tied{179'820, 331'020};
    double& at_tie =
        expected.at((std::ranges::search(scene.targets, tied).begin() - scene.targets.begin()) / 2);
    Scene reversed{.coordinates = {scene.coordinates.rbegin(), scene.coordinates.rend()},
                   .values = {scene.values.rbegin(), scene.values.rend()},
                   .targets = {tied[1], tied[0]}};
    expect_answers(known, reversed, {at_tie});
    at_tie = reference::idw(scene.samples(), {tied}, known.options).front();
    expect_answers(known, scene, expected);
}

TEST_P(IdwCases, MeuseLeavingOneOutAsGstatHasIt) {
    const auto points = data_file("meuse/meuse.csv");
    if (!std::filesystem::exists(points)) GTEST_SKIP() << points << " does not exist";
    const Scene scene = read_scene({}, points, points);
    const auto powers_and_errors = read_columns(data_file("meuse/meuse_loo_rmse.csv"), 2, 2);
    ASSERT_EQ(powers_and_errors.size(), 8);
    for (std::size_t index = 0; index < powers_and_errors.size(); index += 2) {
        const auto estimates = idw_leave_one_out(context, scene.samples(), options(powers_and_errors[index]));
        double squares = 0;
        for (std::size_t row = 0; row < estimates.size(); ++row) {
            squares += std::pow(estimates[row] - scene.values[row], 2);
        }
        EXPECT_NEAR(std::sqrt(squares / static_cast<double>(estimates.size())), powers_and_errors[index + 1],
                    idw_tolerance(scene.samples(), 0, precision()).absolute);
    }
}

TEST(CellCentres, RunEastwardsFromTheTopRow) {
    EXPECT_THAT(cell_centres({10, 20, 16, 28, 3, 2}),
                testing::ElementsAre(11, 26, 13, 26, 15, 26, 11, 22, 13, 22, 15, 22));
}

TEST(IdwTolerance, IsAShareOfTheColumnsRange) {
    const std::vector<double> coordinates{0, 0, 1, 0, 0, 1};
    const std::vector<double> values{5, 100, 6, std::nan(""), 7, 300};
    const Samples samples{coordinates, values, 2, 2};
    EXPECT_NEAR(idw_tolerance(samples, 0, Precision::float32).absolute, 2e-5, 1e-14);
    EXPECT_NEAR(idw_tolerance(samples, 1, Precision::float64).absolute, 2e-10, 1e-13);
    EXPECT_FALSE(idw_tolerance(samples, 1, Precision::float64).nan_matches_nan);
    EXPECT_THAT(message_of<ArgumentError>([&] { return idw_tolerance(samples, 2, Precision::float32); }),
                mentions("no column 2", "0 to 1"));
}

}  // namespace
}  // namespace clarion::test
