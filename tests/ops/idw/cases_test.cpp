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
    double power = 2;
    double smoothing = 0;
    std::size_t dimensions = 2;
    std::size_t columns = 1;
};

class IdwCases : public IdwVariants {
protected:
    void expect_answers(const Case& known, const std::filesystem::path& points,
                        const std::filesystem::path& answers) const {
        SCOPED_TRACE(known.name);
        const auto coordinates = read_columns(points, 0, known.dimensions);
        const auto values = read_columns(points, known.dimensions, known.columns);
        const auto targets = read_columns(answers, 0, known.dimensions);
        const auto expected = read_columns(answers, known.dimensions, known.columns);
        ASSERT_FALSE(expected.empty());

        const Samples samples{coordinates, values, known.dimensions, known.columns};
        const IdwOptions chosen = options(known.power, known.smoothing);
        EXPECT_TRUE(
            within_bound(samples, idw(context, samples, Targets{targets}, chosen), expected, precision()));
        EXPECT_TRUE(
            within_bound(samples, reference::idw(samples, {targets}, chosen), expected, Precision::float64));
    }
};

INSTANTIATE_TEST_SUITE_P(, IdwCases, IdwVariants::all(), IdwVariants::name);

TEST_P(IdwCases, InputsThatOtherInterpolatorsFail) {
    const std::vector<Case> cases{{"exact_hit"},
                                  {"duplicates"},
                                  {"null_value"},
                                  {"north_up"},
                                  {"utm_float32"},
                                  {"points_outside_grid"},
                                  {"two_sites"},
                                  {"power12_far", 12},
                                  {"power100_far", 100},
                                  {"smoothing", 3, 2},
                                  {"xyz_three_values", 2.5, 0, 3, 3}};
    for (const Case& known : cases) {
        expect_answers(known, case_file("idw/" + known.name + ".points.csv"),
                       case_file("idw/" + known.name + ".expected.csv"));
    }
}

TEST_P(IdwCases, MeuseAsGstatHasIt) {
    const auto points = data_file("meuse/meuse.csv");
    if (!std::filesystem::exists(points)) GTEST_SKIP() << points << " does not exist";
    expect_answers({.name = "zinc"}, points, data_file("meuse/meuse_zinc_p2.expected.csv"));
    expect_answers({.name = "four metals", .columns = 4}, points,
                   data_file("meuse/meuse_4metals_p2.expected.csv"));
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
