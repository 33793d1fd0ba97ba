#include "ops/idw/fast/fast_plan.hpp"

#include "ops/idw/parallel.hpp"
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
    // A higher order costs more for each box, and lets boxes be nearer. These are about the cheapest in all.
    const std::size_t order = floats ? 8 : 16;
    const std::size_t proxies = order * order * (dimensions == 3 ? order : 1);
    const std::size_t samples = job.rows.size();
    const std::size_t source_bytes = (floats ? sizeof(float) : sizeof(double)) * (columns + 8);
    const std::size_t capacity = std::min<std::uint64_t>(device.max_allocation / source_bytes, 1U << 31);
    if (capacity <= samples + (approximate ? samples / 8 : 0)) return std::nullopt;
    // The host plans for as long as a GPU takes over millions of pairs.
    const bool quick_device = device.type == DeviceType::gpu;
    // A proxy is quicker to sum than a sample. At this threshold a tree has at most 4 of them for each
    // sample.
    const std::size_t thinning = 4 * samples / (capacity - samples) + 1;
    const std::size_t most_bare_samples =
        proxies * (quick_device && dimensions == 2 ? 200 : 75) / 100 * thinning;

    const bool cpu = resolve(options.kernel_shape, device) == KernelShape::cpu;
    const std::size_t lanes = cpu ? (floats ? 8 : 4) : 1;
    const std::size_t patch_size = cpu && (columns > 2 || options.lonlat) ? 1 : 2;
    const std::size_t team_size = cpu ? 1 : 32;
    const std::size_t cost = cost_of_pair(job, floats);
    const std::size_t block_sources = 16384 / cost;

    // Each host thread schedules a window, whose tables grow with the sources that each target takes.
    const std::size_t sources_per_target =
        approximate ? (dimensions == 3 ? 512 : 32) * proxies : job.rows.size();
    const std::size_t window_targets = std::min<std::uint64_t>(
        {1 << 20, std::max(job.targets.size() / host_threads() * 5 / 4, 512 * proxies),
         (block_sources << 22) / sources_per_target + 16384, device.max_allocation / 1024 + 1});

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
        .most_bare_samples = approximate ? most_bare_samples : samples,
        .most_bare_targets = proxies * (125) / 100,
        .leaf_samples = approximate ? most_bare_samples / 2 : 256,
        .leaf_targets = quick_device || !approximate ? 256 : order * order * (dimensions - 1),
        .leaf_pairs = (quick_device ? 1 << 22 : 1 << 17) / cost,
        .window_targets = window_targets,
        .team_size = team_size,
        .group_size = cpu ? 1 : std::min<std::size_t>(128, device.max_group_size),
        .block_points = cpu ? 256 : 64,
        .block_sources = block_sources,
        .pairs_per_launch = device.compute_units * (std::size_t{1} << 28) / cost};
}

bool beats_direct_sums(const Device& device, const Job& job, const Plan& plan) {
    const auto samples = static_cast<double>(job.rows.size());
    const auto targets = static_cast<double>(job.targets.size());
    const auto proxies = static_cast<double>(plan.proxies);
    const double pairs_per_nanosecond = device.compute_units * (device.type == DeviceType::gpu ? 20.0 : 6.0) /
                                        static_cast<double>(cost_of_pair(job, plan.floats));
    // Measured in pairs of the direct kernel. Nearby boxes cost with the mean of the two densities.
    const double nearby = (job.samples.dimensions == 3 ? 180 : 100) * std::sqrt(samples * targets);
    const double device_pairs = proxies * (8 * targets + 40 * samples + nearby);
    const double host_nanoseconds = 2e6 + 30 * samples + (job.targets.is_grid() ? 0 : 30) * targets;
    // Without the tiled kernel, direct pairs are slower too.
    const double direct_pairs = samples * targets * (job.options.lonlat || job.leave_one_out ? 2 : 1);
    return device_pairs + host_nanoseconds * pairs_per_nanosecond < direct_pairs;
}

}  // namespace clarion::detail::shepard::fast
