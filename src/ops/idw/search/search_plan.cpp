#include "ops/idw/search/search_plan.hpp"

#include "ops/idw/blocks.hpp"

#include <fmt/format.h>

namespace clarion::detail::shepard {
namespace {

/// Whether no coordinate overflows or is lost in a key, and no column is so tiny that its terms underflow.
bool suits_doubles(const Job& job, const DeviceMeasure& measure) {
    const auto is_extreme = [&](std::size_t index) {
        const Point place = job.place(index);
        const double farthest = std::max({std::abs(place[0]), std::abs(place[1]), std::abs(place[2])});
        return !measure.resolves(place) || farthest * measure.scale > 0x1p1000;
    };
    const auto is_tiny = [&](std::size_t column) {
        const ValueRange range(job.samples, column);
        const double largest = std::max(-range.low, range.high);
        return largest != 0 && largest < 0x1p-1000;
    };
    return find_in_blocks(job.rows.size(), is_extreme) == job.rows.size() &&
           std::ranges::none_of(job.columns, is_tiny);
}

}  // namespace

double negligible_ratio(const Job& job) {
    const double share = error_bound(job.options.precision) / 16 / static_cast<double>(job.rows.size());
    if (job.options.power == 0) return std::numeric_limits<double>::max();
    return std::min(std::pow(share, -2 / job.options.power), std::numeric_limits<double>::max());
}

std::optional<DeviceMeasure> plan_device_measure(const Device& device, const Job& job,
                                                 const Measure& measure) {
    const IdwOptions& options = job.options;
    const double rounding = std::numeric_limits<double>::epsilon() * (options.lonlat ? 4 : 1);
    if (!device.fp64 || options.power * rounding > error_bound(options.precision)) return std::nullopt;

    const double scale =
        options.lonlat ? 1 : std::ldexp(1.0, -std::ilogb(std::max(job.longest_distance, 0x1p-1000)));
    const double smoothing = options.smoothing * (options.lonlat ? 0.5 / earth_radius : scale);
    const auto radius_key =
        static_cast<double>(std::min<Wide>(measure.radius_key() * scale * scale, 0x1p100));
    const std::size_t axes = options.lonlat ? 3 : job.samples.dimensions;
    // No key lies between 0 and this, and the checker takes a smaller argument for a mistyped integer.
    constexpr double least_normal = std::numeric_limits<double>::min();
    DeviceMeasure plan{
        .build_options =
            fmt::format("-DAXES={} -DSPHERE={:d} -DMAX_COLUMNS={}", axes, options.lonlat, max_job_columns),
        .axes = axes,
        .scale = scale,
        .least_coordinate = 0x1p-300 / scale,
        .squared_smoothing = smoothing * smoothing < least_normal ? 0 : smoothing * smoothing,
        .smoothed = options.smoothing != 0,
        .outside = std::isinf(options.radius) ? options.radius
                                              : std::max(std::nextafter(radius_key, Box::far), least_normal)};
    if (plan.squared_smoothing > 0x1p100 || !suits_doubles(job, plan)) return std::nullopt;
    return plan;
}

std::size_t SearchPlan::steps_for(std::size_t items) const {
    // A launch of few work-items gets no more steps for each: idle cores do not make them quicker.
    return std::min<std::size_t>(steps_per_launch / items, 1 << 15);
}

SearchPlan plan_search(const Device& device, const Job& job, const DeviceMeasure& measure) {
    const bool cpu = has_cpu_shape(device, job.options);
    const std::size_t lanes = cpu ? 8 : 1;
    // With one lane every place of the list costs time. Only a real GPU is worth a second program.
    const bool short_list = !cpu && (neighbour_limit(job) < 13 || device.type == DeviceType::cpu);
    const std::size_t list_size = short_list ? 13 : 33;
    const std::size_t saved_per_item = lanes * (std::max(list_size + 10, 2 * max_job_columns + 4) + 6);
    const std::size_t items_per_unit = cpu ? 4096 : device.type == DeviceType::gpu ? 8192 : 2048;
    const std::size_t items = std::clamp<std::uint64_t>(
        device.max_allocation / (saved_per_item * sizeof(double)), 1, device.compute_units * items_per_unit);
    // Left alone, the compiler takes more registers than it needs here, and too few warps hide the walks'
    // waits.
    const bool is_lean = is_nvidia_gpu(device) && short_list && measure.axes == 2;
    return {.build_options =
                fmt::format("{} -DLANES={} -DLIST_SIZE={} -DSAVED_SIZE={} -DON_CPU={:d}{}",
                            measure.build_options, lanes, list_size, saved_per_item,
                            device.type == DeviceType::cpu, is_lean ? " -cl-nv-maxrregcount=72" : ""),
            .lanes = lanes,
            .block_width = cpu ? 4U : 8U,
            .block_height = cpu ? 2U : 8U,
            .group_size = cpu ? 1 : std::min<std::size_t>(64, device.max_group_size),
            .items_per_launch = items,
            .saved_per_item = saved_per_item,
            .steps_per_launch = device.compute_units * items_per_unit * 1024};
}

}  // namespace clarion::detail::shepard
