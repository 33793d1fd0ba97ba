#include "ops/blur/gpu/plan.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "ops/common/vendor.hpp"

namespace clarion::detail {

namespace {

constexpr std::uint64_t largest_word = std::numeric_limits<std::uint32_t>::max();

// Past these, blur_wide.cl is quicker on an H100.
constexpr int max_integer_radius = 1024;
constexpr int max_float_radius = 31;
constexpr double max_halo_share = 0.3;

bool fits_unfolded(const BlurAxis& axis, int max_radius) {
    return axis.length == 2 * axis.radius + 1 && axis.radius <= max_radius;
}

int samples_per_item(const BlurJob& job) {
    return GpuIntegerPlan::item_bytes / job.sample_bytes();
}

/// A sum shares its word with the count of its missing samples. False if no word holds both.
bool plan_words(GpuIntegerPlan& plan, const BlurJob& job) {
    const std::uint64_t largest_column = job.largest_term() * job.y.length;
    plan.dividend_bytes = job.largest_sum() > largest_word || job.sample_bytes() == 4 ? 8 : 4;
    plan.paired_sums =
        job.type.scalar == Scalar::uint8 && !job.weighted && job.y.length <= (job.has_gaps() ? 255 : 257);
    if (!job.has_gaps()) {
        plan.sum_bytes = plan.dividend_bytes;
        plan.column_bytes = largest_column > largest_word ? 8 : 4;
        return true;
    }
    plan.small_sums = job.largest_sum() <= 800'000;
    // Each bit of the count takes one more for the sum.
    const auto count_bits = [&](int word_bytes) { return 4 * (word_bytes - job.sample_bytes()); };
    plan.sum_bytes = job.area() >> count_bits(4) == 0 ? 4 : 8;
    plan.count_bits = plan.sum_bytes > plan.dividend_bytes ? 32 : count_bits(plan.sum_bytes);
    plan.column_bytes = job.y.length >> count_bits(4) == 0 ? 4 : 8;
    plan.column_count_bits = plan.column_bytes == 4 ? count_bits(4) : plan.count_bits;
    // A count cannot stand for a colour's own weight.
    return !job.weighted && job.area() >> plan.count_bits == 0;
}

/// False if no group that the device allows spans enough of a row.
bool plan_strips(GpuIntegerPlan& plan, const Device& device, const BlurJob& job) {
    const int per_item = samples_per_item(job);
    const int halo = round_up((job.x.radius + 1) * job.channels, per_item);
    const auto device_allows = [&](std::size_t group_size) {
        const std::size_t sums = per_item + 1 + (is_nvidia_gpu(device) ? 0 : job.channels);
        return group_size <= device.max_group_size &&
               group_size * (sums * plan.sum_bytes + GpuIntegerPlan::item_bytes) <= device.local_memory;
    };
    if (8 * halo > plan.group_size * per_item && device_allows(std::size_t{2} * plan.group_size))
        plan.group_size *= 2;
    const int span = plan.group_size * per_item;
    if (!device_allows(plan.group_size) || halo > max_halo_share * span) return false;

    plan.tiling.halo = halo;
    plan.tiling.strip_length =
        round_up(divide_up(job.row_length(), divide_up(job.row_length(), span - 2 * halo)), per_item);
    plan.strips = divide_up(job.row_length(), plan.tiling.strip_length);
    return true;
}

/// As many groups as run at once. Each band starts by summing a whole window of rows: a tall window is
/// better off with the table, which costs a reading of the image.
void plan_bands(GpuIntegerPlan& plan, const Device& device, const BlurJob& job) {
    constexpr int most_whole_bands = 32;
    constexpr int items_per_unit = 512;
    const bool tall = job.y.length > 64;
    const int groups = static_cast<int>(device.compute_units) * items_per_unit / plan.group_size;
    const int height = std::max(
        {divide_up(job.rows, std::max(1, groups / plan.strips)), job.y.length / most_whole_bands, 4});
    plan.tiling.band_height = height;
    plan.bands = divide_up(job.rows, height);

    const int whole_bands = job.y.length / height;
    const std::size_t words_per_item = samples_per_item(job) *
                                       (!plan.paired_sums ? 4
                                        : job.has_gaps()  ? 3
                                                          : 2) /
                                       4;
    const std::size_t bytes =
        2 * words_per_item * plan.column_bytes * plan.group_size * plan.strips * (plan.bands + whole_bands);
    if (!tall || whole_bands == 0 || bytes > device.max_allocation) return;
    plan.tiling.whole_bands = whole_bands;
    plan.totalled_bands = plan.bands + whole_bands;
    plan.table_bytes = bytes;
}

/// With M = ceil(2^k / area), sum * M >> k is exact while sum * area <= 2^k. A sum is under 256 * area,
/// so k = 32 serves up to an area of 4096, and k = 40 up to 65,536. The quotient is a whole byte of the
/// product either way, which costs nothing to pick out.
void plan_reciprocal(GpuIntegerPlan& plan, const BlurJob& job) {
    if (job.type.scalar != Scalar::uint8 || job.weighted || job.has_gaps() || job.border == Border::shrink ||
        job.area() == 1 || job.area() > 65536)
        return;
    plan.quotient_byte = job.area() <= 4096 ? 0 : 1;
    plan.reciprocal =
        static_cast<std::uint32_t>((std::uint64_t{1} << (32 + 8 * plan.quotient_byte)) / job.area() + 1);
}

struct FloatTile {
    int group_size;
    int width;
};

/// The better first. Narrow tiles keep more groups at work, and wide ones spend less on their margins. The
/// widths give every work-item as much to do: in the narrow ones along columns, and in the wide ones along
/// rows.
std::array<FloatTile, 2> float_tiles(const BlurJob& job) {
    const auto spanning = [&](int group_size, int samples) {
        return FloatTile{group_size, samples / job.channels - 2 * job.x.radius};
    };
    const int radius = std::max(job.x.radius, job.y.radius);
    const int margins = 2 * job.x.radius * job.channels;
    if (job.has_gaps()) {
        // Terms are twice as large.
        const FloatTile narrow = spanning(128, margins <= 64 ? 256 : 0);
        return {margins <= 40 ? narrow : spanning(256, margins <= 96 ? 512 : 672), narrow};
    }
    if (radius <= 7) return {spanning(128, radius <= 2 ? 256 : 512), spanning(128, 256)};
    return {FloatTile{256, 1024 / job.channels}, FloatTile{256, 512 / job.channels}};
}

/// With the first of the tiles that fits, with margins of `radius`.
std::optional<GpuFloatPlan> plan_tiles(const Device& device, const BlurJob& job,
                                       std::span<const FloatTile> tiles, int radius) {
    constexpr int run = GpuFloatPlan::run;
    // llvmpipe takes minutes to compile its unrolled windows.
    if (!job.has_floats() || is_llvmpipe(device)) return std::nullopt;

    const std::size_t term_bytes = job.sample_bytes() * (job.has_gaps() ? 2 : 1);
    GpuFloatPlan plan{.skipped_rows = job.origin % run};
    const auto fits = [&](const FloatTile& tile) {
        plan.group_size = tile.group_size;
        plan.tile_width = tile.width / run * run;
        // An odd multiple of 16 bytes spreads the eight phases over all 32 banks.
        const int step = static_cast<int>(16 / term_bytes);
        plan.phase_length =
            round_up(divide_up(plan.tile_width + 2 * radius, run) * job.channels + step, 2 * step) - step;
        return plan.tile_width > 0 && std::cmp_less_equal(plan.group_size, device.max_group_size) &&
               term_bytes * run * run * plan.phase_length < device.local_memory;
    };
    if (std::ranges::none_of(tiles, fits)) return std::nullopt;
    plan.tiles_across = divide_up(job.x.size, plan.tile_width);
    plan.tiles_down = divide_up(plan.skipped_rows + job.rows, run);
    return plan;
}

}  // namespace

std::optional<GpuIntegerPlan> plan_gpu_integers(const Device& device, const BlurJob& job) {
    if (job.has_floats() || job.x.radius >= job.x.size || !fits_unfolded(job.x, max_integer_radius) ||
        !fits_unfolded(job.y, max_integer_radius) ||
        job.y.size * GpuIntegerPlan::seam_bytes > device.max_allocation) {
        return std::nullopt;
    }
    GpuIntegerPlan plan;
    if (!plan_words(plan, job) || !plan_strips(plan, device, job)) return std::nullopt;
    plan_bands(plan, device, job);
    plan_reciprocal(plan, job);
    return plan;
}

std::optional<GpuFloatPlan> plan_gpu_floats(const Device& device, const BlurJob& job) {
    if (!fits_unfolded(job.x, max_float_radius) || !fits_unfolded(job.y, max_float_radius))
        return std::nullopt;
    return plan_tiles(device, job, float_tiles(job), job.x.radius);
}

std::optional<GpuFloatPlan> plan_general_gpu_floats(const Device& device, const BlurJob& job) {
    const int pixels = 512 / job.channels;
    return plan_tiles(device, job,
                      std::array<FloatTile, 3>{{{128, pixels}, {128, pixels / 2}, {128, pixels / 8}}},
                      max_float_radius);
}

}  // namespace clarion::detail
