#include "geo/far_targets.hpp"

#include <gtest/gtest.h>

namespace clarion::geo {
namespace {

bool is_far(const std::vector<double>& samples, const std::vector<double>& targets, bool lonlat = false,
            std::size_t dimensions = 2) {
    return is_far_from({.coordinates = samples, .dimensions = dimensions}, Targets{targets}, lonlat);
}

TEST(FarTargets, AreAllManySpreadsAway) {
    EXPECT_TRUE(is_far({0, 0, 3, 4}, {200, 0, 0, -200}));
    EXPECT_FALSE(is_far({0, 0, 3, 4}, {200, 0, 0, -40}));
    EXPECT_FALSE(is_far({3, 4, 3, 4}, {200, 0}));
    EXPECT_FALSE(is_far({0, 0, 3, 4}, {}));
    EXPECT_TRUE(is_far({0, 0, 0, 3, 4, 0}, {1, 1, 200}, false, 3));
}

TEST(FarTargets, AreMeasuredAroundTheGlobe) {
    EXPECT_TRUE(is_far({3, 51, 3.1, 51}, {51, 3}, true));
    EXPECT_TRUE(is_far({179.9, -17, -179.9, -17}, {-17, 80}, true));
    EXPECT_FALSE(is_far({179.8, -17, 179.9, -17}, {-179.9, -17}, true));
    EXPECT_FALSE(is_far({0, 89.9, 0, 89.8}, {180, 89.9}, true));
    const std::vector<double> fiji{-179, -17, -179.01, -17};
    EXPECT_FALSE(is_far_from({fiji}, Grid{170, -20, 190, -10}, true));
    EXPECT_TRUE(is_far_from({fiji}, Grid{170, -20, 175, -10}, true));
}

}  // namespace
}  // namespace clarion::geo
