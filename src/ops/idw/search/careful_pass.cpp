#include "ops/idw/search/careful_pass.hpp"

#include "ops/common/embedded_program.hpp"
#include "ops/common/self_test.hpp"
#include "ops/idw/records.hpp"
#include "ops/idw/tiny_job.hpp"

#include "kernels/idw_careful.hpp"
#include "kernels/idw_measure.hpp"
#include "kernels/idw_sum.hpp"

#include <fmt/format.h>

#include <numeric>

namespace clarion::detail::shepard {
namespace {

/// A work-group reads no more than this in one launch.
constexpr std::size_t most_samples = 1 << 22;

void self_test_careful_pass(const Context& context, const Program& program, const Device& device,
                            const Job& job) {
    const auto run = [&](const Job& tiny, const Batch& batch) {
        const Measure measure(tiny.options);
        const DeviceMeasure scaled = plan_device_measure(device, tiny, measure).value();
        TargetList targets(batch.targets.size());
        std::iota(targets.begin(), targets.end(), 0);
        return CarefulPass(context, device, tiny, measure, scaled).run(batch, targets);
    };
    self_test_once(context, program, "interpolation's sum for a few targets", [&] {
        TinyJob::for_search(job, {}).check(run);
        TinyJob::for_search(job, {.power = 2.5, .smoothing = 0.1, .radius = 0.6}, /*leave_one_out=*/true)
            .check(run);
    });
}

SizedKernel build_careful_kernel(const Context& context, const Device& device, const Job& job,
                                 const DeviceMeasure& scaled) {
    const bool cpu = has_cpu_shape(device, job.options);
    SizedKernel careful =
        build_within_group_limit(device, "idw_careful", cpu ? 1 : 64, [&](std::size_t size) {
            return embedded_program(
                context, std::array{kernels::idw_sum, kernels::idw_measure, kernels::idw_careful},
                fmt::format("{} -DREAL=double -DLANES=1 -DGROUP_SIZE={}", scaled.build_options, size));
        });
    self_test_careful_pass(context, careful.program, device, job);
    return careful;
}

}  // namespace

std::size_t CarefulPass::most_targets(const Device& device, const Job& job) {
    const bool only_a_radius = neighbour_limit(job) == 0 && job.options.min_points <= 1;
    const bool suits = (only_a_radius || job.takes_all_samples()) && job.rows.size() <= most_samples;
    return suits ? 4 * std::size_t{device.compute_units} : 0;
}

CarefulPass::CarefulPass(const Context& context, const Device& device, const Job& job, const Measure& measure,
                         const DeviceMeasure& scaled)
    : context_(context),
      job_(job),
      measure_(measure),
      scaled_(scaled),
      targets_per_launch_(std::clamp<std::uint64_t>(
          device.compute_units * (most_samples / job.rows.size()), 1,
          std::max<std::uint64_t>(1, device.max_allocation / (max_job_columns * sizeof(double))))),
      careful_(build_careful_kernel(context, device, job, scaled)) {
    sites_ = upload_records<double>(
        context, job.rows.size(), scaled.axes,
        [&](std::size_t index, double* numbers) { put_site(job.place(index), numbers); });
    values_ = upload_records<double>(context, job.rows.size(), job.columns.size(),
                                     [&](std::size_t index, double* numbers) {
                                         for (std::size_t column = 0; column < job.columns.size(); ++column)
                                             numbers[column] = job.value(index, column);
                                     });
}

void CarefulPass::put_site(const Point& place, double* numbers) const {
    const Point site = measure_.site(place);
    for (std::size_t axis = 0; axis < scaled_.axes; ++axis) numbers[axis] = site[axis] * scaled_.scale;
}

TargetList CarefulPass::run(const Batch& batch, std::span<const std::size_t> targets) {
    const std::size_t columns = job_.columns.size();
    TargetList unsettled;
    for (std::size_t first = 0; first < targets.size(); first += targets_per_launch_) {
        const auto part = targets.subspan(first, std::min(targets_per_launch_, targets.size() - first));
        std::vector<double> sites(part.size() * scaled_.axes);
        for (std::size_t index = 0; index < part.size(); ++index)
            put_site(batch.targets[part[index]], &sites[index * scaled_.axes]);
        const auto device_means = context_.allocate<double>(columns * part.size());
        careful_.kernel(Range{part.size() * careful_.group_size}.in_groups_of(careful_.group_size), sites_,
                        values_, static_cast<cl_uint>(job_.rows.size()), static_cast<cl_uint>(columns),
                        context_.upload(sites), cl_uint{job_.leave_one_out}, job_.options.power,
                        scaled_.squared_smoothing, cl_uint{scaled_.smoothed}, scaled_.outside,
                        negligible_ratio(job_), device_means);
        const std::vector<double> means = device_means.download();

        const std::size_t unsettled_before = unsettled.size();
        for (std::size_t index = 0; index < part.size(); ++index) {
            bool settled = scaled_.resolves(batch.targets[part[index]]);
            for (std::size_t column = 0; column < columns; ++column) {
                const double mean = means[index * columns + column];
                batch.results.set(job_.result_index(part[index], column), mean);
                settled = settled && !std::isinf(mean);
            }
            if (!settled) unsettled.push_back(part[index]);
        }
        batch.meter.add(static_cast<double>(part.size() - (unsettled.size() - unsettled_before)));
    }
    return unsettled;
}

}  // namespace clarion::detail::shepard
