#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "io/gis_fixture.hpp"
#include "io/read_points.hpp"
#include "io/table/points/point_format.hpp"

namespace clarion::io {
namespace {

namespace fs = std::filesystem;

using test::convert;
using test::feature;
using test::geojson;
using test::mentions;
using testing::ElementsAre;
using testing::IsNan;

class GisFiles : public testing::Test {
protected:
    Points samples(const fs::path& path, const SampleChoice& choice = {}, const LayerChoice& layer = {}) {
        notes.clear();
        return read_samples({path, {}, layer}, choice, keep_note);
    }

    std::string refusal(const fs::path& path, const SampleChoice& choice = {},
                        const LayerChoice& layer = {}) {
        return test::message_of([&] { return samples(path, choice, layer); });
    }

    fs::path json(const std::vector<std::string>& features) {
        return folder.write("in.geojson", geojson(features));
    }

    fs::path clean() {
        return json({feature("[1.5, 2]", R"("v": 30.5)"), feature("[4, 5]", R"("v": null)"),
                     feature("[7, 8]", R"("v": -6.25)")});
    }

    static void run_sql(const fs::path& path, const char* statement) {
        const GDALDatasetUniquePtr file(GDALDataset::Open(path.c_str(), GDAL_OF_VECTOR | GDAL_OF_UPDATE));
        file->ReleaseResultSet(file->ExecuteSQL(statement, nullptr, nullptr));
    }

    /// An archive with the folder's files of these names, each under the name beside it.
    fs::path zip(const char* name, const std::vector<std::pair<std::string, std::string>>& files) {
        for (const auto& [from, to] : files) {
            const std::string inner = fmt::format("/vsizip/{}/{}", (folder / name).string(), to);
            EXPECT_EQ(CPLCopyFile(inner.c_str(), (folder / from).c_str()), 0);
        }
        return folder / name;
    }

    test::TempDir folder;
    std::string notes;
    Notify keep_note = [this](const std::string& note) { notes += note + '\n'; };
};

TEST_F(GisFiles, EveryFormatGivesTheSameSamples) {
    const fs::path source = clean();
    for (const char* name : {"a.gpkg", "b.shp", "c.json", "d.geojsonl", "e.gml", "f.kml", "g.tab", "h.mif",
                             "i.sqlite", "j.shp.zip", "k.fgb"}) {
        SCOPED_TRACE(name);
        const bool is_sorted = fs::path(name).extension() == ".fgb";
        const fs::path file = convert(source, folder / name, is_sorted ? "-lco SPATIAL_INDEX=NO" : "");
        const auto count_files = [this] { return std::distance(fs::directory_iterator(folder.path()), {}); };
        const auto before = count_files();
        const Points read = samples(file);
        EXPECT_THAT(read.coordinates.numbers,
                    testing::Pointwise(testing::DoubleNear(1e-6), {1.5, 2., 4., 5., 7., 8.}));
        EXPECT_THAT(read.values.names, ElementsAre("v"));
        // MapInfo has no null.
        if (!std::string_view(name).ends_with("tab") && !std::string_view(name).ends_with("mif")) {
            EXPECT_THAT(read.values.numbers, ElementsAre(30.5, IsNan(), -6.25));
        }
        ASSERT_TRUE(read.crs);
        EXPECT_EQ(read.crs->kind, Crs::Kind::geographic);
        EXPECT_EQ(count_files(), before);
    }
}

TEST_F(GisFiles, AnUndefinedSystemIsNone) {
    const fs::path table = folder.write("in.csv", "WKT,v\nPOINT (181072 333611),1\n");
    EXPECT_FALSE(samples(convert(table, folder / "in.gpkg")).crs);
}

TEST_F(GisFiles, EachPartOfAMultipointIsASample) {
    const Points read = samples(
        json({feature("[[1, 2], [3, 4]]", R"("v": 7)", "MultiPoint"), feature("[5, 6]", R"("v": 8)")}));
    EXPECT_THAT(read.coordinates.numbers, ElementsAre(1, 2, 3, 4, 5, 6));
    EXPECT_THAT(read.values.numbers, ElementsAre(7, 7, 8));
    EXPECT_EQ(read.places.of(2), "feature 1");
}

TEST_F(GisFiles, HeightIsAValueOrACoordinate) {
    const fs::path both = json({feature("[1, 2, 3]", R"("v": 7)")});
    EXPECT_THAT(samples(both).values.names, ElementsAre("v"));
    EXPECT_THAT(notes, mentions("\"z\"", "height"));
    EXPECT_THAT(samples(both, {.values = {"z"}}).values.numbers, ElementsAre(3));
    EXPECT_THAT(samples(both, {{"x", "y", "z"}}).coordinates.numbers, ElementsAre(1, 2, 3));
    EXPECT_THAT(samples(json({feature("[1, 2, 3]", R"("fid": 7)")})).values.numbers, ElementsAre(3));
    EXPECT_THAT(samples(json({feature("[1, 2, 0]", R"("Z": 7)")}), {.values = {"z"}}).values.numbers,
                ElementsAre(7));
    EXPECT_THAT(refusal(json({feature("[1, 2, 0]", "")})), mentions("no column of numbers"));
    EXPECT_THAT(
        refusal(json({feature("[1, 2, 3]", R"("v": 7)"), feature("[1, 2]", R"("v": 7)")}), {{"x", "y", "z"}}),
        mentions("feature 1", "\"z\" is missing"));
}

TEST_F(GisFiles, NamesAFeatureThatIsNoPoint) {
    const std::string first = feature("[1, 2]", R"("a": 1, "b": 2, "v": 7)");
    const char* fields = R"("a": 3, "b": 4, "v": 8)";
    EXPECT_THAT(refusal(json({first, feature("", fields)})),
                mentions("in.geojson: feature 1", "no geometry"));
    EXPECT_THAT(refusal(json({first, feature("[]", fields, "MultiPoint")})), mentions("feature 1", "empty"));
    const fs::path line = json({first, feature("[[0, 0], [1, 1]]", fields, "LineString")});
    EXPECT_THAT(refusal(line), mentions("feature 1", "Line String", "--coords"));
    EXPECT_THAT(samples(line, {{"a", "b"}}).coordinates.numbers, ElementsAre(1, 2, 3, 4));
}

TEST_F(GisFiles, ReadsNumbersInTextFieldsAndNamesASlip) {
    std::vector features{feature("[1, 2]", R"("v": " 1,5")"), feature("[3, 4]", R"("v": "NA")"),
                         feature("[5, 6]", R"("v": "7")")};
    EXPECT_THAT(samples(json(features)).values.numbers, ElementsAre(1.5, IsNan(), 7));
    features.push_back(feature("[7, 8]", R"("v": "<0.2")"));
    EXPECT_THAT(refusal(json(features)), mentions("feature 3", "\"<0.2\""));
}

TEST_F(GisFiles, TextInANumberFieldIsNotZero) {
    convert(clean(), folder / "in.shp");
    std::string table = test::read_text(folder / "in.dbf");
    folder.write("in.dbf", table.replace(table.find("-6.25"), 5, "<0.25"));
    EXPECT_THAT(refusal(folder / "in.shp"), mentions("feature 2", "<0.25"));
}

TEST_F(GisFiles, ACellOfSqliteKeepsItsOwnType) {
    const fs::path source =
        json({feature("[1, 2]", R"("a\"b": 1.5, "n": 1)"), feature("[3, 4]", R"("a\"b": 2.5, "n": 2)"),
              feature("[5, 6]", R"("a\"b": 3.5, "n": 3)")});
    for (const char* name : {"in.gpkg", "in.sqlite"}) {
        SCOPED_TRACE(name);
        const fs::path file = convert(source, folder / name, "-nln \"my wells\" -lco LAUNDER=NO");
        run_sql(file, R"(UPDATE "my wells" SET "a""b" = 'NA', n = 2.125 WHERE n = 1)");
        run_sql(file, R"(UPDATE "my wells" SET "a""b" = '10,5', n = '' WHERE n = 2)");
        run_sql(file, R"(UPDATE "my wells" SET n = 5000000000 WHERE n = 3)");
        EXPECT_THAT(samples(file).values.numbers, ElementsAre(IsNan(), 2.125, 10.5, IsNan(), 3.5, 5e9));
        run_sql(file, R"(UPDATE "my wells" SET "a""b" = '<0.5' WHERE n = '')");
        EXPECT_THAT(refusal(file), mentions("feature 2", "\"<0.5\""));
        EXPECT_THAT(samples(file, {.values = {"n"}}).values.numbers, ElementsAre(2.125, IsNan(), 5e9));

        run_sql(file, "CREATE TABLE keyless (x REAL, y REAL, v REAL)");
        run_sql(file, "CREATE INDEX by_value ON keyless (v)");
        run_sql(file, "INSERT INTO keyless (rowid, x, y, v) VALUES (5, 0, 0, 'NA'), (9, 1, 1, 4)");
        if (file.extension() == ".gpkg") {
            run_sql(file,
                    "INSERT INTO gpkg_contents (table_name, data_type) VALUES ('keyless', 'attributes')");
        }
        EXPECT_THAT(samples(file, {}, {"keyless"}).values.numbers, ElementsAre(IsNan(), 4));
    }
}

TEST_F(GisFiles, ASheetsNumbersKeepTheirValueWhateverTheDecimalMark) {
    const fs::path table = folder.write("in.csv", "x,y,v\n1.123,2,\"1,234\"\n3,4.125,5.678\n");
    for (const char* name : {"in.xlsx", "in.ods"}) {
        const Points read = read_samples(
            {convert(table, folder / name, "-oo AUTODETECT_TYPE=YES"), {DecimalMark::comma}}, {}, keep_note);
        EXPECT_THAT(read.coordinates.numbers, ElementsAre(1.123, 2, 3, 4.125));
        EXPECT_THAT(read.values.numbers, ElementsAre(1.234, 5.678));
    }
    const fs::path text =
        convert(folder.write("in.csv", "x,y,v\n1,2,\"1.234,5\"\n3,4,5.678\n"), folder / "text.xlsx");
    EXPECT_THAT(refusal(text), mentions("line 3", "5.678 or 5678", "--decimal point"));
    EXPECT_THAT(read_samples({text, {DecimalMark::point}}, {}, keep_note).values.numbers,
                ElementsAre(1234.5, 5.678));
}

TEST_F(GisFiles, ReadsPointsFromAColumnOfWellKnownText) {
    const auto csv = [this](std::string_view text) { return folder.write("in.csv", text); };
    for (const char* text : {"WKT,v\n\"POINT (1 2)\",\"7\"\n\"POINT (3 4)\",\"7\"\n",
                             "wkt_geom\tid\tv\nPoint (1 2)\t1\t7\nPoint (3 4)\t2\t7\n",
                             "Title\nv;geometry\n7,0;POINT Z (1 2 9)\n7;POINT(3 4)\n",
                             "WKT,v\n\"MULTIPOINT ((1 2),(3 4))\",7\n"}) {
        SCOPED_TRACE(text);
        const Points read = samples(csv(text));
        EXPECT_THAT(read.coordinates.numbers, ElementsAre(1, 2, 3, 4));
        EXPECT_THAT(read.values.numbers, ElementsAre(7, 7));
    }
    const fs::path file = csv("WKT,a,b,c\nPOINT Z (1 2 3),4,5,6\n");
    EXPECT_THAT(samples(file).values.numbers, ElementsAre(4, 5, 6));
    EXPECT_THAT(samples(file, {{"x", "y", "z"}}).coordinates.numbers, ElementsAre(1, 2, 3));
    EXPECT_THAT(samples(file, {{"a", "3"}}).coordinates.numbers, ElementsAre(4, 5));
    const Points usual = samples(csv("WKT,x,y,v\nPOINT (1 2),4,5,6\n"));
    EXPECT_THAT(usual.coordinates.numbers, ElementsAre(4, 5));
    for (const char* text :
         {"WKT,\n\"POINT (1 2)\"\n", "name,WKT\nA,POINT (1 2)\n", "WKT,a,b\nPOINT (1 2),4,5\n"}) {
        EXPECT_THAT(read_targets({csv(text)}, usual.source, keep_note).coordinates.numbers, ElementsAre(1, 2))
            << text;
    }
    EXPECT_THAT(refusal(csv("WKT,v\nPOINT (1 2),3\nPOINT (1),4\n")),
                mentions("line 3", "not well-known text"));
    EXPECT_THAT(refusal(csv("WKT,a,b,v\nlost,1,2,3\nPOINT (1 2),4,5,6\n")), mentions("line 2", "well-known"));
    EXPECT_THAT(refusal(csv("WKT,v\n,3\nPOINT (1 2),4\n")), mentions("line 2", "no geometry"));
}

TEST_F(GisFiles, OpensAZippedFolderOrSaysToUnpack) {
    convert(clean(), folder / "a.shp");
    folder.write("a.csv", "x,y,v\n1,2,3\n");
    const fs::path nested = zip("nested.zip", {{"a.shp", "sub/a.shp"},
                                               {"a.shx", "sub/a.shx"},
                                               {"a.dbf", "sub/a.dbf"},
                                               {"a.csv", "readme.txt"},
                                               {"a.csv", "__MACOSX/sub/._a.shp"}});
    EXPECT_THAT(samples(nested).values.numbers, ElementsAre(30.5, IsNan(), -6.25));
    EXPECT_THAT(refusal(zip("table.zip", {{"a.csv", "a.csv"}})), mentions("\"a.csv\"", "unpack"));
    const std::string packed = folder / "a.csv.gz";
    CPLCopyFile(fmt::format("/vsigzip/{}", packed).c_str(), (folder / "a.csv").c_str());
    EXPECT_THAT(refusal(packed), mentions("compressed", "unpack"));
}

TEST_F(GisFiles, TellsOfAPrjFileThatHoldsNoSystem) {
    const fs::path file = convert(clean(), folder / "in.shp");
    folder.write("in.prj", "garbage\n");
    EXPECT_EQ(samples(file).crs->kind, Crs::Kind::unknown);
    fs::remove(folder / "in.prj");
    EXPECT_FALSE(samples(file).crs);
}

TEST_F(GisFiles, KnowsTextFormatsByTheirOpening) {
    const fs::path source = clean();
    for (const char* name : {"a.gmt", "a.dxf", "a.gxt", "a.mif", "a.kml"}) {
        EXPECT_TRUE(is_gis_file(convert(source, folder / name, "-skipfailures"))) << name;
    }
    EXPECT_TRUE(is_gis_file(folder.write("a.json", "\ufeff{\r\n  \"type\" : \"Point\"}")));
}

TEST_F(GisFiles, FieldsChosenForTheSamplesServeForTheTargets) {
    const fs::path file = json(
        {feature("[1, 2]", R"("x": 10, "y": 20, "v": 1)"), feature("[3, 4]", R"("x": 30, "y": 40, "v": 2)")});
    const auto targets = [&](const fs::path& known, const Names& coordinates) {
        return read_targets({file}, samples(known, {coordinates}).source, keep_note);
    };
    EXPECT_THAT(targets(file, {"x", "y"}).coordinates.numbers, ElementsAre(10, 20, 30, 40));
    EXPECT_FALSE(targets(file, {"x", "y"}).crs);
    EXPECT_THAT(targets(file, {}).coordinates.numbers, ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(targets(folder.write("in.csv", "x,y,v\n0,0,0\n"), {"y", "x"}).coordinates.numbers,
                ElementsAre(20, 10, 40, 30));
    const fs::path bare = folder.write("bare.json", geojson({feature("[1, 2]", R"("v": 1)")}));
    EXPECT_THAT(targets(bare, {"x", "y"}).coordinates.numbers, ElementsAre(1, 2, 3, 4));
}

TEST_F(GisFiles, LeavesOutIdentifiersAndCopiesOfCoordinates) {
    const fs::path file =
        json({feature("[1, 2]", R"("OBJECTID": 5, "x": 1, "y": 2, "easting": 8, "northing": 9, "N": 3)")});
    const Points read = samples(file);
    EXPECT_THAT(read.coordinates.names, ElementsAre("x", "y"));
    EXPECT_THAT(read.values.names, ElementsAre("N"));
    EXPECT_THAT(notes, mentions("OBJECTID", "identifier", "easting"));
    EXPECT_THAT(samples(file, {.values = {"objectid"}}).values.numbers, ElementsAre(5));
    EXPECT_TRUE(samples(file, {{"x", "y"}}).crs);
    EXPECT_FALSE(samples(file, {{"easting", "northing"}}).crs);
    EXPECT_THAT(notes, mentions("is not applied"));
}

TEST_F(GisFiles, TakesTheOnlyLayerOfPointsOrAsks) {
    const fs::path file = folder / "in.gpkg";
    convert(json({feature("[[0, 0], [1, 1]]", R"("v": 1)", "LineString")}), file, "-nln roads");
    convert(json({feature("[1, 2]", R"("v": 2)")}), file, "-update -nln wells");
    EXPECT_THAT(samples(file).values.numbers, ElementsAre(2));
    EXPECT_THAT(notes, mentions("took layer", "wells"));
    convert(json({feature("[1, 2]", R"("v": 3)")}), file, "-update -nln springs");
    EXPECT_THAT(refusal(file), mentions("--layer", "wells", "springs"));
    EXPECT_THAT(samples(file, {}, {"springs"}).values.numbers, ElementsAre(3));
    EXPECT_THAT(refusal(file, {}, {"lakes"}), mentions("no layer \"lakes\"", "roads"));
}

TEST_F(GisFiles, ATableWithoutGeometryIsReadAsCsvIs) {
    const fs::path plain = folder.write("plain.csv", "site,Y,X,v\nA,2,1.5,1.234\nB,5,4,\n");
    const fs::path titled =
        folder.write("titled.csv", "Survey,a,b,c\n,,,\nsite,Y,X,v\nA,2,1.5,1.234\nB,5,4,\n");
    for (const fs::path file : {convert(plain, folder / "a.gpkg"), convert(plain, folder / "b.geojson"),
                                convert(titled, folder / "c.xlsx"), convert(titled, folder / "d.ods")}) {
        SCOPED_TRACE(file);
        const Points read = samples(file);
        EXPECT_THAT(read.coordinates.numbers, ElementsAre(1.5, 2, 4, 5));
        EXPECT_THAT(read.values.numbers, ElementsAre(1.234, IsNan()));
        EXPECT_FALSE(read.crs);
    }
    EXPECT_EQ(samples(folder / "c.xlsx").places.of(1), "line 5");
}

TEST_F(GisFiles, NamesAShapefilesMissingPart) {
    const fs::path file = convert(clean(), folder / "in.shp");
    EXPECT_THAT(files_of(file),
                testing::IsSupersetOf({folder / "in.dbf", folder / "in.shx", folder / "in.prj"}));
    fs::remove(folder / "in.dbf");
    EXPECT_THAT(refusal(file), mentions("no column of numbers"));
    EXPECT_THAT(notes, mentions(".dbf"));
    fs::remove(folder / "in.shx");
    EXPECT_THAT(refusal(file), mentions("in.shp", ".shx file is missing"));
}

TEST_F(GisFiles, RefusesShapesAndATableOfDifferentLengths) {
    convert(clean(), folder / "a.shp");
    convert(clean(), folder / "b.shp", "-limit 2");
    const std::string longer = test::read_text(folder / "a.dbf");
    folder.write("a.dbf", test::read_text(folder / "b.dbf"));
    folder.write("b.dbf", longer);
    EXPECT_THAT(refusal(folder / "a.shp"), mentions("3 shapes", "2 rows"));
    EXPECT_THAT(refusal(folder / "b.shp"), mentions("2 shapes", "3 rows"));
}

TEST_F(GisFiles, AFileThatIsCutShortNeverLosesSamples) {
    std::vector<std::string> features(300);
    for (int i = 0; i < 300; ++i) {
        features[i] = feature(fmt::format("[{}, 2]", i / 2.0), fmt::format(R"("v": {}.5)", i));
    }
    const fs::path source = json(features);
    for (const auto& [name, part] : {std::pair("a.gpkg", "a.gpkg"),
                                     {"b.shp", "b.shp"},
                                     {"c.shp", "c.dbf"},
                                     {"d.shp", "d.shx"},
                                     {"e.json", "e.json"},
                                     {"f.fgb", "f.fgb"},
                                     {"g.gml", "g.gml"},
                                     {"h.xlsx", "h.xlsx"}}) {
        convert(source, folder / name);
        const std::string whole = test::read_text(folder / part);
        for (const std::size_t percent : {97, 80, 50, 20, 1}) {
            folder.write(part, whole.substr(0, whole.size() * percent / 100));
            EXPECT_THAT(refusal(folder / name), testing::StartsWith(folder / name))
                << part << ", " << percent << '%';
        }
    }
}

TEST_F(GisFiles, TargetsGiveTheirPointsInTheSamplesOrder) {
    const auto targets = [this](std::string_view text, const Names& coordinates, std::string_view fields) {
        const Points known = samples(folder.write("in.csv", text), {coordinates});
        return read_targets({json({feature("[1, 2, 3]", fields)})}, known.source, keep_note)
            .coordinates.numbers;
    };
    EXPECT_THAT(targets("easting,northing,v\n0,0,0\n", {}, ""), ElementsAre(1, 2));
    EXPECT_THAT(targets("y,x,v\n0,0,0\n", {"y", "x"}, ""), ElementsAre(2, 1));
    EXPECT_THAT(targets("x,y,depth,v\n0,0,0,0\n", {"x", "y", "depth"}, ""), ElementsAre(1, 2, 3));
    EXPECT_THAT(targets("x,y,depth,v\n0,0,0,0\n", {"x", "y", "depth"}, R"("depth": 9)"),
                ElementsAre(1, 2, 9));
}

TEST_F(GisFiles, NoNameOrFileLeadsToAServer) {
    const int server = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    ASSERT_EQ(bind(server, reinterpret_cast<sockaddr*>(&address), length), 0);
    ASSERT_EQ(listen(server, 16), 0);
    ASSERT_EQ(getsockname(server, reinterpret_cast<sockaddr*>(&address), &length), 0);
    const std::string url = fmt::format("http://127.0.0.1:{}/a.geojson", ntohs(address.sin_port));
    CPLSetConfigOption("GDAL_HTTP_TIMEOUT", "1");

    EXPECT_THAT(refusal(url), mentions("No such file"));
    EXPECT_THAT(refusal("/vsicurl/" + url), mentions("No such file"));
    const std::string link = fmt::format(
        R"(<OGRVRTDataSource><OGRVRTLayer name="a"><SrcDataSource>{}</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>)",
        url);
    EXPECT_THAT(refusal(folder.write("in.vrt", link)), mentions("VRT", "not followed"));
    std::string linked = geojson({feature("[1, 2]", R"("v": 1)")});
    linked.insert(1, fmt::format(R"("crs": {{"type": "link", "properties": {{"href": "{}"}}}},)", url));
    EXPECT_THAT(refusal(folder.write("linked.geojson", linked)), mentions("linked.geojson"));
    for (const std::string& name : {url, "/vsicurl/" + url}) {
        EXPECT_THAT(test::message_of([&] { return load<Gis>().crs(name); }), mentions("does not know"));
    }
    EXPECT_EQ(accept(server, nullptr, nullptr), -1);
    close(server);
}

}  // namespace
}  // namespace clarion::io
