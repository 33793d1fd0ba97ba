#pragma once

#include <algorithm>
#include <mutex>
#include <optional>

#include "ops/blur/job.hpp"
#include "ops/common/embedded_program.hpp"

namespace clarion::detail {

inline constexpr std::size_t max_stride_bytes = 0xffffffff;

/// Threads blur on a context one after another, so that the scratch memory of one serves them all.
std::unique_lock<std::mutex> take_turn(const Context& context);

/// A job with all that it runs on. The input and the output do not overlap.
struct BlurCall {
    const Context& context;
    BlurJob job;
    const AnyDeviceImage& input;
    const AnyDeviceImage& output;

    /// Without a mask, any buffer will do: the kernels do not read it.
    [[nodiscard]] Argument mask() const {
        return job.masked ? Argument(input.mask) : Argument(input.samples.bytes());
    }

    /// These two are of the samples' type.
    [[nodiscard]] Argument nodata() const;
    [[nodiscard]] Argument substitute() const;

    /// Never empty, since a kernel may be given memory that it has no use for.
    template <Element T = std::uint8_t>
    [[nodiscard]] Buffer<T> scratch(std::string_view name, std::size_t count) const {
        return context.scratch<T>(name, std::max<std::size_t>(count, 8));
    }

    /// blur_samples.cl and blur_axis.cl followed by `sources`, with the defines that they list and these.
    [[nodiscard]] Recipe recipe(std::span<const std::string_view> sources,
                                std::initializer_list<Define> defines) const;

    /// specialised_program(), with general_recipes().
    [[nodiscard]] std::optional<Program> specialised(const Recipe& special, std::uint64_t samples) const;
};

/// The most work-items that every one of these kernels takes in a group.
std::size_t group_limit_of(const Program& program, std::initializer_list<std::string_view> kernels);

/// Queues the kernels of this shape, `gpu` or `cpu`, that suit the job.
Event launch_blur(const BlurCall& call, KernelShape shape);

Event launch_cpu_blur(const BlurCall& call);
Event launch_gpu_blur(const BlurCall& call);
Event launch_wide_blur(const BlurCall& call);
Event launch_general_wide_blur(const BlurCall& call);

/// The programs that stand in for specialised ones on a GPU. The first, of the two passes, takes every job.
std::vector<Recipe> general_recipes(const BlurCall& call);
Recipe general_wide_recipe(const BlurCall& call);

}  // namespace clarion::detail
