#include "ops/idw/interpolation.hpp"

#include <clarion/error.hpp>

#include "ops/common/job_key.hpp"
#include "ops/common/self_test.hpp"
#include "ops/idw/arguments.hpp"
#include "ops/idw/blocks.hpp"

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

/// With a tree, a few targets take nearly as long as many, so small parts are costly.
bool sums_through_tree(const Device& device, const Job& job) {
    constexpr double too_few_pairs = 1e7;
    if (!job.takes_all_samples() || job.options.method != IdwMethod::automatic)
        return job.takes_all_samples() && job.options.method == IdwMethod::fast;
    return static_cast<double>(job.rows.size()) * static_cast<double>(job.targets.size()) > too_few_pairs &&
           fast_pass_is_quicker(device, job);
}

void leave_blank(const Results& results, std::size_t targets, std::size_t stride,
                 std::span<const std::size_t> columns) {
    results.visit([&]<class T>(std::span<T> values) {
        in_blocks(targets, [&](std::size_t target, std::size_t end) {
            for (; target < end; ++target) {
                for (const std::size_t column : columns)
                    values[target * stride + column] = std::numeric_limits<T>::quiet_NaN();
            }
        });
    });
}

}  // namespace

Interpolation::Interpolation(const Request& request) : request_(request) {
    const std::size_t most_columns = choose_devices();
    if (request.targets.size() == 0) return;
    sets_ = column_sets(request.samples);
    for (const ColumnSet& set : sets_) {
        if (!set.rows.all().empty()) add_jobs(set, most_columns);
    }
    meter_ = ProgressMeter(request.progress, static_cast<double>(request.targets.size() * jobs_.size()));
}

const Device& Interpolation::limits_of(const Device& device) const {
    return request_.lesser_device ? *request_.lesser_device : device;
}

/// Leaves out the devices that lack the precision, the memory or long loops. Gives how many columns all the
/// others can take at once.
std::size_t Interpolation::choose_devices() {
    std::size_t most_columns = max_job_columns;
    std::exception_ptr refusal;
    for (const Context& context : request_.group.contexts()) {
        const Device& device = limits_of(context.device());
        try {
            if (request_.options.precision == Precision::float64) check_doubles("idw", device);
            require_long_loops(context, "interpolation");
            most_columns = std::min(most_columns, columns_per_job(device, request_.samples));
            able_.push_back(&context.device());
        } catch (const Error&) {
            if (!refusal) refusal = std::current_exception();
        }
    }
    if (able_.empty()) std::rethrow_exception(refusal);
    return most_columns;
}

void Interpolation::add_jobs(const ColumnSet& set, std::size_t most_columns) {
    const Samples& samples = request_.samples;
    const Box sample_bounds = set.bounds_within(samples);
    for (std::size_t first = 0; first < set.columns.size(); first += most_columns) {
        const auto columns =
            std::span(set.columns).subspan(first, std::min(most_columns, set.columns.size() - first));
        auto preparations = std::make_unique<Preparations>();
        const Job job{samples,          set.rows.all(),         columns,       request_.targets,
                      request_.options, request_.leave_one_out, sample_bounds, *preparations};
        jobs_.push_back(
            {std::move(preparations), job, std::vector<Stages>(request_.group.contexts().size())});
    }
}

std::vector<double> Interpolation::run() {
    ResultStore store(request_.targets.size() * request_.samples.columns);
    run(0, request_.targets.height(), store);
    return std::move(store).take();
}

void Interpolation::run(std::size_t top, std::size_t height, const ResultStore& store) {
    const Places targets = request_.targets.rows(top, height);
    const bool last = top + height == request_.targets.height();
    const std::size_t columns = request_.samples.columns;
    for (const ColumnSet& set : sets_) {
        if (set.rows.all().empty())
            leave_blank({store, 0, targets.size() * columns}, targets.size(), columns, set.columns);
    }
    for (SharedJob& shared : jobs_) {
        request_.group.share(
            targets.lines(),
            [&](const Context& context, const Part& part) {
                run_part(shared, context, part, targets, store);
            },
            share_options(shared.job, targets));
        if (last) {
            shared.members.clear();
            shared.preparations.reset();
        }
    }
    if (last && request_.progress) request_.progress(1);
}

ShareOptions Interpolation::share_options(const Job& job, const Places& targets) {
    ShareOptions sharing;
    if (request_.progress) {
        sharing.progress = [this, count = static_cast<double>(targets.size()),
                            counted = 0.0](double done) mutable {
            meter_.add((done - std::exchange(counted, done)) * count);
        };
    }
    if (request_.group.contexts().size() == 1) return sharing;
    const IdwOptions& options = job.options;
    const double reach = std::min(options.radius / job.longest_distance, 1.0);
    sharing.key = job_key(
        size_class(job.rows.size()), targets.is_grid() ? 1 + size_class(targets.width()) : 0,
        job.columns.size(), job.samples.dimensions, size_class(options.neighbors),
        size_class(reach < 1 ? reach * 1e6 : 1e6), options.precision, options.method, options.kernel_shape,
        options.lonlat, job.leave_one_out, whole_power(options) != 0, std::ilogb(options.power + 1));
    sharing.accepts = [this](const Device& device) { return std::ranges::count(able_, &device) != 0; };
    if (sums_through_tree(limits_of(*able_.front()), job)) sharing.overhead = targets.lines() / 64;
    return sharing;
}

void Interpolation::run_part(SharedJob& shared, const Context& context, const Part& part,
                             const Places& targets, const ResultStore& store) const {
    const Places own = targets.part(part.first, part.count);
    const std::size_t columns = request_.samples.columns;
    const Results results(store, part.first * (targets.size() / targets.lines()) * columns,
                          own.size() * columns);
    ProgressMeter meter(part.progress, static_cast<double>(own.size()));
    try {
        run_stages(context, shared.job, shared.members[part.member], {own, results, meter});
    } catch (const Error&) {
        shared.members[part.member] = {};
        throw;
    }
}

void Interpolation::run_stages(const Context& context, const Job& job, Stages& stages,
                               const Batch& batch) const {
    const Device& device = limits_of(context.device());
    batch.meter.add(0);
    if (!std::exchange(stages.prepared, true)) stages.sum = choose_sum_pass(context, device, job);
    const auto search = [&]() -> SearchPass& {
        if (!stages.search) stages.search = make_search_pass(context, device, job);
        return *stages.search;
    };
    if (!stages.sum) {
        search().run(batch);
    } else if (TargetList unsettled = stages.sum->run(batch); !unsettled.empty()) {
        batch.meter.add(-static_cast<double>(unsettled.size()));
        search().run(batch, unsettled);
    }
}

}  // namespace clarion::detail::shepard
