#include "ops/idw/passes.hpp"

#include "kernels/idw_careful.hpp"
#include "kernels/idw_sum.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

namespace clarion::detail::shepard {
namespace {

struct CarefulPlan {
    std::string build_options;
    std::size_t group_size;
    std::size_t targets_per_launch;
    double scale;
};

/// Nothing where the device has no doubles, or the power magnifies their rounding past the error bound.
std::optional<CarefulPlan> plan_careful_pass(const Device& device, const Job& job) {
    const double error = job.options.power * std::numeric_limits<double>::epsilon();
    if (!device.fp64 || error > error_bound(job.options.precision)) return std::nullopt;

    const bool cpu = resolve(job.options.kernel_shape, device) == KernelShape::cpu;
    const std::size_t group_size = cpu ? 1 : std::min<std::size_t>(64, device.max_group_size);
    const std::size_t targets_per_unit = std::clamp<std::size_t>((1U << 22) / job.rows.size(), 1, 4096);
    const std::size_t most_targets = device.max_allocation / (max_job_columns * sizeof(double));
    return CarefulPlan{
        .build_options =
            fmt::format("-DREAL=double -DGROUP_SIZE={} -DMAX_COLUMNS={}", group_size, max_job_columns),
        .group_size = group_size,
        .targets_per_launch = std::min(device.compute_units * targets_per_unit, most_targets),
        .scale =
            std::ldexp(1.0, -std::ilogb(std::max(job.longest_distance, std::numeric_limits<double>::min())))};
}

TargetList run_careful_pass(const Context& context, const Job& job, const CarefulPlan& plan,
                            const Batch& whole, std::span<const std::size_t> targets) {
    const std::span<double> results = whole.results.all();
    const std::string source = std::string(kernels::idw_sum) + std::string(kernels::idw_careful);
    const Kernel kernel = context.build(source, plan.build_options).kernel("idw_careful");
    const std::size_t columns = job.columns.size();

    std::vector<double> places;
    std::vector<double> values;
    for (std::size_t index = 0; index < job.rows.size(); ++index) {
        std::ranges::copy(job.place(index), std::back_inserter(places));
        for (std::size_t column = 0; column < columns; ++column) values.push_back(job.value(index, column));
    }
    const auto device_places = context.upload(places);
    const auto device_values = context.upload(values);
    const std::size_t batch_size = std::min(plan.targets_per_launch, targets.size());
    const auto device_targets = context.allocate<double>(3 * batch_size);
    const auto device_means = context.allocate<double>(columns * batch_size);

    TargetList unsettled;
    std::vector<double> means;
    for (std::size_t first = 0; first < targets.size(); first += batch_size) {
        const auto batch = targets.subspan(first, std::min(batch_size, targets.size() - first));
        places.clear();
        for (const std::size_t target : batch)
            std::ranges::copy(whole.targets[target], std::back_inserter(places));
        device_targets.write(places);
        kernel(Range{batch.size() * plan.group_size}.in_groups_of(plan.group_size), device_places,
               device_values, static_cast<cl_uint>(job.rows.size()), static_cast<cl_uint>(columns),
               device_targets, job.options.power, job.options.smoothing, plan.scale, device_means);
        means.resize(columns * batch.size());
        device_means.read(means);
        whole.meter.add(static_cast<double>(batch.size()));

        for (std::size_t index = 0; index < batch.size(); ++index) {
            bool settled = true;
            for (std::size_t column = 0; column < columns; ++column) {
                const double mean = means[index * columns + column];
                results[job.result_index(batch[index], column)] = mean;
                settled = settled && std::isfinite(mean);
            }
            if (!settled) unsettled.push_back(batch[index]);
        }
    }
    return unsettled;
}

/// The last resort, for targets that no number type of the device can settle.
void run_on_host(const Job& job, const Batch& batch, std::span<const std::size_t> targets) {
    const Samples& samples = job.samples;
    const std::span<double> results = batch.results.all();
    std::vector<double> places;
    for (const std::size_t target : targets) {
        std::copy_n(batch.targets[target].begin(), samples.dimensions, std::back_inserter(places));
    }
    const auto means = job.leave_one_out ? reference::idw_leave_one_out(samples, job.options)
                                         : reference::idw(samples, {places}, job.options);
    for (std::size_t index = 0; index < targets.size(); ++index) {
        for (std::size_t column = 0; column < job.columns.size(); ++column) {
            results[job.result_index(targets[index], column)] =
                means[job.result_index(job.leave_one_out ? targets[index] : index, column)];
        }
    }
}

class CarefulPass final : public SearchPass {
public:
    CarefulPass(const Context& context, const Device& device, const Job& job)
        : context_(context), job_(job), plan_(plan_careful_pass(device, job)) {}

    void run(const Batch& batch) override {
        TargetList targets(batch.targets.size());
        std::iota(targets.begin(), targets.end(), std::size_t{0});
        run(batch, targets);
    }

    void run(const Batch& batch, std::span<const std::size_t> targets) override {
        if (plan_ && job_.takes_all_samples() && !job_.options.lonlat && !job_.leave_one_out) {
            run_on_host(job_, batch, run_careful_pass(context_, job_, *plan_, batch, targets));
        } else {
            run_on_host(job_, batch, targets);
        }
    }

private:
    const Context& context_;
    const Job& job_;
    std::optional<CarefulPlan> plan_;
};

}  // namespace

std::unique_ptr<SearchPass> make_search_pass(const Context& context, const Device& device, const Job& job) {
    return std::make_unique<CarefulPass>(context, device, job);
}

}  // namespace clarion::detail::shepard
