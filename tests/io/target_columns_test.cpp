#include "io/read_points.hpp"
#include "support/support.hpp"

namespace clarion::io {
namespace {

using test::mentions;
using testing::ElementsAre;

class TargetColumns : public testing::Test {
protected:
    /// The targets' coordinates, in the order of the samples'.
    std::vector<double> paired(std::string_view samples, std::string_view targets, const Names& coords = {}) {
        const Points known = read_samples({folder.write("in.csv", samples)}, {coords}, keep_note);
        notes.clear();
        return read_targets({folder.write("at.csv", targets)}, known.source, keep_note).coordinates.numbers;
    }

    std::string refusal(std::string_view samples, std::string_view targets, const Names& coords = {}) {
        return test::message_of([&] { return paired(samples, targets, coords); });
    }

    test::TempDir folder;
    std::string notes;
    Notify keep_note = [this](const std::string& note) { notes += note + '\n'; };
};

TEST_F(TargetColumns, FollowTheSamplesNames) {
    EXPECT_THAT(paired("x,y,v\n0,0,0", "id,Y,X\n9,2,1"), ElementsAre(1, 2));
    EXPECT_THAT(paired("e,n,v\n0,0,0", "x,y,n,e\n8,9,2,1"), ElementsAre(1, 2));
    EXPECT_THAT(paired("a,b,v\n0,0,0", "b,a\n2,1"), ElementsAre(1, 2));
    EXPECT_THAT(refusal("x,y,z,v\n0,0,0,0", "x,y,id\n1,2,3", {"x", "y", "z"}),
                mentions("at.csv", "no column \"z\""));
    EXPECT_THAT(refusal("x,y,v\n0,0,0", "id,x,yy\n1,2,3"), mentions("no column \"y\""));
    EXPECT_THAT(refusal("x,z,v\n0,0,0", "x,y\n1,2", {"x", "z"}), mentions("no column \"z\""));
}

TEST_F(TargetColumns, OtherNamesPairByAxis) {
    for (const std::string header :
         {"lat,lon", "Lat,Longitude", "lat_dd,lon_dd", "site_lat,site_lon", "y,x"}) {
        for (const char* targets :
             {"latitude,longitude\n50,4", "lng,lat\n4,50", "id,pt_lat,pt_lon\n9,50,4"}) {
            SCOPED_TRACE(header + " with " + targets);
            EXPECT_THAT(paired(header + ",v\n0,0,0", targets), ElementsAre(4, 50));
            EXPECT_THAT(paired(header + ",v\n0,0,0", targets, {"1", "2"}), ElementsAre(50, 4));
        }
    }
    EXPECT_THAT(paired("x,y,v\n0,0,0", "northing,easting\n2,1"), ElementsAre(1, 2));
    EXPECT_THAT(notes, mentions("took \"easting\", \"northing\""));
    EXPECT_THAT(paired("lat,lon,v\n0,0,0", "x,y,latitude,longitude\n8,9,50,4"), ElementsAre(4, 50));
    EXPECT_THAT(paired("h,N,E,v\n0,0,0,0", "x,y,z\n1,2,3", {"h", "N", "E"}), ElementsAre(3, 2, 1));
    EXPECT_THAT(paired("a,b,v\n0,0,0", "x,y\n1,2", {"a", "b"}), ElementsAre(1, 2));
}

TEST_F(TargetColumns, WithoutAHeaderTheyAreInTheOrderOfTheSamplesFile) {
    EXPECT_THAT(paired("lat,lon,v\n0,0,0", "50,4"), ElementsAre(4, 50));
    EXPECT_THAT(notes, mentions("\"lat\", \"lon\""));
    EXPECT_THAT(paired("lon,lat,v\n0,0,0", "4,50"), ElementsAre(4, 50));
    EXPECT_THAT(paired("lat,lon,v\n0,0,0", "50,4", {"lat", "lon"}), ElementsAre(50, 4));
    EXPECT_THAT(refusal("lat,lon,v\n0,0,0", "50,4", {"lon", "lat"}), mentions("--coords", "add a header"));
}

TEST_F(TargetColumns, APairingThatCannotBeKnownIsRefused) {
    EXPECT_THAT(refusal("a,b,v\n0,0,0", "lon,lat\n4,50"), mentions("cannot tell", "same names"));
    EXPECT_THAT(refusal("lat,lon,v\n0,0,0", "p,q\n50,4"), mentions("cannot tell", "same names"));
    EXPECT_THAT(refusal("a,b,v\n0,0,0", "lat,lon\n50,4", {"a", "b"}), mentions("cannot tell"));
    EXPECT_THAT(refusal("50,4,7", "lat,lon\n50,4"), mentions("no header", "--coords 2,1"));
    EXPECT_THAT(paired("50,4,7", "lat,lon\n50,4", {"2", "1"}), ElementsAre(4, 50));
    EXPECT_THAT(paired("4,50,7", "lon,lat\n4,50"), ElementsAre(4, 50));
}

TEST_F(TargetColumns, NamesInDifferentUnitsAreRefused) {
    EXPECT_THAT(refusal("easting,northing,v\n0,0,0", "lon,lat\n4,50"),
                mentions("degrees", "projected", "convert"));
    EXPECT_THAT(refusal("lon,lat,v\n0,0,0", "X (m),Y (m)\n1,2"), mentions("degrees", "metres"));
    EXPECT_THAT(refusal("x_m,y_m,v\n0,0,0", "x_ft,y_ft\n1,2"), mentions("feet", "metres"));
    EXPECT_THAT(paired("E,N,v\n0,0,0", "lon,lat,x_m,y_m\n4,50,1,2"), ElementsAre(1, 2));
}

}  // namespace
}  // namespace clarion::io
