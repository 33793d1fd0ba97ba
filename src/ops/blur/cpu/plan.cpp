#include "ops/blur/cpu/plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace clarion::detail {

namespace {

constexpr int float_run = 4;
constexpr int count_lanes = 16;
constexpr int most_tiles_per_core = 4;
constexpr std::size_t scratch_per_core = 64U << 20U;

int folded_length(const BlurAxis& axis) {
    return 2 * axis.radius + 1;
}

bool sums_hold(const BlurJob& job, int bytes) {
    const std::uint64_t values = std::uint64_t{1} << 8 * bytes;
    // With gaps, sums are divided as signed, about the middle of the samples' range.
    if (job.has_gaps() && ((job.largest_term() + 1) * job.area() > values || job.area() >> 4 * bytes != 0))
        return false;
    return job.largest_sum() < values - 1;  // Division may add one.
}

int narrowest_sum_bytes(const BlurJob& job) {
    int bytes = least_sum_bytes(job);
    while (bytes < 8 && !sums_hold(job, bytes)) bytes *= 2;
    return bytes;
}

/// Whole windows, enough of them that the two radii which a tile sums besides cost little.
int tile_width(const BlurJob& job) {
    const int cached = (job.has_floats() ? 16384 : 32768) / job.channels;
    const int length = folded_length(job.x);
    const int width = round_up(std::max(cached, std::min(16 * length, 1 << 19)), length);
    if (job.x.has_repeats() || width + length > job.x.size) return job.x.size;
    return round_up(divide_up(job.x.size, divide_up(job.x.size, width)), length);
}

/// How many rows a tile sums before its first window is whole.
int rows_to_start(const BlurJob& job) {
    return folded_length(job.y) + (job.y.inner_repeats != 0 ? job.y.size : 0);
}

/// Gives every core as many tiles as the others. Several each even out a busy machine, if they start quickly.
int band_height(const BlurJob& job, int rows, int tiles_across, int cores) {
    const int tiles = cores * std::clamp(rows / cores / (8 * rows_to_start(job)), 1, most_tiles_per_core);
    const int bands = tiles_across >= most_tiles_per_core * cores ? 1 : tiles / std::gcd(tiles, tiles_across);
    return round_up(std::max(divide_up(rows, bands), 8), float_run);
}

/// Balances the rows that a window takes one by one against the chunks that it takes whole.
int chunk_height(const BlurJob& job) {
    return round_up(std::max(64, static_cast<int>(std::sqrt(folded_length(job.y)))), float_run);
}

ChunkTable chunk_table(const BlurJob& job, int lanes, int bands) {
    const int height = chunk_height(job);
    int start = job.top - job.y.radius;
    int end = job.top + job.rows + job.y.radius;
    const int anchor = start - job.origin % height;
    if (job.y.inner_repeats != 0) {
        start = std::min(start, 0);
        end = std::max(end, job.y.size);
    }
    const int first = start + ((anchor - start) % height + height) % height;
    // Floats are summed the same way however their rows are cut up.
    const bool saves_time =
        job.has_floats() || std::int64_t{bands} * (rows_to_start(job) - 2 * height) > end - first;
    const bool wanted = rows_to_start(job) > 6 * height && saves_time;
    return {.first = first,
            .chunk_height = height,
            .chunks = wanted ? (end - first) / height : 0,
            .stride = round_up(job.row_length(), lanes) + lanes};
}

}  // namespace

int least_sum_bytes(const BlurJob& job) {
    return job.has_floats() ? 8 : std::min(job.sample_bytes() * (job.weighted ? 4 : 2), 8);
}

CpuBlurPlan plan_cpu_blur(const Device& device, const BlurJob& job) {
    CpuBlurPlan plan{};
    plan.sum_bytes = narrowest_sum_bytes(job);
    plan.lanes = job.has_floats() ? 4 : 16;

    CpuTiling& tiling = plan.tiling;
    tiling.top = job.top;
    tiling.bottom = job.top + job.rows;
    tiling.tile_width = tile_width(job);
    const int vector = job.has_gaps() ? count_lanes : plan.lanes;
    tiling.line_length =
        round_up((tiling.tile_width + folded_length(job.x)) * job.channels, vector) + 2 * vector;
    const std::size_t line_length = tiling.line_length;
    plan.counts_per_worker = job.has_gaps() ? count_lanes + 2 * line_length : 0;

    if (job.has_floats()) {
        const int fitting = static_cast<int>(scratch_per_core / 2 / sizeof(double) / line_length);
        plan.block_runs = std::max(std::min({2 * job.y.radius / float_run, chunk_height(job), fitting}), 1);
        plan.first_run = job.origin / float_run % plan.block_runs;
        tiling.skipped = job.origin % float_run;
        plan.scratch_per_worker = (9 + plan.block_runs) * line_length;
    } else {
        plan.scratch_per_worker = plan.lanes + 2 * line_length;
    }

    const int cores = static_cast<int>(device.compute_units);
    const int across = divide_up(job.x.size, tiling.tile_width);
    const int rows = tiling.skipped + job.rows;
    tiling.band_height = band_height(job, rows, across, cores);
    const int bands = divide_up(rows, tiling.band_height);
    tiling.tiles = across * bands;
    plan.table = chunk_table(job, plan.lanes, bands);

    const std::size_t room = std::min<std::size_t>(cores * scratch_per_core, device.max_allocation / 2);
    const int affordable = static_cast<int>(std::clamp<std::size_t>(
        room / (plan.scratch_per_worker * plan.sum_bytes), 1, most_tiles_per_core * cores));
    plan.workers = std::min(tiling.tiles, affordable < cores ? affordable : affordable / cores * cores);
    return plan;
}

bool is_runnable(const CpuBlurPlan& plan, const Device& device, const BlurJob& job) {
    const bool needs_doubles = job.sample_bytes() >= 4;
    // A count cannot stand for a colour's own weight.
    const bool can_count = !job.weighted && job.area() <= std::numeric_limits<std::int32_t>::max();
    // Only a window hundreds of thousands of pixels wide makes a line too long for a device.
    return (device.fp64 || !needs_doubles) && (can_count || !job.has_gaps()) &&
           plan.scratch_per_worker * plan.sum_bytes <= device.max_allocation;
}

}  // namespace clarion::detail
