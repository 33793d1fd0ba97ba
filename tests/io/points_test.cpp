#include "io/points.hpp"

#include <cmath>

#include "io/csv.hpp"
#include "support/support.hpp"

namespace clarion::io {
namespace {

using test::mentions;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsNan;

class PointFiles : public testing::Test {
protected:
    Points samples(std::string_view text, const ColumnChoice& choice = {},
                   const DecimalChoice& decimal = {}) {
        notes.clear();
        return read_samples(folder.write("in.csv", text), choice, decimal, keep_note);
    }

    NumberColumns targets(std::string_view text, const std::vector<std::string>& names = {"x", "y"}) {
        notes.clear();
        return read_targets(folder.write("at.csv", text), names, {}, keep_note);
    }

    std::string refusal(std::string_view text, const ColumnChoice& choice = {}) {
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
    samples("lat,lon,v\n1,2,3\n");
    EXPECT_THAT(notes, mentions("degrees"));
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
    EXPECT_THAT(test::message_of([&] { return read_samples(sparse, {}, {}, keep_note); }), mentions("2 GiB"));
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
    EXPECT_THAT(samples("1,2,3,4\n").values.names, ElementsAre("v1", "v2"));
    EXPECT_THAT(samples("1,2,3,4\n", {{"x", "y", "z"}}).coordinates.numbers, ElementsAre(1, 2, 3));
    EXPECT_THAT(samples("1,2,3,4\n", {{"3", "2"}, {"v2"}}).coordinates.numbers, ElementsAre(3, 2));
    EXPECT_THAT(samples("1,2,3,4\n", {{"3", "2"}, {"v2"}}).values.numbers, ElementsAre(4));
}

TEST_F(PointFiles, TargetsFollowTheSamplesNames) {
    EXPECT_THAT(targets("id,Y,X\n9,2,1\n").numbers, ElementsAre(1, 2));
    EXPECT_THAT(targets("x,y,n,e\n8,9,2,1\n", {"e", "n"}).numbers, ElementsAre(1, 2));
    EXPECT_THAT(targets("northing,easting\n2,1\n").numbers, ElementsAre(1, 2));
    EXPECT_THAT(notes, mentions("took \"easting\", \"northing\""));
    EXPECT_THAT(targets("1,2\n", {"e", "n"}).names, ElementsAre("e", "n"));
    EXPECT_THAT(test::message_of([&] {
                    return targets("x,y,id\n1,2,3\n", {"x", "y", "z"});
                }),
                mentions("at.csv", "no column \"z\""));
    EXPECT_THAT(test::message_of([&] { return targets("id,x,yy\n1,2,3\n"); }), mentions("no column \"y\""));
}

TEST(WriteCsv, KeepsNamesAsTextAndLeavesMissingValuesEmpty) {
    std::string text;
    write_csv({{{"x", "-y"}, {0.1, 181072}}, {{"=1+1", "a,\"b\"", "@c"}, {1.0 / 3, NAN, -2}}},
              [&](std::string_view piece) { text += piece; });
    EXPECT_EQ(text, "x,'-y,'=1+1,\"a,\"\"b\"\"\",'@c\n0.1,181072,0.3333333333333333,,-2\n");
}

}  // namespace
}  // namespace clarion::io
