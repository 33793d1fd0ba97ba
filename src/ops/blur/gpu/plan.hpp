#pragma once

// Which GPU-shaped kernel takes a job, and how its work is cut up. Nothing here touches a device.

#include <optional>

#include "ops/blur/job.hpp"

namespace clarion::detail {

/// blur_gpu_integers.cl, which says what the members mean. Lengths count samples.
struct GpuIntegerPlan {
    static constexpr int item_bytes = 32;
    static constexpr std::size_t seam_bytes = 128;

    struct Tiling {
        int halo = 0;
        int strip_length = 0;
        int band_height = 0;
        int whole_bands = 0;
    };

    int group_size = 128;
    bool paired_sums = false;
    bool small_sums = false;
    int sum_bytes = 4;
    int column_bytes = 4;
    int dividend_bytes = 4;
    int count_bits = 0;
    int column_count_bits = 0;
    Tiling tiling;
    int strips = 0;
    int bands = 0;
    int totalled_bands = 0;
    std::size_t table_bytes = 0;
    int quotient_byte = -1;
    std::uint32_t reciprocal = 0;
};

/// blur_gpu_floats.cl.
struct GpuFloatPlan {
    static constexpr int run = 8;

    int group_size = 0;
    int tile_width = 0;
    int phase_length = 0;
    int skipped_rows = 0;
    int tiles_across = 0;
    int tiles_down = 0;
};

/// Nothing where the job is left to blur_wide.cl.
std::optional<GpuIntegerPlan> plan_gpu_integers(const Device& device, const BlurJob& job);
std::optional<GpuFloatPlan> plan_gpu_floats(const Device& device, const BlurJob& job);

/// With tiles that take any radius that plan_gpu_floats() does.
std::optional<GpuFloatPlan> plan_general_gpu_floats(const Device& device, const BlurJob& job);

}  // namespace clarion::detail
