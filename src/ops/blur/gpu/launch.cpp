// Launches the GPU-shaped kernels.

#include <utility>

#include "kernels/blur_divide.hpp"
#include "kernels/blur_gpu_columns.hpp"
#include "kernels/blur_gpu_floats.hpp"
#include "kernels/blur_gpu_integers.hpp"
#include "kernels/blur_gpu_mask.hpp"
#include "kernels/blur_gpu_rows.hpp"
#include "kernels/blur_runs.hpp"
#include "ops/blur/gpu/plan.hpp"
#include "ops/blur/self_test.hpp"
#include "ops/common/vendor.hpp"

namespace clarion::detail {

namespace {

bool rows_are_aligned(const AnyDeviceImage& rows, const BlurJob& job) {
    const int size = job.sample_bytes();
    return rows.samples.bytes().is_aligned_to(16) && rows.first * size % 16 == 0 &&
           rows.stride * size % 16 == 0 && job.row_length() * size % GpuIntegerPlan::item_bytes == 0;
}

bool is_aligned(const BlurCall& call) {
    return rows_are_aligned(call.input, call.job) && rows_are_aligned(call.output, call.job);
}

Recipe integer_recipe(const BlurCall& call, const GpuIntegerPlan& plan, bool aligned, bool any_radius) {
    const BlurJob& job = call.job;
    return call.recipe(std::array{kernels::blur_divide, kernels::blur_gpu_rows, kernels::blur_gpu_mask,
                                  kernels::blur_gpu_columns, kernels::blur_gpu_integers},
                       {{"SUM", DType::integer(plan.sum_bytes, false)},
                        {"WIDE_SUMS", plan.sum_bytes == 8},
                        {"COLUMN", DType::integer(plan.column_bytes, false)},
                        {"DIVIDEND", DType::integer(plan.dividend_bytes, false)},
                        {"COUNT_BITS", plan.count_bits},
                        {"COLUMN_COUNT_BITS", plan.column_count_bits},
                        {"RADIUS", any_radius ? -1 : job.x.radius},
                        {"SHRINKS", job.x.shrinks},
                        {"GROUP_SIZE", plan.group_size},
                        {"ALIGNED", aligned},
                        {"PAIRED_SUMS", plan.paired_sums},
                        {"SMALL_SUMS", plan.small_sums},
                        {"RECIPROCAL", plan.quotient_byte >= 0},
                        {"QUOTIENT_BYTE", any_radius ? -1 : plan.quotient_byte},
                        {"NVIDIA", is_nvidia_gpu(call.context.device())}});
}

Event run_integers(const BlurCall& call, const GpuIntegerPlan& plan, bool aligned, const Program& program) {
    const BlurJob& job = call.job;
    const std::size_t seam_bytes = aligned ? 0 : job.y.size * GpuIntegerPlan::seam_bytes;
    const std::size_t mask_words =
        job.masked ? std::size_t{1} * job.y.size * (divide_up(job.row_length(), 32) + 1) : 0;
    const auto seams = call.scratch("sums", seam_bytes);
    const auto mask_bits = call.scratch<std::uint32_t>("counts", mask_words);
    const auto totals = call.scratch("totals", plan.table_bytes);

    // All launches but the last are of no work-items where they are not needed.
    const int size = job.sample_bytes();
    Event all = program.kernel("blur_gpu_copy_seams")(
        Range{seam_bytes / 4}.rounded_up_to(plan.group_size), call.input.samples.bytes(),
        call.input.first * size, call.input.stride * size, job.row_length() * size, job.y.size, seams);
    all = all.through(program.kernel("blur_gpu_pack_mask")(Range{mask_words}.rounded_up_to(plan.group_size),
                                                           call.mask(), call.input.first, call.input.stride,
                                                           job.row_length(), job.y.size, mask_bits));
    const auto launch = [&](std::string_view name, int bands, const auto&... more) {
        return program.kernel(name)(Range{std::size_t{1} * plan.strips * plan.group_size, bands},
                                    call.input.samples, call.input.first, call.input.stride, mask_bits,
                                    call.nodata(), call.substitute(), seams, job.x, job.y, job.top,
                                    plan.tiling, totals, more...);
    };
    all = all.through(launch("blur_gpu_total_bands", plan.totalled_bands));
    return all.through(launch("blur_gpu_integers", plan.bands, call.output.samples, call.output.first,
                              call.output.stride, job.rows, plan.reciprocal, plan.quotient_byte,
                              job.rounding == Rounding::nearest ? 1 : 0));
}

/// Gives nothing if no program is to be had yet, or its kernels turn out to need smaller groups than planned.
std::optional<Event> launch_integers(const BlurCall& call, const GpuIntegerPlan& plan) {
    const BlurJob& job = call.job;
    const bool aligned = is_aligned(call);
    auto program = call.specialised(integer_recipe(call, plan, aligned, false), job.samples());
    const bool any_radius = !program;
    if (any_radius) program = call.specialised(integer_recipe(call, plan, aligned, true), 0);
    if (!program || std::cmp_less(group_limit_of(*program, {"blur_gpu_copy_seams", "blur_gpu_pack_mask",
                                                            "blur_gpu_total_bands", "blur_gpu_integers"}),
                                  plan.group_size))
        return std::nullopt;
    self_test_once(
        call.context, *program, plan.totalled_bands != 0 ? tall_blur_operation : blur_operation, [&] {
            const int two_strips =
                plan.group_size * GpuIntegerPlan::item_bytes / job.sample_bytes() / job.channels;
            // A radius that needs no build should not wait for a long test either.
            const bool brief = any_radius && plan.totalled_bands != 0;
            try_tiny_blurs(
                call,
                tiny_blurs_with_window(job, two_strips, aligned ? GpuIntegerPlan::item_bytes : 1, brief),
                [&](const BlurCall& tiny) {
                    run_integers(tiny, plan_gpu_integers(call.context.device(), tiny.job).value(), aligned,
                                 *program);
                    return true;
                });
        });
    return run_integers(call, plan, aligned, *program);
}

Recipe float_recipe(const BlurCall& call, const GpuFloatPlan& plan, bool general) {
    const BlurJob& job = call.job;
    return call.recipe(std::array{kernels::blur_runs, kernels::blur_divide, kernels::blur_gpu_floats},
                       {{"SUM", job.type},
                        {"RUN", GpuFloatPlan::run},
                        {"RADIUS_X", general ? -1 : job.x.radius},
                        {"RADIUS_Y", general ? -1 : job.y.radius},
                        {"SHRINKS", job.x.shrinks},
                        {"GROUP_SIZE", plan.group_size},
                        {"TILE_WIDTH", plan.tile_width},
                        {"PHASE_LENGTH", plan.phase_length}});
}

/// Rounded as a compiler would. A GPU's own quotient may be another.
Argument reciprocal_of(int number, DType type) {
    return type == dtype_of<float> ? Argument(1 / static_cast<float>(number)) : Argument(1.0 / number);
}

Event run_floats(const BlurCall& call, const GpuFloatPlan& plan, const Kernel& kernel) {
    const BlurJob& job = call.job;
    // In one dimension, since a GPU may allow only 65,535 groups along the others.
    return kernel(Range{std::size_t{1} * plan.group_size * plan.tiles_across * plan.tiles_down},
                  call.input.samples, call.input.first, call.input.stride, call.mask(), call.nodata(),
                  call.substitute(), call.output.samples, call.output.first, call.output.stride, job.x, job.y,
                  reciprocal_of(job.x.length, job.type), reciprocal_of(job.y.length, job.type), job.top,
                  job.rows, plan.skipped_rows, plan.tiles_across);
}

/// Gives nothing if the kernel turns out to need smaller groups than planned.
std::optional<Event> launch_tiles(const BlurCall& call, const Program& program, const GpuFloatPlan& plan,
                                  bool general) {
    const Kernel kernel = program.kernel("blur_gpu_floats");
    if (std::cmp_less(kernel.max_group_size(), plan.group_size)) return std::nullopt;
    self_test_once(call.context, program, blur_operation, [&] {
        std::vector jobs = tiny_blurs_with_window(call.job, plan.tile_width + call.job.x.radius + 10, 1);
        if (general)
            jobs.insert(jobs.end(), {{41, 21, 1, 4, call.job.border}, {41, 41, 30, 17, call.job.border}});
        const auto plan_of = general ? plan_general_gpu_floats : plan_gpu_floats;
        try_tiny_blurs(call, jobs, [&](const BlurCall& tiny) {
            run_floats(tiny, plan_of(call.context.device(), tiny.job).value(), kernel);
            return true;
        });
    });
    return run_floats(call, plan, kernel);
}

/// The two passes round otherwise, so they do not stand in for a tile's program that is merely not built.
std::optional<Event> launch_floats(const BlurCall& call, const GpuFloatPlan& plan) {
    const Recipe recipe = float_recipe(call, plan, false);
    std::optional<Event> launched;
    if (const auto program = call.specialised(recipe, call.job.samples()))
        launched = launch_tiles(call, *program, plan, false);
    if (launched) return launched;
    if (const auto general = plan_general_gpu_floats(call.context.device(), call.job))
        launched = launch_tiles(call, float_recipe(call, *general, true).build(call.context), *general, true);
    return launched ? launched : launch_tiles(call, recipe.build(call.context), plan, false);
}

}  // namespace

std::vector<Recipe> general_recipes(const BlurCall& call) {
    std::vector recipes{general_wide_recipe(call)};
    if (const auto plan = plan_general_gpu_floats(call.context.device(), call.job))
        recipes.push_back(float_recipe(call, *plan, true));
    // It takes only the radii with this job's sums, but those in a sixth of the time.
    if (const auto plan = plan_gpu_integers(call.context.device(), call.job))
        recipes.push_back(integer_recipe(call, *plan, is_aligned(call), true));
    return recipes;
}

Event launch_gpu_blur(const BlurCall& call) {
    std::optional<Event> launched;
    if (const auto plan = plan_gpu_integers(call.context.device(), call.job))
        launched = launch_integers(call, *plan);
    if (const auto plan = plan_gpu_floats(call.context.device(), call.job))
        launched = launch_floats(call, *plan);
    return launched ? *launched : launch_wide_blur(call);
}

}  // namespace clarion::detail
