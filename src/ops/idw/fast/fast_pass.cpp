#include "ops/common/parallel.hpp"
#include "ops/common/self_test.hpp"
#include "ops/idw/fast/device_sums.hpp"
#include "ops/idw/passes.hpp"
#include "ops/idw/tiny_job.hpp"

#include <cmath>
#include <deque>

namespace clarion::detail::shepard {
namespace fast {
namespace {

/// Outlives the pass that made it, for the devices whose plans ask for the same tree.
struct SharedTree {
    SharedTree(const Job& job, Plan first_plan)
        : plan(std::move(first_plan)), space(job, plan.floats), tree(job, plan, space) {}

    Plan plan;
    Space space;
    ClusterTree tree;
};

/// A job's samples as the host prepares them.
struct Prepared {
    std::vector<ValueScale> scales;
    Chebyshev chebyshev;
    Program program;
    const ClusterTree& tree;
};

std::unique_ptr<SumPass> fast_pass(const Context& context, const Job& job, Plan plan);

void self_test(const Context& context, const Program& program, const Job& job, const Plan& plan) {
    const auto run = [&](const Job& tiny, const Batch& batch) {
        return fast_pass(context, tiny, plan_for_tiny_job(plan))->run(batch);
    };
    const char* operation =
        plan.approximate ? "interpolation's fast summation" : "interpolation's direct sum";
    self_test_once(context, program, operation, [&] {
        TinyJob tiny = TinyJob::like(job);
        tiny.worldwide = !plan.regional;
        tiny.grid = false;
        tiny.check(run);
        tiny.grid = tiny.dimensions == 2 && !tiny.leave_one_out;
        if (tiny.grid) tiny.check(run);
    });
}

Prepared prepare(const Context& context, const Job& job, const Plan& plan) {
    const Preparations::Variant variant{plan.floats, plan.proxies, plan.leaf_samples,
                                        plan.most_direct_samples};
    auto tree = in_background([&] { return &job.preparations.get<SharedTree>(variant, job, plan).tree; });
    std::vector<ValueScale> scales = job.value_scales();
    Chebyshev chebyshev(plan, job.options.power, allowed_weight_error(job.options.precision));
    Program program = build_program(context, plan, chebyshev);
    self_test(context, program, job, plan);
    return {std::move(scales), std::move(chebyshev), std::move(program), *tree.get()};
}

/// The schedules of one window after another, which other threads make ahead of time.
template <std::floating_point Real>
class Schedules {
public:
    Schedules(const Setting& setting, const Patches& patches, std::span<const Patch> windows)
        : setting_(setting), patches_(patches), waiting_(windows) {
        for (std::size_t thread = 0; thread < host_threads(); ++thread) start_one();
    }

    Tables<Real> next() {
        Tables<Real> schedule = started_.front().get();
        started_.pop_front();
        start_one();
        return schedule;
    }

private:
    void start_one() {
        if (waiting_.empty()) return;
        started_.push_back(in_background(
            [this, window = waiting_.front()] { return schedule_window<Real>(setting_, patches_, window); }));
        waiting_ = waiting_.subspan(1);
    }

    const Setting& setting_;
    const Patches& patches_;
    std::span<const Patch> waiting_;
    std::deque<std::future<Tables<Real>>> started_;
};

template <std::floating_point Real>
class FastPass final : public SumPass {
public:
    FastPass(const Context& context, const Job& job, Plan plan)
        : context_(context), job_(job), plan_(std::move(plan)), space_(job, plan_.floats) {}

    // A GPU is done sooner than the host, so the host's steps overlap wherever they can.
    TargetList run(const Batch& batch) override {
        const auto results = in_background([&] { return batch.results.all(); }).share();
        auto sorted = in_background([&] {
            Patches unsorted(batch.targets, space_);
            std::vector<Patch> cut = unsorted.windows(plan_.window_targets);
            return std::pair(std::move(unsorted), std::move(cut));
        });
        if (!prepared_) prepared_ = std::make_unique<Prepared>(prepare(context_, job_, plan_));
        batch.meter.add(0);

        const auto [patches, windows] = sorted.get();
        const Setting setting{job_, plan_, space_, prepared_->chebyshev, prepared_->tree};
        Schedules<Real> schedules(setting, patches, windows);
        if (!device_) {
            device_ = std::make_unique<DeviceSums<Real>>(context_, prepared_->program, setting,
                                                         prepared_->scales, batch.meter);
        }
        TargetList unsettled;
        for (std::size_t index = 0; index < windows.size(); ++index) {
            device_->launch(patches, windows[index], schedules.next(), batch.meter);
            if (index > 0) store(patches, windows[index - 1], results.get(), unsettled);
            means_.resize(windows[index].size() * plan_.columns);
            device_->read(means_);
        }
        store(patches, windows.back(), results.get(), unsettled);
        return unsettled;
    }

private:
    void store(const Patches& patches, const Patch& window, std::span<double> results,
               TargetList& unsettled) const {
        const std::span<const ValueScale> scales = prepared_->scales;
        collect_in_parallel(
            window.size(), unsettled, [&](std::size_t begin, std::size_t end, TargetList& found) {
                std::size_t x = begin % window.width;
                std::size_t y = begin / window.width;
                for (std::size_t cell = begin; cell < end; ++cell) {
                    const std::size_t target = patches.target_at(window.left + x, window.top + y);
                    const Real* means = &means_[cell * plan_.columns];
                    if (std::isnan(means[0])) found.push_back(target);
                    for (std::size_t column = 0; column < scales.size(); ++column) {
                        results[job_.result_index(target, column)] = scales[column].from_unit(means[column]);
                    }
                    if (++x == window.width) {
                        x = 0;
                        ++y;
                    }
                }
            });
    }

    const Context& context_;
    const Job& job_;
    Plan plan_;
    Space space_;
    std::unique_ptr<Prepared> prepared_;
    std::unique_ptr<DeviceSums<Real>> device_;
    std::vector<Real> means_;
};

std::unique_ptr<SumPass> fast_pass(const Context& context, const Job& job, Plan plan) {
    if (plan.floats) return std::make_unique<FastPass<float>>(context, job, std::move(plan));
    return std::make_unique<FastPass<double>>(context, job, std::move(plan));
}

}  // namespace
}  // namespace fast

std::unique_ptr<SumPass> make_fast_pass(const Context& context, const Device& device, const Job& job,
                                        bool approximate) {
    std::optional<fast::Plan> plan = fast::make_plan(device, job, approximate);
    return plan ? fast::fast_pass(context, job, std::move(*plan)) : nullptr;
}

bool fast_pass_is_quicker(const Device& device, const Job& job) {
    const std::optional<fast::Plan> plan = fast::make_plan(device, job, true);
    return plan && fast::beats_direct_sums(device, job, *plan);
}

}  // namespace clarion::detail::shepard
