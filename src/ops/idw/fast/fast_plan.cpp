#include "ops/idw/fast/fast_plan.hpp"

#include "ops/vendor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace clarion::detail::shepard::fast {
namespace {

/// A power magnifies the rounding of a distance.
constexpr double max_float_power = 16;
constexpr double max_double_precision_power = 500;

/// A tree has at most two proxies for each sample.
constexpr std::size_t sources_per_sample = 3;

/// Higher orders cost more for each box, and let boxes be nearer. These are about the cheapest in all.
std::size_t choose_order(bool floats, std::size_t dimensions) {
    if (dimensions == 2) return floats ? 8 : 16;
    return floats ? 7 : 14;
}

std::size_t cost_of_pair(const Job& job, bool floats) {
    return pair_cost(floats ? Precision::float32 : Precision::float64, whole_power(job.options) != 0,
                     job.columns.size()) *
           (job.options.lonlat ? 6 : 1);
}

}  // namespace

std::optional<Plan> make_plan(const Device& device, const Job& job, bool approximate) {
    const IdwOptions& options = job.options;
    const bool single = options.precision == Precision::float32;
    const bool floats = single && options.power <= max_float_power;
    if (!floats && !device.fp64) return std::nullopt;
    if (!single && options.power > max_double_precision_power) return std::nullopt;
    if (!std::isnormal(job.longest_distance) || !std::isnormal(1 / job.longest_distance)) return std::nullopt;
    // Every pair of a job with so high a power is slower than a search, which skips nearly all of them.
    const bool hand_over = options.power > max_float_power;
    if (hand_over && !approximate) return std::nullopt;

    const std::size_t dimensions = job.samples.dimensions;
    const std::size_t columns = std::bit_ceil(job.columns.size());
    const std::size_t sources = job.rows.size() * (approximate ? sources_per_sample : 1);
    const std::size_t source_bytes = (floats ? sizeof(float) : sizeof(double)) * (columns + 8);
    if (sources >= std::size_t{1} << 31 || sources * source_bytes > device.max_allocation)
        return std::nullopt;

    const bool cpu = resolve(options.kernel_shape, device) == KernelShape::cpu;
    const std::size_t lanes = cpu ? (floats ? 8 : 4) : 1;
    const std::size_t patch_size = cpu && (columns > 2 || options.lonlat) ? 1 : 2;
    const std::size_t team_size = cpu ? 1 : 32;
    const std::size_t order = choose_order(floats, dimensions);
    const std::size_t proxies = order * order * (dimensions == 3 ? order : 1);
    const std::size_t cost = cost_of_pair(job, floats);
    const std::size_t block_sources = 16384 / cost;
    // The host plans for as long as a GPU takes over millions of pairs.
    const bool quick_device = device.type == DeviceType::gpu;

    // A window's tables grow with the sources that each target takes.
    const std::size_t sources_per_target =
        approximate ? (dimensions == 3 ? 512 : 32) * proxies : job.rows.size();
    const std::size_t window_targets = std::min<std::uint64_t>(
        {1 << 20, (block_sources << 22) / sources_per_target + 16384, device.max_allocation / 1024 + 1});

    return Plan{
        .approximate = approximate,
        .floats = floats,
        .hand_over = hand_over,
        .build_options = fmt::format(
            "-DREAL_BITS={} -DLANES={} -DWHOLE_POWER={} -DNVIDIA_PTX={:d} -DDIMENSIONS={} -DSPHERE={:d} "
            "-DCOLUMNS={} -DORDER={} -DPATCH_SIZE={} -DTEAM_SIZE={} -DUNROLL={} -DLEAVE_ONE_OUT={:d}",
            floats ? 32 : 64, lanes, whole_power(options), floats && !cpu && is_nvidia_gpu(device),
            dimensions, options.lonlat, columns, order, patch_size, team_size,
            quick_device && cost == 1 ? 4 : 1, job.leave_one_out),
        .columns = columns,
        .order = order,
        .proxies = proxies,
        .leaf_samples = approximate ? (quick_device ? proxies : proxies / 2) : 256,
        .leaf_targets = quick_device || !approximate ? 4 * proxies : proxies,
        .leaf_pairs = (quick_device ? 1 << 22 : 1 << 17) / cost,
        .window_targets = window_targets,
        .team_size = team_size,
        .group_size = cpu ? 1 : std::min<std::size_t>(128, device.max_group_size),
        .block_points = cpu ? 256 : 128,
        .block_sources = block_sources,
        .pairs_per_launch = device.compute_units * (std::size_t{1} << 28) / cost};
}

bool beats_direct_sums(const Device& device, const Job& job, const Plan& plan) {
    const auto samples = static_cast<double>(job.rows.size());
    const auto targets = static_cast<double>(job.targets.size());
    const auto proxies = static_cast<double>(plan.proxies);
    const double pairs_per_nanosecond = device.compute_units * (device.type == DeviceType::gpu ? 20.0 : 6.0) /
                                        static_cast<double>(cost_of_pair(job, plan.floats));
    const double pairs_per_target = proxies * (job.samples.dimensions == 3 ? 400 : 40);
    const double host_nanoseconds = 2e6 + 40 * samples + (job.targets.is_grid() ? 0 : 40) * targets;
    return (samples + targets) * pairs_per_target + host_nanoseconds * pairs_per_nanosecond <
           samples * targets;
}

}  // namespace clarion::detail::shepard::fast
