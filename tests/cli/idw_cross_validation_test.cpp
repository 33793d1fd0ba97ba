#include <nlohmann/json.hpp>

#include <cmath>
#include <span>

#include "cli/command_test.hpp"

namespace clarion::test {
namespace {

class IdwCrossValidate : public testing::Test {
protected:
    static nlohmann::json errors_of(const Words& arguments) {
        const Outcome outcome = run_clarion(Words{"idw", "--cross-validate", "--json"} + arguments);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return nlohmann::json::parse(outcome.out);
    }

    TempDir folder;
    // From the others at power 1, v is predicted as 25, 20 and 16.
    std::string line = folder.write("line.csv", "x,y,v,lone\n0,0,10,\n1,0,20,5\n3,0,40,\n");
};

TEST_F(IdwCrossValidate, GivesEachColumnsErrorsAsJson) {
    const nlohmann::json errors = errors_of({line, "--power", "1", "--validate"});
    EXPECT_NEAR(errors["rmse"]["v"], std::sqrt((15.0 * 15 + 24 * 24) / 3), 1e-3);
    EXPECT_NEAR(errors["mae"]["v"], 13, 1e-3);
    EXPECT_NEAR(errors["bias"]["v"], -3, 1e-3);
    EXPECT_EQ(errors["count"]["v"], 3);
    EXPECT_TRUE(errors["rmse"]["lone"].is_null());
    EXPECT_EQ(errors["skipped"]["lone"], 1);
    EXPECT_EQ(errors["power"], 1);
}

TEST_F(IdwCrossValidate, PrintsATableAndStillWritesTheOutput) {
    const Outcome outcome = run_clarion(
        {"idw", line, "--cross-validate", "--power", "1", "--at", line, "-o", folder / "out.csv"});
    EXPECT_THAT(outcome.out, testing::ContainsRegex("RMSE +MAE +bias.*\nv +16.3401 +13 +-3 +3 +0\nlone +- "));
    EXPECT_EQ(read_text(folder / "out.csv"), "x,y,v,lone\n0,0,10,5\n1,0,20,5\n3,0,40,5\n");
}

TEST_F(IdwCrossValidate, AgreesWithGstatAndChoosesABetterPower) {
    const std::filesystem::path meuse = data_file("meuse/meuse.csv");
    if (!std::filesystem::exists(meuse)) GTEST_SKIP() << meuse << " is absent";
    const auto answers = rows_of(read_text(data_file("meuse/meuse_loo_rmse.csv")), ',');
    const nlohmann::json best = errors_of({meuse, "--values", "zinc", "--power", "auto"});
    for (const Words& row : std::span(answers).subspan(1)) {
        for (const auto& [precision, bound] : {std::pair("single", 1e-2), std::pair("double", 1e-9)}) {
            const auto errors =
                errors_of({meuse, "--values", row[1], "--power", row[2], "--precision", precision});
            EXPECT_NEAR(errors["rmse"][row[1]], std::stod(row[3]), bound);
        }
        EXPECT_LT(best["rmse"]["zinc"], std::stod(row[3]));
    }
}

TEST_F(IdwCrossValidate, TheChosenPowerIsSaidAndUsed) {
    const Words job{"idw", line, "--size", "3x1", "--extent", "0,0,3,1", "-o", "-", "--power"};
    const Outcome chosen = run_clarion(job + Words{"auto"});
    ASSERT_THAT(chosen.err, testing::StartsWith("clarion: chose --power "));
    EXPECT_EQ(chosen.out, run_clarion(job + Words{split_at(chosen.err, ' ')[3]}).out);
    EXPECT_NE(chosen.out, run_clarion(job + Words{"2"}).out);
}

TEST_F(IdwCrossValidate, RefusesWhatItCannotDo) {
    for (const Words& options : {Words{},
                                 {"--json", "-o", "-"},
                                 {"--cross-validate", "-o", "-"},
                                 {"--cross-validate", "--cell", "1"},
                                 {"--power", "auto"}}) {
        const Outcome outcome = run_clarion(Words{"idw", line} + options);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.err, mentions("--cross-validate"));
    }
    expect_refusal({"idw", folder.write("two.csv", "0,0,1\n1,1,2\n"), "--power", "auto"}, "out.csv", 1,
                   mentions("3 samples"));
}

}  // namespace
}  // namespace clarion::test
