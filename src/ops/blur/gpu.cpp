// Launches the GPU-shaped kernels.

#include <fmt/core.h>

#include <utility>

#include "kernels/blur_divide.hpp"
#include "kernels/blur_gpu_columns.hpp"
#include "kernels/blur_gpu_floats.hpp"
#include "kernels/blur_gpu_integers.hpp"
#include "kernels/blur_gpu_mask.hpp"
#include "kernels/blur_gpu_rows.hpp"
#include "kernels/blur_runs.hpp"
#include "ops/blur/gpu_plan.hpp"
#include "ops/blur/self_test.hpp"
#include "ops/common/vendor.hpp"

namespace clarion::detail {

namespace {

bool rows_are_aligned(const BlurRows& rows, const BlurJob& job) {
    const int size = job.sample_bytes();
    return rows.bytes.is_aligned_to(16) && rows.first * size % 16 == 0 && rows.stride * size % 16 == 0 &&
           job.row_length() * size % GpuIntegerPlan::item_bytes == 0;
}

const Program& integer_program(const BlurCall& call, const GpuIntegerPlan& plan, bool aligned) {
    const BlurJob& job = call.job;
    return call.program(
        std::array{kernels::blur_divide, kernels::blur_gpu_rows, kernels::blur_gpu_mask,
                   kernels::blur_gpu_columns, kernels::blur_gpu_integers},
        fmt::format(
            "-DSUM={} -DWIDE_SUMS={:d} -DCOLUMN={} -DDIVIDEND={} -DCOUNT_BITS={} -DCOLUMN_COUNT_BITS={} "
            "-DRADIUS={} -DSHRINKS={} -DGROUP_SIZE={} -DALIGNED={:d} -DPAIRED_SUMS={:d} "
            "-DSMALL_SUMS={:d} -DQUOTIENT_BYTE={} -DNVIDIA={:d}",
            integer_name(plan.sum_bytes), plan.sum_bytes == 8, integer_name(plan.column_bytes),
            integer_name(plan.dividend_bytes), plan.count_bits, plan.column_count_bits, job.x.radius,
            job.x.shrinks, plan.group_size, aligned, plan.paired_sums,
            job.has_gaps() && job.largest_sum() <= 800'000, plan.quotient_byte,
            is_nvidia_gpu(call.context.device())));
}

Event run_integers(const BlurCall& call, const GpuIntegerPlan& plan, bool aligned, const Program& program) {
    const BlurJob& job = call.job;
    const std::size_t seam_bytes = aligned ? 0 : job.y.size * GpuIntegerPlan::seam_bytes;
    const std::size_t mask_words =
        job.masked ? std::size_t{1} * job.y.size * (divide_up(job.row_length(), 32) + 1) : 0;
    const auto seams = scratch(call.context, call.workspace.sums, seam_bytes);
    const auto mask_bits = scratch<std::uint32_t>(call.context, call.workspace.counts, mask_words);
    const auto totals = scratch(call.context, call.workspace.totals, plan.table_bytes);

    // All launches but the last are of no work-items where they are not needed.
    const int size = job.sample_bytes();
    Event all = program.kernel("blur_gpu_copy_seams")(
        Range{seam_bytes / 4}.rounded_up_to(plan.group_size), call.input.bytes, call.input.first * size,
        call.input.stride * size, job.row_length() * size, job.y.size, seams);
    all = all.through(program.kernel("blur_gpu_pack_mask")(Range{mask_words}.rounded_up_to(plan.group_size),
                                                           call.mask(), call.input.first, call.input.stride,
                                                           job.row_length(), job.y.size, mask_bits));
    return call.with_images([&](const auto& images) {
        const auto launch = [&](std::string_view name, int bands, const auto&... more) {
            return program.kernel(name)(Range{std::size_t{1} * plan.strips * plan.group_size, bands},
                                        images.input, call.input.first, call.input.stride, mask_bits,
                                        images.nodata, images.substitute, seams, job.x, job.y, job.top,
                                        plan.tiling, totals, more...);
        };
        all = all.through(launch("blur_gpu_total_bands", plan.totalled_bands));
        return all.through(launch("blur_gpu_integers", plan.bands, images.output, call.output.first,
                                  call.output.stride, job.rows, plan.reciprocal,
                                  job.rounding == Rounding::nearest ? 1 : 0));
    });
}

Event run_floats(const BlurCall& call, const GpuFloatPlan& plan, const Kernel& kernel) {
    const BlurJob& job = call.job;
    return call.with_images([&](const auto& images) {
        // In one dimension, since a GPU may allow only 65,535 groups along the others.
        return kernel(Range{std::size_t{1} * plan.group_size * plan.tiles_across * plan.tiles_down},
                      images.input, call.input.first, call.input.stride, call.mask(), images.nodata,
                      images.substitute, images.output, call.output.first, call.output.stride, job.x, job.y,
                      job.top, job.rows, plan.skipped_rows, plan.tiles_across);
    });
}

/// These two give nothing if the kernels turn out to need smaller groups than planned.
std::optional<Event> launch_integers(const BlurCall& call, const GpuIntegerPlan& plan) {
    const BlurJob& job = call.job;
    const bool aligned = rows_are_aligned(call.input, job) && rows_are_aligned(call.output, job);
    const Program& program = integer_program(call, plan, aligned);
    if (std::cmp_less(group_limit_of(program, {"blur_gpu_copy_seams", "blur_gpu_pack_mask",
                                               "blur_gpu_total_bands", "blur_gpu_integers"}),
                      plan.group_size))
        return std::nullopt;
    self_test_once(
        call.context, program, plan.totalled_bands != 0 ? tall_blur_operation : blur_operation, [&] {
            const int two_strips =
                plan.group_size * GpuIntegerPlan::item_bytes / job.sample_bytes() / job.channels;
            try_tiny_blurs(call,
                           tiny_blurs_with_window(job, two_strips, aligned ? GpuIntegerPlan::item_bytes : 1),
                           [&](const BlurCall& tiny) {
                               run_integers(tiny, plan_gpu_integers(call.context.device(), tiny.job).value(),
                                            aligned, program);
                               return true;
                           });
        });
    return run_integers(call, plan, aligned, program);
}

std::optional<Event> launch_floats(const BlurCall& call, const GpuFloatPlan& plan) {
    const BlurJob& job = call.job;
    const Program& program = call.program(
        std::array{kernels::blur_runs, kernels::blur_divide, kernels::blur_gpu_floats},
        fmt::format(
            "-DSUM=SAMPLE -DAREA_BITS={} -DRUN={} -DRADIUS_X={} -DRADIUS_Y={} -DSHRINKS={} -DGROUP_SIZE={} "
            "-DTILE_WIDTH={} -DPHASE_LENGTH={}",
            job.area_bits(), GpuFloatPlan::run, job.x.radius, job.y.radius, job.x.shrinks, plan.group_size,
            plan.tile_width, plan.phase_length));
    const Kernel kernel = program.kernel("blur_gpu_floats");
    if (std::cmp_less(kernel.max_group_size(), plan.group_size)) return std::nullopt;
    self_test_once(call.context, program, blur_operation, [&] {
        try_tiny_blurs(call, tiny_blurs_with_window(job, plan.tile_width + job.x.radius + 10, 1),
                       [&](const BlurCall& tiny) {
                           run_floats(tiny, plan_gpu_floats(call.context.device(), tiny.job).value(), kernel);
                           return true;
                       });
    });
    return run_floats(call, plan, kernel);
}

}  // namespace

Event launch_gpu_blur(const BlurCall& call) {
    std::optional<Event> launched;
    if (const auto plan = plan_gpu_integers(call.context.device(), call.job))
        launched = launch_integers(call, *plan);
    if (const auto plan = plan_gpu_floats(call.context.device(), call.job))
        launched = launch_floats(call, *plan);
    return launched ? *launched : launch_wide_blur(call);
}

}  // namespace clarion::detail
