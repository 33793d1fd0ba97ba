#include "ops/idw/interpolation.hpp"

#include "ops/idw/arguments.hpp"

#include <algorithm>

namespace clarion::detail::shepard {
namespace {

std::unique_ptr<SumPass> choose_sum_pass(const Context& context, const Device& device, const Job& job) {
    if (!job.takes_all_samples()) return nullptr;
    const IdwMethod method = job.options.method;
    std::unique_ptr<SumPass> pass;
    if (method == IdwMethod::fast || (method == IdwMethod::automatic && fast_pass_is_quicker(device, job))) {
        pass = make_fast_pass(context, device, job, /*approximate=*/true);
    }
    if (!pass) pass = make_tiled_pass(context, device, job);
    if (!pass) pass = make_fast_pass(context, device, job, /*approximate=*/false);
    return pass;
}

}  // namespace

Interpolation::Interpolation(const Request& request) : request_(request) {
    if (request.options.precision == Precision::float64) check_doubles("idw", request.device);
    const std::size_t most_columns = columns_per_job(request.device, request.samples);
    if (request.targets.size() == 0) return;
    sets_ = column_sets(request.samples);
    for (const ColumnSet& set : sets_) add_jobs(set, most_columns);
    meter_ = ProgressMeter(request.progress, static_cast<double>(request.targets.size() * jobs_.size()));
}

void Interpolation::add_jobs(const ColumnSet& set, std::size_t most_columns) {
    const Samples& samples = request_.samples;
    Box sample_bounds;
    for (const std::size_t row : set.rows)
        sample_bounds.add(point_at(samples.coordinates, samples.dimensions, row));
    for (std::size_t first = 0; first < set.columns.size(); first += most_columns) {
        const auto columns =
            std::span(set.columns).subspan(first, std::min(most_columns, set.columns.size() - first));
        jobs_.push_back({{samples, set.rows, columns, request_.targets, request_.options,
                          request_.leave_one_out, sample_bounds}});
    }
}

std::vector<double> Interpolation::run(std::size_t top, std::size_t height,
                                       std::vector<double> spare_memory) {
    const Places targets = request_.targets.rows(top, height);
    const bool last = top + height == request_.targets.height();
    Results results(targets.size(), request_.samples.columns, std::move(spare_memory));
    for (Stages& stages : jobs_) {
        run_stages(stages, {targets, results, meter_});
        if (last) {
            stages.sum.reset();
            stages.search.reset();
        }
    }
    if (last && request_.progress) request_.progress(1);
    return std::move(results).take();
}

void Interpolation::run_stages(Stages& stages, const Batch& batch) const {
    batch.meter.add(0);
    if (!std::exchange(stages.prepared, true)) {
        stages.sum = choose_sum_pass(request_.context, request_.device, stages.job);
    }
    const auto search = [&]() -> SearchPass& {
        if (!stages.search) stages.search = make_search_pass(request_.context, request_.device, stages.job);
        return *stages.search;
    };
    if (!stages.sum) {
        search().run(batch);
    } else if (TargetList unsettled = stages.sum->run(batch); !unsettled.empty()) {
        batch.meter.add(-static_cast<double>(unsettled.size()));
        // A pass's threads hand targets on in any order, which must not reach the last digits.
        std::ranges::sort(unsettled);
        search().run(batch, unsettled);
    }
}

}  // namespace clarion::detail::shepard
