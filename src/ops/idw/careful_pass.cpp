#include "ops/idw/passes.hpp"

#include "kernels/idw_careful.hpp"
#include "kernels/idw_sum.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace clarion::detail::shepard {

TargetList run_careful_pass(const Context& context, const Job& job, const CarefulPlan& plan,
                            std::span<const std::size_t> targets, std::span<double> results) {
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
            std::ranges::copy(job.targets[target], std::back_inserter(places));
        device_targets.write(places);
        kernel(Range{batch.size() * plan.group_size}.in_groups_of(plan.group_size), device_places,
               device_values, static_cast<cl_uint>(job.rows.size()), static_cast<cl_uint>(columns),
               device_targets, job.options.power, job.options.smoothing, plan.scale, device_means);
        means.resize(columns * batch.size());
        device_means.read(means);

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

}  // namespace clarion::detail::shepard
