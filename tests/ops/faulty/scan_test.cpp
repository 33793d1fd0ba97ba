#include <clarion/histogram.hpp>
#include <clarion/scan.hpp>

#include "ops/faulty/faulty_test.hpp"

namespace clarion::test {
namespace {

using ScanOnAFaultyDriver = OnAFaultyDriver;
using HistogramOnAFaultyDriver = OnAFaultyDriver;

TEST_F(ScanOnAFaultyDriver, RefusesWhereACarryIsLost) {
    const Miscompiling driver(context, "round == 0 ?", "round <= 1 ?");
    std::vector values{1, 2, 3};
    EXPECT_THAT(message_of([&] { scan_into(context, values, values); }), refuses("scan"));
    EXPECT_THAT(values, testing::ElementsAre(1, 2, 3));
}

TEST_F(HistogramOnAFaultyDriver, RefusesWhereAnEdgeIsInTheWrongBin) {
    const Miscompiling driver(context, "<= offsets", "< offsets");
    EXPECT_THAT(message_of([&] {
                    return histogram(context, std::vector{1}, 2, {0, 2});
                }),
                refuses("histogram"));
}

}  // namespace
}  // namespace clarion::test
