// Launches blur_cpu_integers.cl and blur_cpu_floats.cl.

#include "kernels/blur_cpu_floats.hpp"
#include "kernels/blur_cpu_integers.hpp"
#include "kernels/blur_divide.hpp"
#include "ops/blur/cpu/plan.hpp"
#include "ops/blur/self_test.hpp"
#include "ops/common/vendor.hpp"

namespace clarion::detail {

namespace {

/// `Job` in blur_cpu.cl.
struct CpuBlurJob {
    std::uint64_t input_first;
    std::uint64_t input_stride;
    std::uint64_t output_first;
    std::uint64_t output_stride;
    std::uint64_t scratch_bytes;
    std::uint64_t count_bytes;
    BlurAxis x;
    BlurAxis y;
    CpuTiling tiling;
    ChunkTable table;
    int sum_bytes;
    int block_runs;
    int first_run;
    int round_to_nearest;
    int slice = 0;
};

/// The sizes of sum that a program has, in bytes.
struct SumSizes {
    int least;
    int most;
};

/// All, so that one program takes every radius; but llvmpipe inlines every call, and would take a minute over
/// them.
SumSizes sum_sizes(const BlurCall& call, const CpuBlurPlan& plan) {
    if (is_llvmpipe(call.context.device())) return {plan.sum_bytes, plan.sum_bytes};
    return {least_sum_bytes(call.job), 8};
}

Program cpu_program(const BlurCall& call, const CpuBlurPlan& plan, SumSizes sizes) {
    const BlurJob& job = call.job;
    const std::vector sources = job.has_floats()
                                    ? std::vector{kernels::blur_cpu_floats}
                                    : std::vector{kernels::blur_divide, kernels::blur_cpu_integers};
    return call
        .recipe(sources, {{"LEAST_SUM_BYTES", sizes.least},
                          {"MOST_SUM_BYTES", sizes.most},
                          {"LEAST_SUM", DType::integer(sizes.least, false)},
                          {"LEAST_COUNT", DType::integer(sizes.least / 2, false)},
                          {"DIVIDEND", dtype_of<std::uint64_t>},
                          {"LANES", plan.lanes},
                          {"PRODUCT", DType::integer(job.sample_bytes() == 1 ? 2 : 4, false)},
                          {"FLAG", DType::integer(job.sample_bytes(), true)}})
        .build(call.context);
}

Event run_tiles(const BlurCall& call, const CpuBlurPlan& plan, const Kernel& kernel) {
    const BlurJob& job = call.job;
    const CpuBlurJob tiles{.input_first = call.input.first,
                           .input_stride = call.input.stride,
                           .output_first = call.output.first,
                           .output_stride = call.output.stride,
                           .scratch_bytes = plan.scratch_per_worker * plan.sum_bytes,
                           .count_bytes = plan.counts_per_worker * plan.count_bytes(),
                           .x = job.x,
                           .y = job.y,
                           .tiling = plan.tiling,
                           .table = plan.table,
                           .sum_bytes = plan.sum_bytes,
                           .block_runs = plan.block_runs,
                           .first_run = plan.first_run,
                           .round_to_nearest = job.rounding == Rounding::nearest ? 1 : 0};
    const auto totals = call.scratch("totals", plan.table.size() * plan.sum_bytes);
    const auto lines = call.scratch("sums", plan.workers * tiles.scratch_bytes);
    const auto counts = call.scratch("counts", plan.workers * tiles.count_bytes);
    const auto launch = [&](const CpuBlurJob& part, int items) {
        return kernel(Range{items}.in_groups_of(1), part, call.input.samples, call.mask(), call.nodata(),
                      call.substitute(), call.output.samples, totals, lines, counts);
    };
    CpuBlurJob table = tiles;
    table.slice = 16384;
    const Event totalled = launch(table, plan.table.chunks * divide_up(job.row_length(), table.slice));
    return totalled.through(launch(tiles, plan.workers));
}

/// In each size of sum that holds the job.
void try_in_all_sums(const BlurCall& real, const Kernel& kernel, SumSizes sizes) {
    Device many_cores = real.context.device();  // Bands share a table only where there are many.
    many_cores.compute_units = 64;
    std::vector<TinyBlur> jobs = assorted_tiny_blurs(real.job);
    jobs.push_back({7, 450, 1, 200, Border::mirror});
    for (int bytes = sizes.least; bytes <= sizes.most; bytes *= 2) {
        try_tiny_blurs(real, jobs, [&](const BlurCall& tiny) {
            CpuBlurPlan plan = plan_cpu_blur(many_cores, tiny.job);
            if (plan.sum_bytes > bytes) return false;
            plan.sum_bytes = bytes;
            run_tiles(tiny, plan, kernel);
            return true;
        });
    }
}

}  // namespace

Event launch_cpu_blur(const BlurCall& call) {
    const CpuBlurPlan plan = plan_cpu_blur(call.context.device(), call.job);
    if (!is_runnable(plan, call.context.device(), call.job)) return launch_general_wide_blur(call);
    const SumSizes sizes = sum_sizes(call, plan);
    const Program program = cpu_program(call, plan, sizes);
    const Kernel kernel = program.kernel("blur_cpu");
    self_test_once(call.context, program, blur_operation, [&] { try_in_all_sums(call, kernel, sizes); });
    return run_tiles(call, plan, kernel);
}

}  // namespace clarion::detail
