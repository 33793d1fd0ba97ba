#include "io/read_points.hpp"

#include <cmath>

#include "io/table/csv/csv.hpp"
#include "io/table/csv/csv_writer.hpp"
#include "support/support.hpp"

namespace clarion::io {
namespace {

using test::mentions;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsNan;

class PointFiles : public testing::Test {
protected:
    Points samples(std::string_view text, const SampleChoice& choice = {},
                   const DecimalChoice& decimal = {}) {
        notes.clear();
        return read_samples({folder.write("in.csv", text), decimal}, choice, keep_note);
    }

    std::string refusal(std::string_view text, const SampleChoice& choice = {}) {
        return test::message_of([&] { return samples(text, choice); });
    }

    test::TempDir folder;
    std::string notes;
    Notify keep_note = [this](const std::string& note) { notes += note + '\n'; };
};

TEST_F(PointFiles, EveryWayOfSavingGivesTheCleanFilesNumbers) {
    for (const char* text : {
             "x,y,v\n1.5,2,30\n4,5,-6.25\n",
             "\ufeffx;y;v\r\n1,5;2;30\r\n4;5;-6,25\r\n",
             "X\tY\tV\r1.5\t2\t30\r4\t5\t-6.25",
             "x|y|v\n1.5|2|30\n4|5|-6.25\n",
             "  1.5   2 \t30\n  4     5  -6.25 \n",
             "1,5;2;30\n4;5;-6,25\n",
             "# x y v\n1.5 2 30\n# second day\n4 5 -6.25\n",
             "\"x\", \"y\", \"v\"\n\"1,5\", \"2\", \"30\"\n\"4\", \"5\", \"-6,25\"\n",
             "\nx,y,v,\n\n1.5,2,30,\n   \n4,5,-6.25,\n,,,\n",
             "x,y,v\n1.5,2,30,\n4,5,-6.25,\n",
             "sep=;\nx;y;v\n1.5;2;30\n4;5;-6.25\n",
             "Survey,2020,\nSamples,2,\n,,\nx,y,v\nm,m,mg/kg\n1.5,2,30\n4,5,-6.25\n",
             "My survey\n1.5,2,30\n4,5,-6.25\n",
             "Survey of the plain\na,b,c\n1.5,2,30\n4,5,-6.25\n",
             "v,Northing (m),site,Easting (m)\n30,2,\"a, \"\"b\"\"\nc\",1.5\n-6.25,5,5\" pipe,4\n",
             "\"\",\"x\",\"y\",\"v\"\n\"1\",1.5,2,30\n\"2\",4,5,-6.25\n",
             "#1,1.5,2,30\n#2,4,5,-6.25\n",
             "\"x\" \"y\" \"v\"\n\"1\" 1.5 2 30\n\"2\" 4 5 -6.25\n",
             "\"a\" \"b\" \"v\"\n\"7\" 1.5 2 30\n\"9\" 4 5 -6.25\n",
             "\"x\"\t\"y\"\t\"v\"\n\"p\"\t1.5\t2\t30\n\"q\"\t4\t5\t-6.25\n",
             "site,x,y,v\n,-,-,-\nA,1.5,2,30\nB,4,5,-6.25\n",
             "site,a,b,v\nPoint (1),1.5,2,30\nPoint (2),4,5,-6.25\n",
             "x,y,2020\n1.5,2,30\n4,5,-6.25\n",
         }) {
        SCOPED_TRACE(text);
        Points read;
        ASSERT_NO_THROW(read = samples(text));
        EXPECT_THAT(read.coordinates.numbers, ElementsAre(1.5, 2, 4, 5));
        EXPECT_THAT(read.values.numbers, ElementsAre(30, -6.25));
    }
}

TEST_F(PointFiles, SaysWhatItPassedOver) {
    samples("x,y,v\n1,2,3\n");
    EXPECT_THAT(notes, IsEmpty());
    samples("Title\nx,y,site,v,spare\nm,m,,ppm,\n1,2,A,3,\n");
    EXPECT_THAT(notes,
                mentions("in.csv: skipped lines 1, 3", "\"site\": it holds text", "\"spare\": it is empty"));
    samples("a,b,v\n1,2,3\n");
    EXPECT_THAT(notes, mentions("took \"a\", \"b\" for the coordinates"));
}

TEST_F(PointFiles, MissingValuesAreNaN) {
    EXPECT_THAT(samples("x,y,a,b\n1,2,,7\n3,4,5,NA\n").values.numbers, ElementsAre(IsNan(), 7, 5, IsNan()));
}

TEST_F(PointFiles, NamesTheLineTheValueAndTheFix) {
    EXPECT_THAT(refusal("x,y,a,b\n1,2,3,4\n\n1,2,3O,4\n1,2,3,4\n"),
                mentions("in.csv: line 4", "\"3O\"", "\"a\"", "correct"));
    EXPECT_THAT(refusal("x,y,n,v\n1,2,\"a\r\nb\",3\n1,2,c,inf\n"), mentions("line 4", "\"inf\""));
    EXPECT_THAT(refusal("x,y,v\n1,2,3\n4,,6\n"), mentions("line 3", "\"y\" is missing"));
    EXPECT_THAT(refusal("x,y,v\n1,2,3\n4,5\n"), mentions("line 3", "2 cells", "NA"));
    EXPECT_THAT(refusal("x,y,v\n1,2,3,5\n"), mentions("line 2", "4 cells", "quotes"));
    EXPECT_THAT(refusal("x,y,v,note\n1,2,3,\n1,2,1,234,\n"), mentions("line 3", "5 cells"));
    EXPECT_THAT(refusal("x,y,v\n1,2,3\nTotal,,3\n"), mentions("line 3"));
    EXPECT_THAT(refusal("x,y,v,n\n1,2,3,\"a\n4,5,6,b\n"), mentions("line 2", "quote"));
    EXPECT_THAT(refusal("x,y,v,n\n1,2,3,\"a\n4,5,6,\"b\"\n"), mentions("line 2", "quote"));
}

TEST_F(PointFiles, ASlipInTheFirstRowIsNotTakenForATitle) {
    EXPECT_THAT(refusal("1,2O,\n4,5,6\n7,8,9\n"), mentions("line 1", "\"2O\""));
    EXPECT_THAT(refusal("1,2\n4,5,6\n7,8,9\n"), mentions("line 2", "line 1"));
    EXPECT_THAT(refusal("x,y,v\n1m,2m,3m\n4,5,6\n"), mentions("line 2", "\"1m\""));
    EXPECT_THAT(refusal("x,y,v\n,,3\n4,5,6\n"), mentions("line 2", "missing"));
    EXPECT_THAT(refusal("1,2,3\nx,y,v\n4,5,6\n"), mentions("line 2", "\"x\""));
}

TEST_F(PointFiles, ARowOfTotalsIsNoSample) {
    const std::string rows = "site,x,y,v\nA,1,2,3\nB,4,5,6\n";
    EXPECT_THAT(refusal(rows + "Total,5,7,9\n"), mentions("line 4", "\"Total\"", "delete"));
    EXPECT_THAT(refusal(rows + "Mean:,2.5,3.5,4.5\n"), mentions("line 4"));
    EXPECT_THAT(samples(rows + "Total,8,8,8\n").values.numbers, ElementsAre(3, 6, 8));
    EXPECT_THAT(samples(rows + "C,5,7,9\n").values.numbers, ElementsAre(3, 6, 9));

    const std::string three = "site,x,y,year,v\nA,0,0,2020,1\nB,10,0,2020,2\nC,0,7,2020,4\n";
    for (const char* last :
         {"Mean,3.33,2.33,2020,2.33", "AVERAGE (n=3),3,2,,2.3", "Total,10,7,,7\nMax,10,7,,4",
          "Sum,1.0e1,7,6060,7\nSD,5.8,4,0,1.5", "Median,0,0,2020,2"}) {
        EXPECT_THAT(refusal(three + last), mentions("line 5", "sums up")) << last;
    }
    for (const char* last : {"Summit,10,7,2020,7", "Sumner,5,9,2020,47", "Mean,5,9,2020,47",
                             "Total,10,9,2020,47", "Mean,3.30,2.30,2020,2.30", "Max,5,5,2020,4"}) {
        EXPECT_EQ(samples(three + last).values.rows(), 4) << last;
    }
    EXPECT_THAT(refusal("site,x,y,v,n\nA,1,2,3,1\nB,4,5,6,2\nTotal,5,7,9,0\n", {.values = {"v"}}),
                mentions("sums up"));
}

TEST_F(PointFiles, ATableIsCsvWhateverItsName) {
    for (const char* name :
         {"a.gmt", "a.json", "a.geojson", "a.gpkg", "a.shp", "a.kml", "a.mif", "a.dxf", "a.dat"}) {
        for (const char* text :
             {"x,y,v\n1,2,3\n", "{site},x,y,v\n{a},1,2,3\n", "# @VGMT1.0 @GPOINT\n1 2 3\n"}) {
            EXPECT_THAT(read_samples({folder.write(name, text)}, {}, keep_note).values.numbers,
                        ElementsAre(3))
                << name << ": " << text;
        }
    }
    const auto wide = folder.write("wide.dat", std::string_view("\xff\xfex\0,\0y\0", 8));
    EXPECT_THAT(test::message_of([&] { return read_samples({wide}, {}, keep_note); }), mentions("UTF-16"));
}

TEST_F(PointFiles, NamesANumberTooLargeToInterpolate) {
    EXPECT_THAT(refusal("x,y,v\n1,1,1\n2,2,1e301\n"), mentions("line 3", "\"v\"", "1e+301"));
    EXPECT_THAT(refusal("x,y,v\n1,-2e300,1\n"), mentions("line 2", "\"y\""));
    EXPECT_THAT(samples("x,y,v,w\n1,1,1e300,1e301\n", {.values = {"v"}}).values.numbers, ElementsAre(1e300));
}

TEST_F(PointFiles, RefusesFilesWithoutSamples) {
    EXPECT_THAT(refusal(""), mentions("empty"));
    EXPECT_THAT(refusal("x,y,v\n"), mentions("no row of numbers"));
    EXPECT_THAT(refusal("x,y,site\n1,2,A\n"), mentions("no column of numbers"));
    EXPECT_THAT(refusal("x,y,v,v\n1,2,3,4\n", {.values = {"v"}}), mentions("3 and 4", "rename"));
    EXPECT_THAT(refusal("x,y,v\n1,2,3\n", {.values = {"w"}}),
                mentions("no column \"w\"", "\"x\", \"y\", \"v\""));
    EXPECT_THAT(refusal("x,y,v\n1,2,3\n", {.coordinates = {"x", "1"}}), mentions("twice"));
}

TEST_F(PointFiles, RefusesPastItsLimits) {
    EXPECT_THAT(refusal("x,y,v\n1,2,3\n" + std::string(max_csv_columns, ',')),
                mentions("line 3", "16384 columns"));
    const auto sparse = folder.write("huge.csv", "");
    std::filesystem::resize_file(sparse, max_csv_bytes + 1);
    EXPECT_THAT(test::message_of([&] { return read_samples({sparse}, {}, keep_note); }), mentions("2 GiB"));
}

TEST_F(PointFiles, TheRestOfTheFileOrTheUserSettlesAThousandsMark) {
    const auto first_value = [this](std::string_view text, std::optional<DecimalMark> mark = {}) {
        return samples(text, {}, {mark}).values.numbers.front();
    };
    EXPECT_EQ(first_value("x;y;v\n0,5;2;1,234\n"), 1.234);
    EXPECT_EQ(first_value("x;y;v\n1,000.5;2;1,234\n"), 1234);
    EXPECT_EQ(first_value("x;y;v\n1.000,5;2;1.234\n"), 1234);
    EXPECT_EQ(first_value("x;y;v\n1;2;1,234\n", DecimalMark::point), 1234);
    EXPECT_EQ(first_value("x;y;v\n1;2;1,234\n", DecimalMark::comma), 1.234);
    EXPECT_EQ(first_value("x;y;v\n0.5;2;1.234\n"), 1.234);
    EXPECT_EQ(first_value("x,y,v\n1,2,1.234\n"), 1.234);

    EXPECT_THAT(refusal("x;y;v\n1;2;1,234\n"), mentions("line 2", "\"1,234\"", "1234 or 1.234", "--decimal"));
    EXPECT_THAT(refusal("x,y,v\n0.5,2,\"1,234\"\n"), mentions("\"1,234\"", "--decimal"));
    EXPECT_THAT(refusal("x;y;v\n1;2;1.234\n"), mentions("\"1.234\"", "--decimal"));
    EXPECT_THAT(refusal("x;y;v\n0,5;2;1.234\n"), mentions("\"1.234\"", "--decimal"));
}

TEST_F(PointFiles, ChoosesColumnsByNameOrNumber) {
    const Points chosen = samples("id,E,N,Depth,a,A,b\n9,1,2,3,4,5,6\n", {{"e", "n", "4"}, {"B", "A"}});
    EXPECT_THAT(chosen.coordinates.names, ElementsAre("E", "N", "Depth"));
    EXPECT_THAT(chosen.coordinates.numbers, ElementsAre(1, 2, 3));
    EXPECT_THAT(chosen.values.names, ElementsAre("b", "A"));
    EXPECT_THAT(chosen.values.numbers, ElementsAre(6, 5));
    EXPECT_THAT(samples("x,y,z\n1,2,3\n").values.names, ElementsAre("z"));
}

TEST_F(PointFiles, NamesTheColumnsOfAFileWithoutAHeader) {
    EXPECT_THAT(samples("1,2,3\n").values.names, ElementsAre("v"));
    EXPECT_THAT(samples("1,2,3,4\n", {{"1", "2"}}).values.names, ElementsAre("v1", "v2"));
    EXPECT_THAT(samples("1,2,3,4\n", {{"x", "y", "z"}}).coordinates.numbers, ElementsAre(1, 2, 3));
    EXPECT_THAT(samples("1,2,3,4\n", {{"3", "2"}, {"v2"}}).coordinates.numbers, ElementsAre(3, 2));
    EXPECT_THAT(samples("1,2,3,4\n", {{"3", "2"}, {"v2"}}).values.numbers, ElementsAre(4));
}

TEST_F(PointFiles, FindsCoordinatesByAxisAndPassesOverIdentifiers) {
    for (const char* header : {"id,y_m,x_m,v", "id,N,E,v", "FID,Lat,Longitude,v", "k,lat_dd,lon_dd,v",
                               "k,decimalLatitude,decimalLongitude,v", "k,UTM_N,UTM_E,v",
                               "k,Y-coord,X-coord,v", "X,y,x,v", "v,site_lat,site_lon", "v,StartY,StartX"}) {
        const std::string row = std::string_view(header).starts_with('v') ? "\n9,2,1\n" : "\n9,2,1,3\n";
        EXPECT_THAT(samples(header + row).coordinates.numbers, ElementsAre(1, 2)) << header;
    }
    for (const char* header : {"X,lon,lat,E,N", "k,lon,lat,east,north", "k,x,y,lon,lat"}) {
        EXPECT_THAT(samples(header + std::string("\n9,1,2,3,4\n")).coordinates.numbers, ElementsAre(1, 2))
            << header;
    }
    for (const char* header : {"id,a,b,N,v", "Station,a,b,vel_x,vel_y", "k,x,y,x_m,y_m", "1,2,3,4,5"}) {
        EXPECT_THAT(refusal(header + std::string("\n9,1,2,3,4\n")), mentions("--coords")) << header;
    }
    EXPECT_THAT(refusal("x,x,y,v\n1,2,3,4\n"), mentions("1 and 2", "rename"));
}

TEST_F(PointFiles, HemispheresDoNotMakeARowAHeader) {
    EXPECT_THAT(samples("lat,ns,lon,ew,v\n2,N,1,E,3\n5,N,4,W,6\n").values.numbers, ElementsAre(3, 6));
}

TEST_F(PointFiles, ValuesMayBeNamedByNumbers) {
    for (const char* header : {"E,N,2019,2020", "a,b,2019,2020", "Rainfall\nE,N,2019,2020"}) {
        const Points read = samples(header + std::string("\n1,2,3,4\n"), {{"1", "2"}});
        EXPECT_THAT(read.values.names, ElementsAre("2019", "2020"));
        EXPECT_THAT(read.values.numbers, ElementsAre(3, 4));
    }
}

TEST_F(PointFiles, AShortHeaderIsShiftedOnlyOverQuotedRowNames) {
    EXPECT_THAT(refusal("x y v\n1 5 6 7\n"), mentions("line 2", "add a name"));
    EXPECT_THAT(refusal("site,x,y,v\n\"A\",1,2,3,5\n"), mentions("line 2", "5 cells"));
    EXPECT_THAT(samples("\"site\",\"x\",\"y\",\"v\"\n\"A\",1,2,3,\n").values.numbers, ElementsAre(3));
}

TEST(WriteCsv, KeepsNamesAsTextAndLeavesMissingValuesEmpty) {
    std::string text;
    CsvWriter(Names{"x", "-y"}, Names{"=1+1", "a,\"b\"", "@c"}, [&](std::string_view piece) {
        text += piece;
    }).add_points(std::vector{0.1, 181072.0}, std::vector<double>{1.0 / 3, NAN, -2});
    EXPECT_EQ(text, "x,'-y,'=1+1,\"a,\"\"b\"\"\",'@c\n0.1,181072,0.3333333333333333,,-2\n");
}

}  // namespace
}  // namespace clarion::io
