#include "ops/blur/launch.hpp"

#include <fmt/core.h>

#include "kernels/blur_cpu.hpp"
#include "kernels/blur_gpu.hpp"
#include "kernels/blur_wide.hpp"
#include "kernels/mirror.hpp"
#include "ops/blur/plan.hpp"
#include "ops/vendor.hpp"

namespace clarion::detail {

namespace {

/// Runs whichever plan it is given.
struct Launcher {
    const Context& context;
    BlurWorkspace& workspace;
    const BlurRows& input;
    const BlurRows& output;
    const BlurOptions& options;
    int width;
    int height;
    int channels;

    /// Found here without reading the source through, which would take as long as a small frame does.
    [[nodiscard]] const Program& program(std::string_view source, const std::string& parameters) const {
        std::pair key{source.data(), fmt::format("-DCHANNELS={} {}", channels, parameters)};
        if (const auto built = workspace.programs.find(key); built != workspace.programs.end())
            return built->second;
        Program built = context.build(fmt::format("{}{}", kernels::mirror, source), key.second);
        return workspace.programs.emplace(std::move(key), std::move(built)).first->second;
    }

    Event operator()(const GpuBlurPlan& plan) const {
        const std::string parameters = fmt::format(
            "-DRADIUS={} -DGROUP_SIZE={} -DSAMPLES_PER_ITEM={} -DALIGNED={:d} -DQUOTIENT_BYTE={} "
            "-DNVIDIA={:d}",
            options.radius, plan.group_size, plan.samples_per_item, plan.aligned, plan.quotient_byte,
            is_nvidia_gpu(context.device()));
        const Kernel kernel = program(kernels::blur_gpu, parameters).kernel("blur_gpu");
        return kernel(Range{plan.strips * plan.group_size, plan.bands}, input.samples, output.samples,
                      width * channels, height, plan.halo, plan.strip_length, plan.band_height, plan.bias,
                      plan.reciprocal);
    }

    Event operator()(const CpuBlurPlan& plan) const {
        const Kernel kernel = program(kernels::blur_cpu, fmt::format("-DSMALL_RADIUS={}", plan.small_radius))
                                  .kernel("blur_cpu");
        const auto launch = [&](const auto& scratch) {
            return kernel(Range{plan.bands}.in_groups_of(1), input.samples, input.stride, output.samples,
                          output.stride, scratch, plan.scratch_length, plan.margin, width * channels, height,
                          options.radius, plan.band_height, plan.bias);
        };
        const auto& scratch =
            workspace.sums.at_least(context, static_cast<std::size_t>(plan.bands) * plan.scratch_length / 2);
        return plan.small_radius != 0 ? launch(scratch.as<std::uint16_t>()) : launch(scratch.as<int>());
    }

    Event operator()(const WideBlurPlan& plan) const {
        const Program& built =
            program(kernels::blur_wide, fmt::format("-DWEIGHTED={:d}", options.alpha == Alpha::weighted));
        const Kernel sum_columns = built.kernel("blur_sum_columns");
        const Kernel average_rows = built.kernel("blur_average_rows");
        const auto& columns =
            workspace.sums.at_least(context, static_cast<std::size_t>(plan.block_height) * width * channels);
        const Range column_runs = Range{(width - 1) / plan.column_run + 1}.rounded_up_to(plan.group_size);
        const Range row_runs =
            Range{plan.block_height, (width - 1) / plan.row_run + 1}.rounded_up_to(plan.group_size, 1);
        const int round_to_nearest = options.rounding == Rounding::nearest ? 1 : 0;

        Event all;
        for (int top = 0; top < height; top += plan.block_height) {
            const int bottom = std::min(height, top + plan.block_height);
            all = all.through(sum_columns(column_runs, input.samples, input.stride, columns, width, height,
                                          options.radius, plan.column_run, top, bottom, plan.block_height));
            all = all.through(average_rows(row_runs, columns, output.samples, output.stride, width,
                                           options.radius, plan.row_run, top, bottom, round_to_nearest));
        }
        return all;
    }
};

}  // namespace

Event launch_blur(const Context& context, BlurWorkspace& workspace, const BlurRows& input,
                  const BlurRows& output, const ImageShape& shape, const BlurOptions& options) {
    const Launcher launcher{context,
                            workspace,
                            input,
                            output,
                            options,
                            static_cast<int>(shape.width),
                            static_cast<int>(shape.height),
                            static_cast<int>(shape.channels)};
    const bool aligned = input.samples.is_aligned_to(16) && output.samples.is_aligned_to(16);
    return std::visit(launcher, plan_blur(context.device(), shape, options, aligned));
}

}  // namespace clarion::detail
