#include "ops/idw/tiled_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "ops/common/vendor.hpp"

namespace clarion::detail::shepard {
namespace {

/// What the tiled kernel's work-items look like.
struct Shape {
    std::size_t lanes;
    std::size_t across;  ///< In vectors of `lanes` targets.
    std::size_t down;
    std::size_t unroll;
    std::size_t group_size;
    std::size_t targets_per_unit;  ///< In one launch, for each compute unit.
};

/// Each shape takes as many targets as leave their sums in registers.
Shape choose_shape(const Device& device, const Job& job, std::size_t columns) {
    const bool single = job.options.precision == Precision::float32;
    const bool grid = job.targets.is_grid();
    if (has_cpu_shape(device, job.options)) {
        const std::size_t vectors = std::max<std::size_t>(1, (grid ? 4 : 2) / columns);
        return {.lanes = single ? 8U : 4U,
                .across = grid ? 1 : vectors,
                .down = grid ? vectors : 1,
                .unroll = 4,
                .group_size = 1,
                .targets_per_unit = 32768};
    }
    const bool light = single && columns == 1;
    const std::size_t across = grid ? (light ? 3 : 2) : (single ? 4 : 2);
    const std::size_t down = grid ? (single && columns <= 2 ? 4 : 2) : 1;
    // Unrolling further hides a GPU's wait for samples; elsewhere it would only slow the build.
    const bool long_turn = single && !grid && device.type == DeviceType::gpu;
    return {.lanes = 1,
            .across = across,
            .down = down,
            .unroll = long_turn ? (light ? 16U : 8U) : 4U,
            .group_size = std::min<std::size_t>(128, device.max_group_size),
            .targets_per_unit = light ? 18432U : 8192U};
}

}  // namespace

std::optional<TiledPlan> plan_tiled_pass(const Device& device, const Job& job) {
    if (job.options.lonlat || job.leave_one_out) return std::nullopt;
    const double power = job.options.power;
    const bool single = job.options.precision == Precision::float32;
    const int octaves = weight_octaves(job.options.precision);
    // Beyond this, weights leave their range as soon as distances differ by a few thousand times.
    if (power > octaves / 6.0 || !std::isnormal(job.longest_distance)) return std::nullopt;

    // The longest distance gets the least weight allowed, short of overflowing a product of two squares.
    const int longest_octave = static_cast<int>(octaves / std::max(power, 4.0));
    const double scale = std::ldexp(1.0, longest_octave - std::ilogb(job.longest_distance) - 1);
    if (!std::isnormal(scale)) return std::nullopt;

    const std::size_t columns = std::bit_ceil(job.columns.size());
    const Shape shape = choose_shape(device, job, columns);
    const bool share_reciprocal = power == 2 && columns <= 2;
    const std::size_t patch_width = shape.across * shape.lanes;

    const std::size_t bytes_per_target = sizeof(double) * std::max<std::size_t>(6, 2 * (columns + 1));
    const std::size_t window_size = std::min<std::uint64_t>(device.compute_units * shape.targets_per_unit,
                                                            device.max_allocation / bytes_per_target);
    const std::size_t patches = std::max<std::size_t>(1, window_size / (patch_width * shape.down));
    const std::size_t across = std::min(patches, divide_up(job.targets.width(), patch_width));
    const std::size_t down = std::min(patches / across, divide_up(job.targets.height(), shape.down));
    const std::size_t cost = pair_cost(job.options.precision, whole_power(job.options) != 0, columns);

    return TiledPlan{
        .build_options = fmt::format(
            "-DREAL_BITS={} -DLANES={} -DWHOLE_POWER={} -DNVIDIA_PTX={:d} -DDIMENSIONS={} -DCOLUMNS={} "
            "-DTILE_SIZE={} -DGRID={:d} -DPATCH_WIDTH={} -DPATCH_HEIGHT={} -DSHARE_RECIPROCAL={:d} "
            "-DUNROLL={}",
            single ? 32 : 64, shape.lanes, whole_power(job.options),
            single && shape.lanes == 1 && is_nvidia_gpu(device), job.samples.dimensions, columns, tile_size,
            job.targets.is_grid(), shape.across, shape.down, share_reciprocal, shape.unroll),
        .columns = columns,
        .group_size = shape.group_size,
        .patch_width = patch_width,
        .patch_height = shape.down,
        .window_width = across * patch_width,
        .window_height = down * shape.down,
        .samples_per_launch = round_up(16384 / cost, tile_size),
        .scale = scale};
}

}  // namespace clarion::detail::shepard
