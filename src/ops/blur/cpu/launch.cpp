// Launches blur_cpu_integers.cl and blur_cpu_floats.cl.

#include "kernels/blur_cpu.hpp"
#include "kernels/blur_cpu_border.hpp"
#include "kernels/blur_cpu_count_names.hpp"
#include "kernels/blur_cpu_divide.hpp"
#include "kernels/blur_cpu_floats.hpp"
#include "kernels/blur_cpu_gaps.hpp"
#include "kernels/blur_cpu_integers.hpp"
#include "kernels/blur_cpu_macros.hpp"
#include "kernels/blur_cpu_slide.hpp"
#include "kernels/blur_cpu_vectors.hpp"
#include "ops/blur/cpu/plan.hpp"
#include "ops/blur/self_test.hpp"

namespace clarion::detail {

namespace {

Program cpu_program(const BlurCall& call, const CpuBlurPlan& plan) {
    using namespace kernels;
    const BlurJob& job = call.job;
    std::vector<std::string_view> sources;
    sources.reserve(12);
    const auto add = [&](auto... more) { (sources.push_back(more), ...); };
    add(blur_cpu_macros, blur_cpu_vectors, blur_cpu, blur_cpu_border);
    job.has_floats() ? add(blur_cpu_floats) : add(blur_cpu_divide, blur_cpu_slide, blur_cpu_integers);
    if (job.has_gaps())
        add(blur_cpu_count_names, blur_cpu_vectors, blur_cpu_border, blur_cpu_slide, blur_cpu_gaps);
    return call.program(sources,
                        {{"SUM", job.has_floats() ? dtype_of<double> : DType::integer(plan.sum_bytes, false)},
                         {"SUM_BITS", 8 * plan.sum_bytes},
                         {"LANES", plan.lanes},
                         {"PRODUCT", DType::integer(job.sample_bytes() == 1 ? 2 : 4, false)},
                         {"FLAG", DType::integer(job.sample_bytes(), true)},
                         {"COUNT", DType::integer(plan.count_bytes, false)}});
}

Event run_tiles(const BlurCall& call, const CpuBlurPlan& plan, const Program& program) {
    const BlurJob& job = call.job;
    const auto totals = call.scratch("totals", plan.table.size() * plan.sum_bytes);
    const auto lines = call.scratch("sums", plan.workers * plan.scratch_per_worker * plan.sum_bytes);
    const auto counts = call.scratch("counts", plan.workers * plan.counts_per_worker * plan.count_bytes);
    const auto launch = [&](const char* name, const Range& range, const auto&... rest) {
        return program.kernel(name)(range, call.input.samples, call.input.first, call.input.stride,
                                    call.mask(), call.nodata(), call.substitute(), rest...);
    };
    Event totalled;
    if (plan.table.chunks != 0) {
        constexpr int slice = 16384;
        totalled = launch("blur_total_chunks",
                          Range{plan.table.chunks, divide_up(job.row_length(), slice)}.in_groups_of(1, 1),
                          job.y, job.row_length(), slice, plan.table, totals);
    }
    const auto launch_tiles = [&](const char* name, auto... rest) {
        return totalled.through(launch(name, Range{plan.workers}.in_groups_of(1), call.output.samples,
                                       call.output.first, call.output.stride, job.x, job.y, plan.tiling,
                                       plan.table, totals, lines, counts, rest...));
    };
    return job.has_floats() ? launch_tiles("blur_floats", plan.block_runs, plan.first_run)
                            : launch_tiles("blur_integers", job.rounding == Rounding::nearest ? 1 : 0);
}

void self_test_tiles(const BlurCall& call, const CpuBlurPlan& plan, const Program& program) {
    const auto try_on = [&](const Device& device, std::span<const TinyBlur> jobs) {
        try_tiny_blurs(call, jobs, [&](const BlurCall& tiny) {
            CpuBlurPlan own = plan_cpu_blur(device, tiny.job);
            if (own.sum_bytes > plan.sum_bytes || own.count_bytes > plan.count_bytes) return false;
            own.sum_bytes = plan.sum_bytes;
            own.count_bytes = plan.count_bytes;
            run_tiles(tiny, own, program);
            return true;
        });
    };
    self_test_once(call.context, program, blur_operation,
                   [&] { try_on(call.context.device(), assorted_tiny_blurs(call.job)); });
    if (plan.table.chunks == 0) return;
    self_test_once(call.context, program, tall_blur_operation, [&] {
        Device many_cores = call.context.device();  // Bands share a table only where there are many.
        many_cores.compute_units = 64;
        try_on(many_cores,
               std::array{with_window_of(call.job, 19, std::min(call.job.y.size, 1000), call.job.border)});
    });
}

}  // namespace

Event launch_cpu_blur(const BlurCall& call) {
    const CpuBlurPlan plan = plan_cpu_blur(call.context.device(), call.job);
    if (!is_runnable(plan, call.context.device(), call.job)) return launch_wide_blur(call);
    const Program program = cpu_program(call, plan);
    self_test_tiles(call, plan, program);
    return run_tiles(call, plan, program);
}

}  // namespace clarion::detail
