#include "ops/idw/fast/fast_plan.hpp"

#include "ops/common/vendor.hpp"
#include "ops/idw/fast/space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace clarion::detail::shepard::fast {
namespace {

/// A power magnifies the rounding of a distance.
constexpr double max_float_power = 16;
constexpr double max_double_precision_power = 500;

bool is_regional(const Job& job) {
    return job.options.lonlat && job.bounds().diagonal() <= 40;
}

std::size_t cost_of_pair(const Job& job, bool floats) {
    return pair_cost(floats ? Precision::float32 : Precision::float64, whole_power(job.options) != 0,
                     job.columns.size()) *
           (job.options.lonlat ? (is_regional(job) ? 3 : 6) : 1);
}

/// Whether two floats a coordinate tell the bulk of the samples apart. One place far off, such as a code for
/// a missing coordinate, would otherwise send every target to the search.
bool floats_resolve(const Job& job) {
    constexpr std::size_t picks = 64;
    const Space space(job, /*floats=*/true);
    const auto pick = [&](std::size_t index) { return job.place(index * job.rows.size() / picks); };
    std::vector<double> spreads;
    for (std::size_t index = 1; index < picks; ++index) {
        const Point from = pick(index - 1);
        const Point to = pick(index);
        if (from != to)
            spreads.push_back(space.distance(space.region(space.convert(from)), space.convert(to)));
    }
    if (spreads.empty()) return true;
    std::ranges::sort(spreads);
    const double spacing = spreads[spreads.size() / 2] / std::sqrt(static_cast<double>(job.rows.size()));
    return space.smoothed(spacing) > 10 * space.resolution();
}

/// A higher order costs more for each box, and lets boxes be nearer. These are about the cheapest in all.
Plan plan_numbers(const Job& job, bool approximate, bool floats) {
    const std::size_t order = floats ? 8 : 16;
    return {.approximate = approximate,
            .floats = floats,
            .defers_to_search = job.options.power > max_float_power,
            .regional = is_regional(job),
            .columns = std::bit_ceil(job.columns.size()),
            .order = order,
            .proxies = order * order * (job.samples.dimensions == 3 ? order : 1)};
}

/// `room` is the number of proxies that fit beside the samples.
void plan_trees(Plan& plan, const Device& device, const Job& job, std::size_t room) {
    const std::size_t samples = job.rows.size();
    const bool flat = job.samples.dimensions == 2;
    // The host schedules a patch in the time that a GPU takes over millions of pairs.
    const bool coarse = device.type == DeviceType::gpu;
    // A proxy is quicker to sum than a sample. At this threshold there are at most 4 of them to a sample.
    const std::size_t bare_samples = (coarse && flat ? 6 : 3) * plan.proxies / 4 * (4 * samples / room + 1);
    plan.most_direct_samples = plan.approximate ? bare_samples : samples;
    plan.most_direct_targets = plan.proxies * 5 / 4;
    plan.leaf_samples = plan.approximate ? bare_samples / (coarse && flat ? 1 : 2) : 256;
    plan.leaf_targets =
        coarse || !plan.approximate ? (flat ? 256 : 512) : plan.order * plan.order * (flat ? 1 : 2);
    plan.leaf_pairs = (coarse ? 1 << 22 : 1 << 17) / cost_of_pair(job, plan.floats);
}

void plan_launches(Plan& plan, const Device& device, const Job& job) {
    const IdwOptions& options = job.options;
    const bool cpu = has_cpu_shape(device, options);
    const std::size_t cost = cost_of_pair(job, plan.floats);
    plan.team_size = cpu ? 1 : 32;
    plan.group_size = cpu ? 1 : std::min<std::size_t>(128, device.max_group_size);
    plan.block_points = cpu ? 256 : job.targets.is_grid() ? 128 : 64;
    plan.block_sources = 16384 / cost;
    plan.pairs_per_launch = device.compute_units * (std::size_t{1} << 28) / cost;

    // A large GPU needs a large window to fill it. The tables grow with the sources that each target takes.
    const std::size_t sources_per_target =
        plan.approximate ? (job.samples.dimensions == 3 ? 256 : 32) * plan.proxies : job.rows.size();
    plan.window_targets = std::min<std::uint64_t>(
        {std::max<std::size_t>(1 << 20, device.compute_units * std::size_t{32768}),
         (plan.block_sources << 22) / sources_per_target + 16384, device.max_allocation / 1024 + 1});
    // Each root walks the samples' tree from the top, so they are no more than keep the host's threads busy.
    const std::size_t roots = std::min<std::size_t>(2 * std::size_t{device.compute_units}, 32);
    plan.root_targets =
        std::min(plan.window_targets,
                 std::max(std::min(plan.window_targets, job.targets.size()) / roots, 256 * plan.proxies));

    plan.build_options = fmt::format(
        "-DREAL_BITS={} -DLANES={} -DWHOLE_POWER={} -DNVIDIA_PTX={:d} -DDIMENSIONS={} -DSPHERE={:d} "
        "-DREGIONAL={:d} -DCOLUMNS={} -DORDER={} -DPATCH_SIZE={} -DTEAM_SIZE={} -DUNROLL={} "
        "-DLEAVE_ONE_OUT={:d}",
        plan.floats ? 32 : 64, cpu ? (plan.floats ? 8 : 4) : 1, whole_power(options),
        plan.floats && !cpu && is_nvidia_gpu(device), job.samples.dimensions, options.lonlat, plan.regional,
        plan.columns, plan.order, cpu && plan.columns > 2 ? 1 : 2, plan.team_size,
        device.type == DeviceType::gpu && cost == 1 ? 4 : 1, job.leave_one_out);
}

}  // namespace

std::optional<Plan> make_plan(const Device& device, const Job& job, bool approximate) {
    const bool single = job.options.precision == Precision::float32;
    if (!std::isnormal(job.longest_distance) || !std::isnormal(1 / job.longest_distance)) return std::nullopt;
    const bool floats =
        single && job.options.power <= max_float_power && (!device.fp64 || floats_resolve(job));
    if (!floats && !device.fp64) return std::nullopt;
    if (!single && job.options.power > max_double_precision_power) return std::nullopt;

    Plan plan = plan_numbers(job, approximate, floats);
    // Every pair at so high a power is slower than a search, which skips nearly all of them.
    if (plan.defers_to_search && !approximate) return std::nullopt;
    const std::size_t samples = job.rows.size();
    const std::size_t source_bytes = (floats ? sizeof(float) : sizeof(double)) * (plan.columns + 8);
    const std::size_t capacity = std::min<std::uint64_t>(device.max_allocation / source_bytes, 1U << 31);
    if (capacity <= samples + (approximate ? samples / 8 : 0)) return std::nullopt;

    plan_trees(plan, device, job, capacity - samples);
    plan_launches(plan, device, job);
    return plan;
}

Plan plan_for_tiny_job(Plan plan) {
    plan.defers_to_search = false;
    plan.most_direct_samples = plan.approximate ? 48 : std::numeric_limits<std::uint32_t>::max();
    plan.most_direct_targets = 20;
    plan.leaf_samples = 24;
    plan.leaf_targets = 32;
    plan.leaf_pairs = 0;
    plan.window_targets = 1024;
    plan.root_targets = 64;
    plan.block_sources = 100;
    return plan;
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
    // Either way the host sorts the samples.
    const double host_nanoseconds = 4e6 + (job.targets.is_grid() ? 2.5 : 65) * targets;
    // Without the tiled kernel, direct pairs are slower too.
    const double direct_pairs = samples * targets * (job.options.lonlat || job.leave_one_out ? 2 : 1);
    return device_pairs + host_nanoseconds * pairs_per_nanosecond < direct_pairs;
}

}  // namespace clarion::detail::shepard::fast
