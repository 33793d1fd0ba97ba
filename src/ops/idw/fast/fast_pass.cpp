#include "ops/common/parallel.hpp"
#include "ops/common/self_test.hpp"
#include "ops/idw/fast/device_sums.hpp"
#include "ops/idw/passes.hpp"
#include "ops/idw/tiny_job.hpp"

#include <optional>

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

/// The targets that are on the device at one time: those of one root patch after another.
struct Window {
    std::span<const Patch> roots;
    Offsets targets;
    Offsets means;
};

std::vector<Window> group_into_windows(std::span<const Patch> roots, const Plan& plan) {
    std::vector<Window> windows;
    for (const Patch& root : roots) {
        if (windows.empty() || windows.back().targets.total() + root.size() > plan.window_targets)
            windows.push_back({{&root, 0}, {}, {}});
        Window& window = windows.back();
        window.roots = {window.roots.data(), window.roots.size() + 1};
        window.targets.add(root.size());
        window.means.add(root.size() * plan.columns);
    }
    return windows;
}

template <std::floating_point Real>
JoinedTables<Real> schedule_window(const Setting& setting, const Patches& patches, const Window& window) {
    std::vector<Tables<Real>> parts(window.roots.size());
    for_each_task(parts.size(), [&](std::size_t root) {
        parts[root] = schedule_patch<Real>(setting, patches, window.roots[root]);
    });
    return {std::move(parts), setting.plan.pairs_per_launch};
}

template <std::floating_point Real>
class FastPass final : public SumPass {
public:
    FastPass(const Context& context, const Job& job, Plan plan)
        : context_(context), job_(job), plan_(std::move(plan)), space_(job, plan_.floats) {}

    TargetList run(const Batch& batch) override {
        auto sorted = in_background([&] {
            Patches unsorted(batch.targets, space_);
            std::vector<Patch> cut = unsorted.cut(plan_.root_targets);
            return std::pair(std::move(unsorted), std::move(cut));
        });
        if (!prepared_) prepared_ = std::make_unique<Prepared>(prepare(context_, job_, plan_));
        batch.meter.add(0);

        const Setting setting{job_, plan_, space_, prepared_->chebyshev, prepared_->tree};
        if (!device_) {
            device_ = std::make_unique<DeviceSums<Real>>(context_, prepared_->program, setting,
                                                         prepared_->scales, batch.meter);
        }
        const auto [patches, roots] = sorted.get();
        return run_windows(batch, setting, patches, group_into_windows(roots, plan_));
    }

private:
    /// The host schedules each window while the device sums the last.
    TargetList run_windows(const Batch& batch, const Setting& setting, const Patches& patches,
                           std::span<const Window> windows) const {
        // The pipeline asks for a piece's lengths on this thread, before any other asks for its tables.
        std::vector<std::optional<JoinedTables<Real>>> schedules(windows.size());
        const auto tables_of = [&](std::size_t piece) -> const JoinedTables<Real>& {
            std::optional<JoinedTables<Real>>& tables = schedules[piece];
            return tables ? *tables : tables.emplace(schedule_window<Real>(setting, patches, windows[piece]));
        };
        MeanStore means(job_, batch.results, plan_.columns, prepared_->scales);
        Pipeline pipeline(context_, windows.size());
        const auto copy = [&](std::size_t piece, std::size_t first, auto part) {
            tables_of(piece).copy(first, part);
        };
        pipeline.add_input<Block<Real>>([&](std::size_t piece) { return tables_of(piece).block_count(); },
                                        copy);
        pipeline.add_input<SourceRun>([&](std::size_t piece) { return tables_of(piece).run_count(); }, copy);
        pipeline.add_input<TwoParts<Real>>(
            [&](std::size_t piece) { return tables_of(piece).coordinate_count(); }, copy);
        pipeline.add_input<cl_uint>(
            [&](std::size_t piece) { return job_.leave_one_out ? windows[piece].targets.total() : 0; },
            [&](std::size_t piece, std::size_t first, std::span<cl_uint> part) {
                list_own_sources(patches, windows[piece], first, part);
            });
        pipeline.add_output<Real>([&](std::size_t piece) { return windows[piece].means.total(); },
                                  [&](std::size_t piece, std::size_t first, std::span<const Real> part) {
                                      store(patches, windows[piece], first, part, means);
                                  },
                                  batch.results.untouched());
        std::size_t launched = 0;
        const auto launch = [&](std::size_t piece, Pipeline::Buffers buffers) {
            device_->launch(tables_of(piece), buffers, batch.meter);
            schedules[piece].reset();
            ++launched;
        };
        pipeline.run(launch, {.is_ready = [&](std::size_t piece) { return piece == launched; }});
        return std::move(means).unsettled();
    }

    void list_own_sources(const Patches& patches, const Window& window, std::size_t first,
                          std::span<cl_uint> part) const {
        window.targets.for_each_stretch(
            first, part, [&](std::size_t root, std::size_t at, std::span<cl_uint> sources) {
                std::size_t position = window.roots[root].left + at;
                for (cl_uint& source : sources)
                    source = device_->own_source(patches.targets().number_of(patches.target_at(position++)));
            });
    }

    static void store(const Patches& patches, const Window& window, std::size_t first,
                      std::span<const Real> part, MeanStore& store) {
        window.means.for_each_stretch(
            first, part, [&](std::size_t root, std::size_t at, std::span<const Real> means) {
                const Patch& patch = window.roots[root];
                if (patches.is_grid()) return store.store(at, means, patches.targets(), patch, patch.width);
                store.store(at, means, [&](std::size_t x) { return patches.target_at(patch.left + x); });
            });
    }

    const Context& context_;
    const Job& job_;
    Plan plan_;
    Space space_;
    std::unique_ptr<Prepared> prepared_;
    std::unique_ptr<DeviceSums<Real>> device_;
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
