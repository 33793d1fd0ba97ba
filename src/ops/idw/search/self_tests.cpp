#include "ops/idw/search/self_tests.hpp"

#include "ops/common/self_test.hpp"
#include "ops/idw/search/careful_pass.hpp"
#include "ops/idw/search/tree_search.hpp"
#include "ops/idw/tiny_job.hpp"

namespace clarion::detail::shepard {
namespace {

/// One program serves all of these options, and works in doubles at either precision.
TinyJob tiny_search(const Job& job, IdwOptions options, bool leave_one_out = false) {
    options.precision = Precision::float64;
    options.kernel_shape = job.options.kernel_shape;
    options.lonlat = job.options.lonlat;
    return {.options = options,
            .dimensions = job.samples.dimensions,
            .columns = 2,
            .leave_one_out = leave_one_out,
            .worldwide = true};
}

TargetList every_target(const Batch& batch) {
    TargetList targets(batch.targets.size());
    std::iota(targets.begin(), targets.end(), 0);
    return targets;
}

}  // namespace

void self_test_tree_search(const Context& context, const Program& program, const Job& job,
                           const SearchPlan& plan) {
    const auto run = [&](const Job& tiny, const Batch& batch) {
        SearchPlan interrupted = plan;
        interrupted.steps_per_launch = 100 * batch.targets.size() / plan.lanes;
        const Measure measure(tiny.options);
        const DeviceMeasure scaled = plan_device_measure(context.device(), tiny, measure).value();
        TreeSearch search(context, interrupted, tiny, measure, scaled, BalancedTree(tiny, measure));
        if (search.suits_grid(batch.targets)) return search.run_grid(batch);
        TargetList targets = every_target(batch);
        return search.run_list(batch, targets);
    };
    self_test_once(context, program, "interpolation's neighbour search", [&] {
        tiny_search(job, {.neighbors = 3}).check(run);
        tiny_search(job, {.power = 3, .radius = 0.6, .min_points = 3}, /*leave_one_out=*/true).check(run);
        TinyJob many = tiny_search(job, {.power = 2.5, .smoothing = 0.1, .neighbors = 40});
        many.grid = many.dimensions == 2;
        many.check(run);
    });
}

void self_test_careful_pass(const Context& context, const Program& program, const Device& device,
                            const Job& job) {
    const auto run = [&](const Job& tiny, const Batch& batch) {
        const Measure measure(tiny.options);
        const DeviceMeasure scaled = plan_device_measure(device, tiny, measure).value();
        return CarefulPass(context, device, tiny, measure, scaled).run(batch, every_target(batch));
    };
    self_test_once(context, program, "interpolation's sum for a few targets", [&] {
        tiny_search(job, {}).check(run);
        tiny_search(job, {.power = 2.5, .smoothing = 0.1, .radius = 0.6}, /*leave_one_out=*/true).check(run);
    });
}

}  // namespace clarion::detail::shepard
