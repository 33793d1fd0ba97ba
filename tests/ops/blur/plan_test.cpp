#include "ops/blur/plan.hpp"

#include <gtest/gtest.h>

#include <random>

namespace clarion::detail {
namespace {

Device large_gpu() {
    return {.type = DeviceType::gpu,
            .local_memory = 49152,
            .compute_units = 132,
            .max_group_size = 1024,
            .max_group_extent = {1024, 1024, 64}};
}

// The quotient never falls as the sum grows, so it is right everywhere if it is right at every step.
TEST(BlurPlan, TheGpuReciprocalIsExactForEverySum) {
    for (int radius = 1; radius <= max_gpu_blur_radius; ++radius) {
        const auto plan =
            std::get<GpuBlurPlan>(plan_blur(large_gpu(), {500, 500, 3}, {.radius = radius}, true));
        const auto divide = [&](std::uint64_t sum) {
            return sum * plan.reciprocal >> (32 + 8 * plan.quotient_byte);
        };
        const std::uint64_t area = (2 * radius + 1) * (2 * radius + 1);
        for (std::uint64_t quotient = 0; quotient < 256; ++quotient) {
            ASSERT_EQ(divide(quotient * area), quotient) << radius;
            ASSERT_EQ(divide(quotient * area + area - 1), quotient) << radius;
        }
    }
}

TEST(BlurPlan, GpuStripsAndBandsCoverTheImageWithinLaunchLimits) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 5000; ++trial) {
        const std::size_t longest = trial % 10 == 0 ? 99'000'000 : 20'000;
        const ImageShape shape{128 + random() % longest, 128 + random() % longest, 1 + random() % 4};
        const int radius = 1 + static_cast<int>(random() % max_gpu_blur_radius);
        const auto plan = std::get<GpuBlurPlan>(plan_blur(large_gpu(), shape, {.radius = radius}, true));
        ASSERT_GE(plan.halo, (radius + 1) * shape.channels);
        ASSERT_LE(plan.strip_length + 2 * plan.halo, plan.group_size * plan.samples_per_item);
        ASSERT_GE(plan.strips * plan.strip_length, shape.row_length());
        ASSERT_LT((plan.strips - 1) * plan.strip_length, shape.row_length());
        ASSERT_GE(plan.bands * plan.band_height, shape.height);
        ASSERT_LT((plan.bands - 1) * plan.band_height, shape.height);
        ASSERT_LE(plan.bands, 65535);
    }
}

TEST(BlurPlan, ASmallGpuGetsTheKernelThatNeedsNoLocalMemory) {
    Device small = large_gpu();
    small.local_memory = 16384;
    EXPECT_TRUE(std::holds_alternative<WideBlurPlan>(plan_blur(small, {500, 500, 3}, {}, true)));
}

}  // namespace
}  // namespace clarion::detail
