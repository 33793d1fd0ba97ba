#include "ops/blur/plan.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include <algorithm>

namespace clarion::detail {

namespace {

constexpr std::size_t max_side = 100'000'000;  // Leaves the kernels' int indices room for any window.

int divide_up(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

int round_up(int value, int multiple) {
    return divide_up(value, multiple) * multiple;
}

/// The image and the window in the kernels' own types.
struct Job {
    int width;
    int height;
    int channels;
    int radius;
    Rounding rounding;

    [[nodiscard]] int row_length() const { return width * channels; }
    [[nodiscard]] int area() const { return (2 * radius + 1) * (2 * radius + 1); }
    [[nodiscard]] int bias() const { return rounding == Rounding::nearest ? area() / 2 : 0; }
};

constexpr int gpu_group_size = 128;
constexpr int gpu_samples_per_item = 32;

bool suits_gpu_kernel(const Device& device, const Job& job) {
    const std::size_t local_words = gpu_group_size * (gpu_samples_per_item + 1 + job.channels);
    return job.radius >= 1 && job.radius <= max_gpu_blur_radius && job.radius < job.height &&
           device.max_group_size >= gpu_group_size &&
           device.local_memory >= local_words * sizeof(std::uint32_t);
}

GpuBlurPlan plan_gpu(const Device& device, const Job& job, bool buffers_aligned) {
    constexpr int cache_line = 128;
    GpuBlurPlan plan{
        .group_size = gpu_group_size,
        .samples_per_item = gpu_samples_per_item,
        .aligned = buffers_aligned && job.row_length() % gpu_samples_per_item == 0,
        .halo = round_up((job.radius + 1) * job.channels, cache_line),
    };
    plan.strips = divide_up(job.row_length(), gpu_group_size * gpu_samples_per_item - 2 * plan.halo);
    plan.strip_length = round_up(divide_up(job.row_length(), plan.strips), cache_line);

    // As many groups as run at once. Each band starts by summing a whole window of rows, so a large
    // window is better off with fewer and taller ones.
    const int groups = static_cast<int>(device.compute_units) * (job.radius <= 16 ? 4 : 3);
    plan.band_height = std::max(divide_up(job.height, std::max(1, groups / plan.strips)), 4);
    plan.bands = divide_up(job.height, plan.band_height);

    // With M = ceil(2^k / area), sum * M >> k is exact while sum * area <= 2^k. A sum is under 256 * area,
    // so k = 32 serves up to an area of 4096, and k = 40 up to 65,536. The quotient is a whole byte of the
    // product either way, which costs nothing to pick out.
    plan.quotient_byte = job.area() <= 4096 ? 0 : 1;
    plan.reciprocal =
        static_cast<std::uint32_t>((std::uint64_t{1} << (32 + 8 * plan.quotient_byte)) / job.area() + 1);
    plan.bias = job.bias();
    return plan;
}

CpuBlurPlan plan_cpu(const Device& device, const Job& job) {
    constexpr int lanes = 16;
    CpuBlurPlan plan{.small_radius = job.radius <= 7 ? job.radius : 0,
                     .margin = round_up((job.radius + 1) * job.channels, lanes),
                     .bias = job.bias()};
    plan.scratch_length = round_up(job.row_length(), lanes) + 2 * plan.margin;

    // Several bands to a core even out a busy machine, but each starts by summing a whole window of rows.
    const int cores = static_cast<int>(device.compute_units);
    const int bands_per_core = std::clamp(job.height / cores / (8 * (2 * job.radius + 1)), 1, 4);
    plan.band_height = std::max(divide_up(job.height, cores * bands_per_core), 8);
    plan.bands = divide_up(job.height, plan.band_height);
    return plan;
}

WideBlurPlan plan_wide(const Device& device, const Job& job, KernelShape shape) {
    const bool for_gpu = shape == KernelShape::gpu;
    const std::size_t block_bytes = for_gpu ? 64U << 20U : 8U << 20U;
    const std::size_t block_rows = block_bytes / (sizeof(std::uint64_t) * job.row_length());
    return {
        .group_size = for_gpu ? static_cast<int>(std::min<std::size_t>(32, device.max_group_size)) : 1,
        .block_height = static_cast<int>(std::clamp<std::size_t>(block_rows, 1, job.height)),
        .column_run =
            for_gpu ? 1 : std::max(64, divide_up(job.width, static_cast<int>(device.compute_units))),
        // A run starts by summing a whole window, so it is not much shorter than one.
        .row_run = for_gpu ? std::max({64, job.radius / 2, job.width / 32768}) : job.width,
    };
}

}  // namespace

void check_blur(const ImageShape& shape, const BlurOptions& options) {
    if (options.radius < 0 || options.radius > max_blur_radius) {
        throw ArgumentError(
            fmt::format("blur(): the radius must be 0 to {}, but is {}", max_blur_radius, options.radius));
    }
    if (shape.channels < 1 || shape.channels > 4) {
        throw ArgumentError(
            fmt::format("blur(): an image has 1 to 4 channels, but this has {}", shape.channels));
    }
    if (shape.width > max_side || shape.height > max_side) {
        throw ArgumentError(fmt::format("blur(): {}x{} is over the limit of {} pixels a side", shape.width,
                                        shape.height, max_side));
    }
    if (options.alpha == Alpha::weighted && shape.channels % 2 != 0) {
        throw ArgumentError(fmt::format("blur(): weighted alpha needs 2 or 4 channels, but the image has {}",
                                        shape.channels));
    }
}

void check_view(std::string_view role, const ImageView<const std::uint8_t>& view) {
    if (view.shape.size() == 0) return;
    const std::size_t length = view.shape.row_length();
    if (view.row_stride() < length) {
        throw ArgumentError(fmt::format("blur(): the {}'s stride of {} is less than a row's {} samples", role,
                                        view.stride, length));
    }
    if (view.samples.size() < length ||
        (view.samples.size() - length) / view.row_stride() < view.shape.height - 1) {
        throw ArgumentError(
            fmt::format("blur(): the {} has {} samples, too few for {} rows of {} with a stride of {}", role,
                        view.samples.size(), view.shape.height, length, view.row_stride()));
    }
}

BlurPlan plan_blur(const Device& device, const ImageShape& shape, const BlurOptions& options,
                   bool buffers_aligned) {
    const Job job{static_cast<int>(shape.width), static_cast<int>(shape.height),
                  static_cast<int>(shape.channels), options.radius, options.rounding};
    const KernelShape kernel_shape = resolve(options.kernel_shape, device);
    if (options.alpha == Alpha::independent && job.radius < job.width) {
        if (kernel_shape == KernelShape::cpu && job.radius <= max_cpu_blur_radius)
            return plan_cpu(device, job);
        if (kernel_shape == KernelShape::gpu && suits_gpu_kernel(device, job)) {
            return plan_gpu(device, job, buffers_aligned);
        }
    }
    return plan_wide(device, job, kernel_shape);
}

}  // namespace clarion::detail
