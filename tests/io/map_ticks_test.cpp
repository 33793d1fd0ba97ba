#include "io/plot/ticks.hpp"

#include <cmath>
#include <random>

#include "support/support.hpp"

namespace clarion::test {
namespace {

using io::TickUnit;

std::string tick_labels(double low, double high, double parts, TickUnit unit = TickUnit::plain) {
    std::string labels;
    for (const io::Tick& tick : io::round_ticks(low, high, parts, unit))
        labels.append(tick.label).append(" ");
    return labels;
}

TEST(MapTicks, AreRoundAndAsLongAsNeeded) {
    EXPECT_EQ(tick_labels(113, 1839, 5), "500 1000 1500 ");
    EXPECT_EQ(tick_labels(-0.1, 0.3, 5), "-0.1 0 0.1 0.2 0.3 ");
    EXPECT_EQ(tick_labels(5'700'000.1, 5'700'001.2, 3), "5700000.5 5700001.0 ");
    EXPECT_EQ(tick_labels(0, 1.1e300, 3), "0 5e+299 1.0e+300 ");
    EXPECT_EQ(tick_labels(0.1, 0.1, 5), "0.1 ");
    EXPECT_EQ(tick_labels(170, 190, 4, TickUnit::longitude), "170°E 175°E 180° 175°W 170°W ");
    EXPECT_EQ(tick_labels(-90, 90, 4, TickUnit::latitude), "60°S 0° 60°N ");
    EXPECT_EQ(io::range_label(113.26, 1838.9), "113 to 1839");
    EXPECT_EQ(io::range_label(-0.0314, 1838.9), "-0.031 to 1839");
    EXPECT_EQ(io::range_label(1000.01, 1000.02999), "1000.0100 to 1000.0300");
}

TEST(MapTicks, LieInTheRangeAndReadAsTheirValues) {
    std::mt19937 random(7);
    std::uniform_real_distribution<double> share;
    for (int round = 0; round < 2000; ++round) {
        const double size =
            std::pow(10.0, round % 2 == 0 ? 580 * share(random) - 285 : 20 * share(random) - 8);
        const double low = size * (2 * share(random) - 1);
        const double high = low + size * std::pow(10.0, 1 - 13 * share(random));
        const auto ticks = io::round_ticks(low, high, 10);
        EXPECT_THAT(ticks.size(), testing::AllOf(testing::Ge(3U), testing::Le(11U)));
        const double slack = (high - low) / 1000;
        for (const io::Tick& tick : ticks) {
            EXPECT_THAT(tick.value, testing::AllOf(testing::Ge(low - slack), testing::Le(high + slack)));
            EXPECT_NEAR(std::stod(tick.label), tick.value, slack);
        }
    }
}

}  // namespace
}  // namespace clarion::test
