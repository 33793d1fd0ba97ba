#include <gdal_priv.h>

#include <array>
#include <cmath>

#include "cli/command_test.hpp"
#include "io/gis_fixture.hpp"

namespace clarion::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

std::vector<double> values_of(GDALDataset& file, int band) {
    const int width = file.GetRasterXSize();
    const int height = file.GetRasterYSize();
    std::vector<double> values(static_cast<std::size_t>(width) * height);
    EXPECT_EQ(file.GetRasterBand(band)->RasterIO(GF_Read, 0, 0, width, height, values.data(), width, height,
                                                 GDT_Float64, 0, 0),
              CE_None);
    return values;
}

std::array<double, 6> transform_of(GDALDataset& file) {
    std::array<double, 6> transform{};
    EXPECT_EQ(file.GetGeoTransform(transform.data()), CE_None);
    return transform;
}

class IdwGeoTiff : public testing::Test {
protected:
    static void SetUpTestSuite() { GDALAllRegister(); }

    GDALDatasetUniquePtr interpolate(const std::string& samples, const Words& options) {
        return raster_of(folder.write("in.csv", samples), options);
    }

    GDALDatasetUniquePtr raster_of(const std::string& points, const Words& options) {
        const Outcome outcome = run_clarion(Words{"idw", points, "-o", output} + options);
        messages = outcome.err;
        if (outcome.status != 0) throw std::runtime_error(outcome.err);
        return GDALDatasetUniquePtr(GDALDataset::Open(output.c_str()));
    }

    TempDir folder;
    std::string messages;
    std::string output = folder / "out.tif";
    std::string corners = "x,y,v\n100,200,10\n110,205,30\n";
};

TEST_F(IdwGeoTiff, HoldsTheAnswersNorthUp) {
    std::vector<double> expected;
    for (const Words& row : rows_of(read_text(case_file("idw/north_up.expected.csv")), ',')) {
        if (row[2] != "v") expected.push_back(std::stod(row[2]));
    }
    const std::string samples = read_text(case_file("idw/north_up.points.csv"));
    for (const auto& [precision, bound] : {std::pair("single", 1e-3), std::pair("double", 1e-10)}) {
        const auto file =
            interpolate(samples, {"--size", "4x3", "--extent", "0,0,4,3", "--precision", precision});
        EXPECT_THAT(transform_of(*file), ElementsAre(0, 1, 0, 3, 0, -1));
        EXPECT_THAT(values_of(*file, 1), Pointwise(DoubleNear(bound), expected));
        EXPECT_EQ(file->GetSpatialRef(), nullptr);
    }
}

TEST_F(IdwGeoTiff, HasANamedBandForEachValueAndTagsNaN) {
    const auto file = interpolate("x,y,zinc,Pb & <Cd>,none\n0.5,0.5,1,20,\n1.5,0.5,3,40,\n",
                                  {"--cell", "1", "--extent", "0,0,2,1", "--values", "3,4,5"});
    ASSERT_EQ(file->GetRasterCount(), 3);
    EXPECT_STREQ(file->GetRasterBand(1)->GetDescription(), "zinc");
    EXPECT_STREQ(file->GetRasterBand(2)->GetDescription(), "Pb & <Cd>");
    EXPECT_THAT(values_of(*file, 1), ElementsAre(1, 3));
    EXPECT_THAT(values_of(*file, 2), ElementsAre(20, 40));
    EXPECT_THAT(values_of(*file, 3), testing::Each(testing::IsNan()));
    int tagged = 0;
    EXPECT_TRUE(std::isnan(file->GetRasterBand(3)->GetNoDataValue(&tagged)));
    EXPECT_TRUE(tagged);
}

TEST_F(IdwGeoTiff, CoversTheSamplesBoundingBox) {
    EXPECT_THAT(transform_of(*interpolate(corners, {"--size", "5x10"})),
                ElementsAre(100, 2, 0, 205, 0, -0.5));
    const auto file = interpolate(corners, {"--cell", "4"});
    EXPECT_THAT(transform_of(*file), ElementsAre(100, 4, 0, 205, 0, -4));
    EXPECT_EQ(file->GetRasterXSize(), 3);
    EXPECT_EQ(file->GetRasterYSize(), 2);
}

TEST_F(IdwGeoTiff, IsFloat64OnlyWhereFloat32WouldBreakTheBound) {
    const auto type = [this](const std::string& samples) {
        return interpolate(samples, {"--size", "3x3"})->GetRasterBand(1)->GetRasterDataType();
    };
    EXPECT_EQ(type(corners), GDT_Float32);
    EXPECT_EQ(type("x,y,a,b\n0,0,5,980000.1\n1,1,6,980000.2\n"), GDT_Float64);
    EXPECT_EQ(type("0,0,1e60\n1,1,2e60\n"), GDT_Float64);
    EXPECT_EQ(type("0,0,1e-60\n1,1,2e-60\n"), GDT_Float64);
}

TEST_F(IdwGeoTiff, CarriesAProjectedSystemAndRefusesOthers) {
    const auto file = interpolate(corners, {"--cell", "5", "--crs", "EPSG:28992"});
    ASSERT_NE(file->GetSpatialRef(), nullptr);
    EXPECT_STREQ(file->GetSpatialRef()->GetAuthorityCode(nullptr), "28992");
    EXPECT_THAT(files_in(folder), testing::UnorderedElementsAre("in.csv", "out.tif"));

    const Words job{"idw", folder / "in.csv", "--cell", "5", "--crs"};
    expect_refusal(job + Words{"EPSG:4978"}, "out.tif", 2, mentions("--crs", "not a projected"));
    expect_refusal(job + Words{"EPSG:28992", "--lonlat"}, "out.tif", 2, mentions("--lonlat", "projected"));
    expect_refusal(job + Words{"EPSG:1"}, "out.tif", 2, mentions("--crs", "does not know"));
}

TEST_F(IdwGeoTiff, ALargeGridIsWholeAcrossItsBandsOfRows) {
    // Two columns of 2100 x 2100 cells take several bands, and most rows are out of reach.
    const auto file = interpolate("x,y,a,b\n0.5,0.5,1,2\n2099.5,2099.5,3,4\n",
                                  {"--cell", "1", "--extent", "0,0,2100,2100", "--radius", "0.1"});
    const std::vector<double> values = values_of(*file, 2);
    EXPECT_EQ(values[2099], 4);
    EXPECT_EQ(values[2099 * 2100], 2);
    EXPECT_THAT(messages, mentions("4409998 of 4410000 targets"));
    // Readers other than GDAL need the empty strips too.
    EXPECT_GT(std::filesystem::file_size(output), 2 * values.size() * sizeof(float));
}

TEST_F(IdwGeoTiff, CarriesTheFilesSystemUnlessToldOtherwise) {
    const std::string json = folder.write("in.geojson", geojson({feature("[181000, 333000]", R"("v": 1)")}));
    const std::string shapes = convert(json, folder / "in.shp", "-a_srs EPSG:28992");
    EXPECT_STREQ(raster_of(shapes, {"--cell", "1"})->GetSpatialRef()->GetAuthorityCode(nullptr), "28992");
    raster_of(shapes, {"--cell", "1", "--crs", "EPSG:28992"});
    EXPECT_THAT(messages, testing::Not(mentions("replaces")));

    // GeoJSON that names no system is in degrees.
    expect_refusal({"idw", json}, "out.tif", 1, mentions("feature 0", "projected", "--crs"));
    EXPECT_STREQ(
        raster_of(json, {"--cell", "1", "--crs", "EPSG:28992"})->GetSpatialRef()->GetAuthorityCode(nullptr),
        "28992");
    EXPECT_THAT(messages, mentions("warning", "replaces", "WGS 84"));
    EXPECT_EQ(run_clarion({"idw", json, "--at", json, "--crs", "none", "-o", "-"}).out,
              "x,y,v\n181000,333000,1\n");

    const Outcome outcome = run_clarion({"idw", shapes, "-o", "-", "--trace", folder / "in.dbf"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, mentions("in.dbf", "would be lost"));
}

TEST_F(IdwGeoTiff, DegreesGiveGreatCirclesAndARasterThatHasAPlace) {
    // The cell's centre is one degree from the first sample and three from the second.
    const std::string csv = folder.write("in.csv", "x,y,v\n179,0,0\n-177,0,10\n");
    const std::string json = folder.write(
        "in.geojson", geojson({feature("[179, 0, 5]", R"("v": 0)"), feature("[-177, 0, 5]", R"("v": 10)")}));
    const Words cell{"--size", "1x1", "--extent", "179,-1,181,1"};
    for (const auto& [points, options] :
         {std::pair(csv, Words{"--lonlat"}), {csv, {"--crs", "EPSG:4326"}}, {json, {}}}) {
        const auto file = raster_of(points, cell + options);
        EXPECT_THAT(values_of(*file, 1), ElementsAre(DoubleNear(1, 1e-4)));
        EXPECT_THAT(transform_of(*file), ElementsAre(179, 2, 0, 1, 0, -2));
        EXPECT_STREQ(file->GetSpatialRef()->GetAuthorityCode(nullptr), "4326");
    }
}

TEST_F(IdwGeoTiff, TargetsInAnotherSystemAreTransformedOrRefused) {
    // UTM zone 31 has its origin at 3 degrees east on the equator.
    const std::string utm = folder.write("utm.csv", "easting,northing,v\n500000,0,1\n3,0,2\n");
    const std::string json = folder.write("at.geojson", geojson({feature("[3, 0]", "")}));
    const std::string named = folder.write("at.csv", "lat,lon\n0,3\n");
    const Words job{"idw", utm, "--crs", "EPSG:32631", "--radius", "0.001", "-o", "-", "--at"};
    const Outcome moved = run_clarion(job + Words{json});
    EXPECT_EQ(moved.out, "x,y,v\n3,0,1\n");
    EXPECT_THAT(moved.err, mentions("transformed"));
    EXPECT_EQ(run_clarion(job + Words{named, "--at-crs", "EPSG:4326"}).out, "lon,lat,v\n3,0,1\n");

    expect_refusal({"idw", utm, "--at", json}, "out.csv", 1, mentions("line 2", "--crs"));
    const std::string projected =
        convert(json, folder / "at.gpkg", "-t_srs EPSG:32631 -sql \"select 1 as v from at\"");
    expect_refusal({"idw", projected, "--at", named}, "out.csv", 1, mentions("degrees", "--at-crs"));
}

TEST_F(IdwGeoTiff, CorrectingTheSamplesSystemSparesTargetsWhoseOwnIsRight) {
    const std::string metres = folder.write(
        "in.geojson", geojson({feature("[500000, 0]", R"("v": 1)"), feature("[3, 5000]", R"("v": 2)")}));
    const Words job{"idw", metres, "--crs", "EPSG:32631", "--radius", "0.001", "-o", "-", "--at"};
    EXPECT_EQ(run_clarion(job + Words{folder.write("at.geojson", geojson({feature("[3, 0]", "")}))}).out,
              "x,y,v\n3,0,1\n");
    const Outcome shared =
        run_clarion(job + Words{folder.write("at.geojson", geojson({feature("[3, 5000]", "")}))});
    EXPECT_EQ(shared.out, "x,y,v\n3,5000,2\n");
    EXPECT_THAT(shared.err, mentions("at.geojson: --crs replaces", "--at-crs"));
}

TEST_F(IdwGeoTiff, ASystemThatIsNotTheSamplesIsNotPresumedFromTheTargets) {
    const std::string fields =
        folder.write("in.geojson", geojson({feature("[3, 0]", R"("a": 7, "b": 8, "v": 1)")}));
    const std::string json = folder.write("at.geojson", geojson({feature("[3, 0]", "")}));
    expect_refusal({"idw", fields, "--coords", "a,b", "--at", json}, "out.csv", 1,
                   mentions("does not apply", "--crs"));
}

TEST_F(IdwGeoTiff, RefusesNamesThatDoNotFitTheGivenSystem) {
    const Words at{"idw",   folder.write("in.csv", corners),
                   "--crs", "EPSG:32631",
                   "--at",  folder.write("at.csv", "lon,lat\n100,200\n")};
    expect_refusal(at, "out.csv", 1, mentions("tell of degrees", "--at-crs", "--planar"));
    EXPECT_EQ(run_clarion(at + Words{"--planar", "-o", "-"}).out, "lon,lat,v\n100,200,10\n");

    const std::string samples = folder.write("in.csv", "northing,easting,v\n0,0,1\n1,2,2\n");
    const Words job{"--crs", "EPSG:32631", "--size", "2x2"};
    expect_refusal(Words{"idw", samples, "--coords", "northing,easting"} + job, "out.tif", 2,
                   mentions("--coords", "easting or longitude first"));
    EXPECT_THAT(transform_of(*raster_of(samples, job)), ElementsAre(0, 1, 0, 1, 0, -0.5));
}

TEST_F(IdwGeoTiff, AnEarlierFilesSidecarDoesNotDescribeTheNewOne) {
    folder.write("out.tif.aux.xml", "<PAMDataset><GeoTransform>7,1,0,7,0,-1</GeoTransform></PAMDataset>");
    EXPECT_THAT(transform_of(*interpolate(corners, {"--cell", "5"})), ElementsAre(100, 5, 0, 205, 0, -5));
}

}  // namespace
}  // namespace clarion::test
