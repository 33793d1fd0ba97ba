#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <span>

#include "cli/command_test.hpp"

namespace clarion::test {
namespace {

namespace fs = std::filesystem;

double range_of(const std::vector<Words>& rows, const std::string& name) {
    const std::size_t column = std::ranges::find(rows.front(), name) - rows.front().begin();
    std::vector<double> values;
    for (const Words& row : std::span(rows).subspan(1)) {
        if (column < row.size()) values.push_back(std::stod(row[column]));
    }
    return std::ranges::max(values) - std::ranges::min(values);
}

/// NaN for a cell without a value.
double number_at(const Words& row, std::size_t column) {
    return column >= row.size() || row[column].empty() ? NAN : std::stod(row[column]);
}

/// Runs both precisions. `ranges_from` is a clean file with the samples' range, or a narrower one.
void expect_answers(const Words& arguments, const fs::path& answers, const fs::path& ranges_from,
                    std::size_t dimensions = 2) {
    const auto expected = rows_of(read_text(answers), ',');
    const auto samples = rows_of(read_text(ranges_from), ',');
    for (const auto& [precision, share] : {std::pair("single", 1e-5), std::pair("double", 1e-12)}) {
        SCOPED_TRACE(precision);
        const Outcome outcome = run_clarion(Words{"idw", "-o", "-", "--precision", precision} + arguments);
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        const auto actual = rows_of(outcome.out, ',');
        ASSERT_EQ(actual.size(), expected.size());
        ASSERT_EQ(actual.front(), expected.front());
        for (std::size_t column = 0; column < expected.front().size(); ++column) {
            const bool is_value = column >= dimensions;
            const double bound = is_value ? share * range_of(samples, expected.front()[column]) : 0;
            for (std::size_t row = 1; row < expected.size(); ++row) {
                const double answer = number_at(expected[row], column);
                const double last_digit = is_value ? 0x1p-52 * std::abs(answer) : 0;
                const double allowed = std::isnan(answer) ? 0 : bound + last_digit;
                ASSERT_THAT(number_at(actual[row], column), testing::NanSensitiveDoubleNear(answer, allowed))
                    << "row " << row;
            }
        }
    }
}

class IdwCommand : public testing::Test {
protected:
    TempDir folder;
    std::string points = folder.write("points.csv", "x,y,v\n0,0,10\n4,0,20\n0,2,30\n");
    std::string targets = folder.write("targets.csv", "x,y\n4,0\n0,2\n");
    Words job{"idw", points, "--at", targets};
};

TEST_F(IdwCommand, GivesTheAnswerOfEachCase) {
    const auto cases = rows_of(read_text(case_file("idw/index.tsv")), '\t');
    ASSERT_GT(cases.size(), 1U);
    for (const Words& row : std::span(cases).subspan(1)) {
        SCOPED_TRACE(row[0]);
        const std::string stem = case_file("idw") / row[0];
        const fs::path samples = case_file("idw") / row[1];
        const Words options = split_at(row[2], ' ');
        const auto has = [&](const char* option) { return std::ranges::count(options, option) != 0; };
        const Words arguments = Words{samples, "--at", stem + ".targets.csv"} + options;
        const fs::path answers = stem + ".expected.csv";
        expect_answers(arguments, answers, row[1].ends_with(".raw.csv") ? answers : samples,
                       has("--coords") ? 3 : 2);
    }
}

TEST_F(IdwCommand, AgreesWithGstatOnTheMeuseSamples) {
    const fs::path meuse = data_file("meuse/meuse.csv");
    if (!fs::exists(meuse)) GTEST_SKIP() << meuse << " is absent";
    const Words arguments{meuse, "--at", data_file("meuse/meuse_grid.csv")};
    expect_answers(arguments, data_file("meuse/meuse_4metals_p2.expected.csv"), meuse);
    expect_answers(arguments + Words{"--values", "zinc"}, data_file("meuse/meuse_zinc_p2.expected.csv"),
                   meuse);
    expect_answers(arguments + Words{"--values", "zinc", "--radius", "300", "--min-points", "3"},
                   data_file("meuse/meuse_zinc_p2_maxdist300_nmin3.expected.csv"), meuse);

    // One cell has a tie for its twelfth neighbour, which gstat settles otherwise.
    std::string untied = read_text(data_file("meuse/meuse_zinc_p3.5_nmax12.expected.csv"));
    const std::size_t tie = untied.find("179820,331020");
    const fs::path answers = folder.write("untied.csv", untied.erase(tie, untied.find('\n', tie) + 1 - tie));
    expect_answers({meuse, "--at", answers, "--values", "zinc", "--power", "3.5", "--neighbors", "12"},
                   answers, meuse);
}

TEST_F(IdwCommand, AGridIsNorthUpAtCellCentres) {
    const std::string stem = case_file("idw/north_up");
    expect_answers({stem + ".points.csv", "--cell", "1", "--extent", "0,0,4,3"}, stem + ".expected.csv",
                   stem + ".points.csv");
}

TEST_F(IdwCommand, CellsThatDivideTheExtentInDecimalsDivideIt) {
    const Outcome outcome =
        run_clarion({"idw", points, "-o", "-", "--cell", "0.1", "--extent", "0.1,-0.4,0.4,-0.1"});
    EXPECT_EQ(rows_of(outcome.out, ',').size(), 1U + 3 * 3) << outcome.err;
}

TEST_F(IdwCommand, CellsOfAnySizeReachAPoleAndStayOnTheGlobe) {
    for (const auto& [north, cell] :
         {std::pair(-59.0, 5.0), {-59, 3}, {-59, 0.7}, {90, 0.7}, {90, 170}, {89, 7}}) {
        const Outcome outcome =
            run_clarion({"idw", points, "--lonlat", "-o", "-", "--cell", fmt::format("{}", cell), "--extent",
                         fmt::format("0,-90,0.5,{}", north)});
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        const auto rows = rows_of(outcome.out, ',');
        const double top = number_at(rows[1], 1);
        const double bottom = number_at(rows.back(), 1);
        EXPECT_NEAR(top - bottom, cell * static_cast<double>(rows.size() - 2), 1e-9);
        EXPECT_THAT(top, testing::AllOf(testing::Ge(north - cell / 2), testing::Le(90)));
        EXPECT_THAT(bottom, testing::AllOf(testing::Ge(-90), testing::Le(-90 + cell / 2 + 1e-9)));
    }
    EXPECT_EQ(run_clarion({"idw", points, "--lonlat", "-o", "-", "--extent", "-180,-90,180,-59.99"}).status,
              0);
}

TEST_F(IdwCommand, WritesAFileWithTheTargetsNames) {
    const Outcome outcome =
        run_clarion({"idw", folder.write("p.csv", "x;y;=v;w\n1,5;2;7;\n"), "--values", "=v,w", "--at-decimal",
                     "point", "--at", folder.write("t.csv", "Y;X\n1;1,234\n"), "-o", folder / "out.csv"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(read_text(folder / "out.csv"), "X,Y,'=v,w\n1234,1,7,\n");
}

TEST_F(IdwCommand, ValidatesEveryColumnAndSaysWhenItSamples) {
    const Outcome small = run_clarion(job + Words{"-o", "-", "--validate"});
    EXPECT_EQ(small.out, "x,y,v\n4,0,20\n0,2,30\n");
    EXPECT_THAT(small.err, mentions("validated \"v\""));
    EXPECT_THAT(small.err, testing::Not(mentions("evenly")));

    std::string many = "x,y,a,b\n";
    for (int i = 0; i < 1000; ++i) many += fmt::format("{},{},{},{}\n", i % 37, i / 37, i % 11, i % 7);
    const Outcome large = run_clarion(
        {"idw", folder.write("many.csv", many), "--size", "100x60", "-o", folder / "out.csv", "--validate"});
    EXPECT_EQ(large.status, 0);
    EXPECT_THAT(large.err, mentions("evenly spread targets of 6000", "validated \"a\"", "validated \"b\""));
}

TEST_F(IdwCommand, RefusesBadOptions) {
    const std::initializer_list<Words> bad{{"--power", "-1"},
                                           {"--power", "nan"},
                                           {"--power", "2,5"},
                                           {"--power", "best"},
                                           {"--neighbors", "0"},
                                           {"--neighbors", "2.5"},
                                           {"--radius", "-1"},
                                           {"--method", "tree"},
                                           {"--min-points", "3", "--neighbors", "2"},
                                           {"--lonlat", "--coords", "x,y,v"},
                                           {"--layer", "a"},
                                           {"--nodata", "M"},
                                           {"--where", "year"},
                                           {"--scale", "1"},
                                           {"--scale", "1,0"},
                                           {"--scale", "1,1,5"},
                                           {"--planar", "--lonlat"},
                                           {"--like", "dem.tif"},
                                           {"--keep", "\"a"},
                                           {"--power", "1e9"},
                                           {"--smoothing", "-1"},
                                           {"--coords", "x"},
                                           {"--values", "v,"},
                                           {"--precision", "half"},
                                           {"--size", "2x2"},
                                           {"--extent", "0,0,1,1"},
                                           {"--device", "no such name"}};
    for (const Words& option : bad) expect_refusal(job + option, "out.csv", 2, mentions(option.front()));
    expect_refusal(job, "out.tif", 2, mentions("--at", ".csv"));
    expect_refusal(job, "out.png", 2, mentions("--at", ".csv"));

    const Outcome overwrite = run_clarion(job + Words{"-o", points});
    EXPECT_EQ(overwrite.status, 2);
    EXPECT_THAT(overwrite.err, mentions("is an input"));
}

TEST_F(IdwCommand, RefusesImpossibleGrids) {
    const auto refuse = [this](const Words& options, const std::string& reason) {
        expect_refusal(Words{"idw", points} + options, "out.csv", 2, mentions(reason));
    };
    refuse({"--size", "0x5"}, "--size");
    refuse({"--size", "500"}, "800x600");
    refuse({"--cell", "0"}, "above 0");
    refuse({"--size", "100000x100000"}, "limit");
    refuse({"--lonlat", "--cell", "1000"}, "in degrees");
    refuse({"--cell", "1e-300"}, "limit");
    refuse({"--cell", "1", "--extent", "5,0,1,1"}, "minimum below");
    refuse({"--cell", "1", "--coords", "x,y,v"}, "two dimensions");
    expect_refusal({"idw", points, "--cell", "1"}, "out.jpg", 2, mentions(".tif"));
    expect_refusal({"idw", folder.write("line.csv", "0,1,5\n2,1,6\n"), "--size", "2x2"}, "out.csv", 2,
                   mentions("--extent"));
}

TEST_F(IdwCommand, RefusesAGridThatTheDiskCannotHoldBeforeItNeedsADriver) {
    std::string wide = "0,0";
    for (int i = 0; i < 8000; ++i) wide += ",1";
    const TempDir no_drivers;
    const Outcome outcome = run_clarion({"idw", folder.write("wide.csv", wide), "--coords", "1,2", "--size",
                                         "65000x65000", "--extent", "0,0,1,1", "-o", folder / "out.csv"},
                                        only_drivers_in(no_drivers.path()));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, mentions("GB free"));
}

TEST_F(IdwCommand, CountsTheTargetsWithoutAValue) {
    const Outcome outcome = run_clarion({"idw", points, "--at", folder.write("far.csv", "x,y\n4,1\n9,9\n"),
                                         "--radius", "1", "--validate", "-o", "-"});
    EXPECT_EQ(outcome.out, "x,y,v\n4,1,20\n9,9,\n");
    EXPECT_THAT(outcome.err, mentions("validated", "1 of 2 targets got no value", "within 1"));
}

TEST_F(IdwCommand, DegreesAreChecked) {
    const std::string named = folder.write("named.csv", "lat,lon,v\n50,4,1\n120,50,2\n");
    const Outcome planar = run_clarion({"idw", named, "--planar", "--size", "1x1", "-o", "-"});
    EXPECT_EQ(planar.out, "lon,lat,v\n27,85,1.5\n");
    expect_refusal({"idw", named}, "out.csv", 1, mentions("named.csv: line 3", "swapped"));
    expect_refusal({"idw", named, "--lonlat"}, "out.csv", 1, mentions("named.csv: line 3", "swapped"));
    expect_refusal({"idw", named, "--lonlat", "--coords", "lat,lon"}, "out.csv", 2,
                   mentions("longitude first"));
    expect_refusal({"idw", points, "--lonlat", "--at", folder.write("utm.csv", "x,y\n1,2\n181072,333611\n")},
                   "out.csv", 1, mentions("utm.csv: line 3", "projected"));
}

TEST_F(IdwCommand, TheGridThatItChoosesCanBePastedBack) {
    const Words plain{"idw", folder.write("west.csv", "x,y,v\n-0.3,0.1,1\n-0.1,0.1,2\n"), "-o", "-"};
    const Outcome chosen = run_clarion(plain);
    ASSERT_THAT(chosen.err, mentions("chose a grid", "--cell"));
    const Words options = split_at(split_at(chosen.err.substr(chosen.err.find("--cell")), '\n').front(), ' ');
    EXPECT_GT(chosen.out.size(), 100'000U);
    EXPECT_TRUE(run_clarion(plain + options).out == chosen.out);
}

#ifdef CLARION_WITH_PANGO
TEST_F(IdwCommand, DrawsAMapOfTheValues) {
    const auto map_at = [this](const char* cell) {
        const Outcome outcome = run_clarion({"idw", points, "--cell", cell, "-o", folder / "map.png"});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return read_text(folder / "map.png");
    };
    const std::string map = map_at("0.5");
    EXPECT_TRUE(map.starts_with("\x89PNG"));
    EXPECT_TRUE(map != map_at("1"));

    std::string wide = "0,0";
    for (int i = 0; i < 65; ++i) wide += ",1";
    expect_refusal({"idw", folder.write("wide.csv", wide), "--coords", "1,2"}, "out.png", 1,
                   mentions("64 columns", "--values"));
}
#endif

TEST_F(IdwCommand, BadInputLeavesTheOutputAlone) {
    const std::string bad = folder.write("bad.csv", "x,y,v\n0,0,1\n1,l,2\n");
    expect_refusal({"idw", bad, "--at", targets}, "out.csv", 1, mentions("bad.csv: line 3", "\"l\""));
    expect_refusal({"idw", points, "--at", bad}, "out.csv", 1, mentions("bad.csv: line 3"));
    expect_refusal({"idw", folder / "absent.csv", "--at", targets}, "out.csv", 1, mentions("No such file"));
}

TEST_F(IdwCommand, ProfilesToStandardErrorAndTracesToAFile) {
    const Outcome outcome =
        run_clarion(job + Words{"-o", "-", "--profile", "--trace", folder / "trace.json"});
    EXPECT_EQ(outcome.out, "x,y,v\n4,0,20\n0,2,30\n");
    EXPECT_THAT(outcome.err, mentions("calls"));
    EXPECT_THAT(read_text(folder / "trace.json"), mentions("traceEvents", "\"dur\""));
    // Refused before the samples, which do not exist either, are read.
    expect_refusal({"idw", "absent.csv", "--at", targets, "--trace", folder / "absent/trace.json"}, "out.csv",
                   1, mentions("cannot write", "trace.json"));
}

TEST_F(IdwCommand, TheTraceMayNotReplaceAnInputOrTheOutput) {
    fs::create_symlink(targets, folder / "link");
    for (const fs::path& trace : {fs::path(points), folder / "link", folder / "./out.csv"}) {
        const Outcome outcome = run_clarion(job + Words{"-o", folder / "out.csv", "--trace", trace});
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.err, mentions("--trace", "would be lost"));
    }
    EXPECT_FALSE(fs::exists(folder / "out.csv"));
    EXPECT_EQ(run_clarion(job + Words{"-o", "-"}).out, "x,y,v\n4,0,20\n0,2,30\n");
}

TEST_F(IdwCommand, PairsTargetsWithSamplesByAxis) {
    const Outcome outcome =
        run_clarion({"idw", folder.write("p.csv", "lat,lon,v\n50,4,1\n4,50,2\n"), "--coords", "lat,lon",
                     "--at", folder.write("t.csv", "latitude,longitude\n50,4\n"), "-o", "-"});
    EXPECT_EQ(outcome.out, "latitude,longitude,v\n50,4,1\n");
}

TEST_F(IdwCommand, TheDeviceOptionWinsOverTheVariable) {
    const Words environment{"CLARION_DEVICE=no such name"};
    EXPECT_THAT(run_clarion(job + Words{"-o", "-"}, environment).err, mentions("no such name"));
    EXPECT_EQ(run_clarion(job + Words{"-o", "-", "--device", "0"}, environment).status, 0);
}

#ifdef CLARION_WITH_GDAL
TEST_F(IdwCommand, SaysThatCsvDoesNotStoreTheCrs) {
    EXPECT_THAT(run_clarion(job + Words{"-o", "-", "--crs", "EPSG:28992"}).err,
                mentions("--crs is not stored"));
}
#endif

TEST_F(IdwCommand, AFullDiskIsAnError) {
    for (const char* script : {R"("$0" "$@" -o - > /dev/full)", R"("$0" "$@" -o /dev/full)"}) {
        const Outcome outcome = run_script(script, job);
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, mentions("cannot write", "No space left"));
    }
}

TEST_F(IdwCommand, ASignalLeavesNoFileBehind) {
    // Opening the pipe returns once the command, with its outputs staged, waits for its samples.
    const std::string script = R"(
        cd "$1" && mkfifo samples
        env --default-signal "$0" idw samples --cell 1 -o out.csv --trace trace.json &
        exec 3> samples
        ls -A | wc -l
        kill -$2 $! && wait $!)";
    for (const int signal : {SIGINT, SIGTERM}) {
        const TempDir place;
        const Outcome outcome = run_script(script, {place.path(), std::to_string(signal)});
        EXPECT_EQ(outcome.out, "3\n");
        EXPECT_EQ(outcome.status, 128 + signal);
        EXPECT_THAT(files_in(place), testing::ElementsAre("samples"));
    }
}

TEST_F(IdwCommand, WithoutItsModulesItNamesThePackagesAndStillWritesCsv) {
    const fs::path built = built_program("clarion");
    const fs::path library = fs::path(CLARION_LIBRARY_FROM_BIN);
    const fs::path moved = folder / "bin/clarion";
    fs::create_directories((moved.parent_path() / library).parent_path().lexically_normal());
    fs::create_directories(moved.parent_path());
    fs::copy_file(built, moved);
    fs::copy_file(built.parent_path() / library, moved.parent_path() / library);

    EXPECT_THAT(run_process({moved, "blur", "in.png", "-o", folder / "out.png", "--radius", "1"}).err,
                mentions("libvips-dev"));
    EXPECT_THAT(run_process({moved, "idw", points, "-o", folder / "out.tif", "--cell", "1"}).err,
                mentions("libgdal-dev"));
    EXPECT_THAT(run_process({moved, "idw", folder.write("in.geojson", "{}"), "-o", "-"}).err,
                mentions("libgdal-dev"));
    EXPECT_EQ(run_process(Words{moved} + job + Words{"-o", "-"}).out, "x,y,v\n4,0,20\n0,2,30\n");
}

}  // namespace
}  // namespace clarion::test
