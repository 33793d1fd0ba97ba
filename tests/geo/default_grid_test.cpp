#include "geo/default_grid.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace clarion::geo {
namespace {

void expect_sensible(const std::vector<double>& xy, bool lonlat) {
    SCOPED_TRACE(fmt::format("{}", fmt::join(xy, " ")));
    const auto [cell, extent] = default_grid(xy, lonlat);
    EXPECT_THAT(fmt::format("{:.14e}", cell), testing::ContainsRegex("^[125]\\.0+e"));
    const double width = (extent.x_max - extent.x_min) / cell;
    const double height = (extent.y_max - extent.y_min) / cell;
    EXPECT_NEAR(width, std::round(width), 0.01);
    EXPECT_NEAR(height, std::round(height), 0.01);
    EXPECT_THAT(width * height, testing::AllOf(testing::Gt(1000), testing::Lt(700'000)));
    for (std::size_t i = 0; i < xy.size(); i += 2) {
        const double turns = lonlat ? std::floor((xy[i] - extent.x_min) / 360) : 0;
        EXPECT_THAT(xy[i] - 360 * turns,
                    testing::AllOf(testing::Ge(extent.x_min), testing::Le(extent.x_max)));
        EXPECT_THAT(xy[i + 1], testing::AllOf(testing::Ge(extent.y_min), testing::Le(extent.y_max)));
    }
    if (lonlat) {
        EXPECT_LE(std::max(-extent.y_min, extent.y_max), 90);
        EXPECT_LE(extent.x_max - extent.x_min, 360.5);
    }
}

TEST(DefaultGrid, HasRoundCellsAroundAnySamples) {
    std::mt19937 random(7);
    const auto between = [&](double low, double high) {
        return std::uniform_real_distribution(low, high)(random);
    };
    for (int trial = 0; trial < 2000; ++trial) {
        const bool lonlat = trial % 2 == 0;
        const double spread = std::pow(10, lonlat ? between(-8, 3) : between(-12, 12));
        const double x = lonlat ? between(-180, 360) : between(-1e7, 1e7);
        const double y = lonlat ? between(-100, 100) : between(-1e7, 1e7);
        std::vector<double> xy;
        for (int i = 0; i <= trial % 7; ++i) {
            const double east = x + (trial % 5 == 0 ? 0 : spread * between(-1, 1));
            const double north = y + (trial % 3 == 0 ? 0 : spread * between(-1, 1));
            xy.push_back(lonlat ? std::remainder(east, 360) : east);
            xy.push_back(lonlat ? std::clamp(north, -90.0, 90.0) : north);
        }
        expect_sensible(xy, lonlat);
    }
    expect_sensible({0, 0}, false);
}

TEST(DefaultGrid, TakesTheShortWayAcrossAMeridian) {
    const Grid pacific = bounding_box(std::vector<double>{178, -17, -179, -16}, true);
    EXPECT_EQ(std::pair(pacific.x_min, pacific.x_max), std::pair(178.0, 181.0));
    const Grid greenwich = bounding_box(std::vector<double>{358, 50, 1, 51}, true);
    EXPECT_EQ(std::pair(greenwich.x_min, greenwich.x_max), std::pair(-2.0, 1.0));
    EXPECT_EQ(bounding_box(std::vector<double>{178, -17, -179, -16}, false).x_min, -179);
}

TEST(DefaultGrid, CoversThePoleThatSamplesRing) {
    const Grid cap = default_grid(std::vector<double>{0, -85, 120, -86, -120, -84}, true).extent;
    EXPECT_EQ(std::tuple(cap.x_min, cap.x_max, cap.y_min), std::tuple(-180.0, 180.0, -90.0));
    EXPECT_LT(cap.y_max, -80);

    const Grid wide = default_grid(std::vector<double>{0, 40, 120, 70, -120, 60}, true).extent;
    EXPECT_EQ(std::tuple(wide.x_min, wide.y_min, wide.x_max, wide.y_max),
              std::tuple(-180.0, 38.0, 180.0, 90.0));
    EXPECT_LT(default_grid(std::vector<double>{-100, 70, 100, 75}, true).extent.y_max, 90);
}

TEST(DefaultGrid, AnArcNearAPoleGetsLittleMarginInLatitude) {
    EXPECT_LT(default_grid(std::vector<double>{0, -80, 170, -81}, true).extent.y_max, -76);
}

}  // namespace
}  // namespace clarion::geo
