#include "ops/blur/gpu/plan.hpp"

#include <gtest/gtest.h>

#include <random>

namespace clarion::detail {
namespace {

Device large_gpu() {
    return {.type = DeviceType::gpu,
            .local_memory = 49152,
            .max_allocation = 20ULL << 30U,
            .compute_units = 132,
            .max_group_size = 1024,
            .max_group_extent = {1024, 1024, 64}};
}

BlurJob whole_image(DType type, const ImageShape& shape, const BlurOptions& options) {
    return make_job(type, shape, shape.height, {}, options);
}

// The quotient never falls as the sum grows, so it is right everywhere if it is right at every step.
TEST(BlurPlan, TheGpuReciprocalIsExactForEverySum) {
    int checked = 0;
    for (int radius_x = 0; radius_x <= 160; ++radius_x) {
        for (int radius_y = radius_x; radius_y <= 160; ++radius_y) {
            const BlurJob job = whole_image(dtype_of<std::uint8_t>, {500, 500, 3},
                                            {.radius = radius_x, .radius_y = radius_y});
            const GpuIntegerPlan plan = plan_gpu_integers(large_gpu(), job).value_or(GpuIntegerPlan{});
            if (plan.quotient_byte < 0) continue;
            const auto divide = [&](std::uint64_t sum) {
                return sum * plan.reciprocal >> (32 + 8 * plan.quotient_byte);
            };
            for (std::uint64_t quotient = 0; quotient < 256; ++quotient) {
                if (divide(quotient * job.area()) != quotient ||
                    divide((quotient + 1) * job.area() - 1) != quotient)
                    FAIL() << "area " << job.area();
            }
            ++checked;
        }
    }
    EXPECT_GT(checked, 8000);
}

TEST(BlurPlan, GpuStripsAndBandsCoverTheImageWithinLaunchLimits) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 5000; ++trial) {
        const std::size_t longest = trial % 10 == 0 ? 99'000'000 : 20'000;
        const ImageShape shape{128 + random() % longest, 128 + random() % longest, 1 + random() % 4};
        const BlurJob job = whole_image(trial % 2 == 0 ? dtype_of<std::uint8_t> : dtype_of<std::uint16_t>,
                                        shape, {.radius = static_cast<int>(random() % 128)});
        const GpuIntegerPlan plan = plan_gpu_integers(large_gpu(), job).value_or(GpuIntegerPlan{});
        ASSERT_GE(plan.tiling.halo, (job.x.radius + 1) * job.channels);
        ASSERT_LE((plan.tiling.strip_length + 2 * plan.tiling.halo) * job.sample_bytes(),
                  plan.group_size * GpuIntegerPlan::item_bytes);
        ASSERT_GE(plan.strips * plan.tiling.strip_length, shape.row_length());
        ASSERT_LT((plan.strips - 1) * plan.tiling.strip_length, shape.row_length());
        ASSERT_GE(plan.bands * plan.tiling.band_height, shape.height);
        ASSERT_LT((plan.bands - 1) * plan.tiling.band_height, shape.height);
        ASSERT_LE(plan.bands, 65535);
    }
}

TEST(BlurPlan, ASmallGpuGetsTheKernelsThatNeedLittleLocalMemory) {
    Device small = large_gpu();
    small.local_memory = 16384;
    EXPECT_FALSE(plan_gpu_integers(small, whole_image(dtype_of<std::uint8_t>, {500, 500, 3}, {})));
    EXPECT_FALSE(plan_gpu_floats(small, whole_image(dtype_of<float>, {500, 500, 3}, {.radius = 25})));
}

}  // namespace
}  // namespace clarion::detail
