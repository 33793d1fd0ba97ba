#pragma once

// Which kernel blurs an image, and how its work is cut up. Nothing here touches a device.

#include <clarion/blur.hpp>

#include <variant>

namespace clarion::detail {

/// blur_gpu.cl. Lengths count samples, and rows are packed.
struct GpuBlurPlan {
    int group_size;
    int samples_per_item;
    bool aligned;
    int halo;
    int strip_length;
    int strips;
    int band_height;
    int bands;
    std::uint32_t bias;
    std::uint32_t reciprocal;
    int quotient_byte;
};

/// blur_cpu.cl.
struct CpuBlurPlan {
    int small_radius;
    int margin;
    int scratch_length;
    int band_height;
    int bands;
    int bias;
};

/// blur_wide.cl. Runs count pixels.
struct WideBlurPlan {
    int group_size;
    int block_height;
    int column_run;
    int row_run;
};

using BlurPlan = std::variant<GpuBlurPlan, CpuBlurPlan, WideBlurPlan>;

inline constexpr int max_gpu_blur_radius = 127;   // 255 rows of 255 fit in 16 bits.
inline constexpr int max_cpu_blur_radius = 1447;  // 256 times the area fits in 31 bits.

/// Throws an ArgumentError for a shape or options that blur() does not take.
void check_blur(const ImageShape& shape, const BlurOptions& options);

/// Throws an ArgumentError unless the view's rows lie apart and inside its memory.
void check_view(std::string_view role, const ImageView<const std::uint8_t>& view);

/// `buffers_aligned`: the input and the output start on a multiple of 16 bytes.
BlurPlan plan_blur(const Device& device, const ImageShape& shape, const BlurOptions& options,
                   bool buffers_aligned);

}  // namespace clarion::detail
