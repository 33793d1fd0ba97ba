#include "ops/blur/launch.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include "kernels/blur_axis.hpp"
#include "kernels/blur_samples.hpp"
#include "ops/blur/self_test.hpp"
#include "ops/common/specialisation.hpp"

namespace clarion::detail {

namespace {

template <class T>
std::vector<T> joined(std::span<const T> first, std::span<const T> second) {
    std::vector<T> both(first.size() + second.size());
    std::ranges::copy(second, std::ranges::copy(first, both.begin()).out);
    return both;
}

}  // namespace

std::unique_lock<std::mutex> take_turn(const Context& context) {
    struct BlurTurn {
        std::mutex mutex;
    };
    return std::unique_lock(context.workspace<BlurTurn>().mutex);
}

Argument BlurCall::nodata() const {
    return dispatch<BlurSamples>(
        job.type, [&]<class T>(T /*zero*/) { return Argument(static_cast<T>(job.nodata.value_or(0))); });
}

Argument BlurCall::substitute() const {
    return dispatch<BlurSamples>(job.type, [&]<class T>(T /*zero*/) {
        return Argument(substitute_for(static_cast<T>(job.nodata.value_or(0))));
    });
}

Recipe BlurCall::recipe(std::span<const std::string_view> sources,
                        std::initializer_list<Define> defines) const {
    const std::array common_sources{kernels::blur_samples, kernels::blur_axis};
    const std::initializer_list<Define> common_defines{{"SAMPLE", job.type},
                                                       {"SAMPLE_BITS", 8 * job.sample_bytes()},
                                                       {"FLOATS", job.has_floats()},
                                                       {"SIGNED", job.type.is_signed_integer()},
                                                       {"CHANNELS", job.channels},
                                                       {"WEIGHTED", job.weighted},
                                                       {"NODATA", job.nodata.has_value()},
                                                       {"NAN_NODATA", std::isnan(job.nodata.value_or(0))},
                                                       {"MASKED", job.masked}};
    return {joined<std::string_view>(common_sources, sources), joined<Define>(common_defines, defines)};
}

std::optional<Program> BlurCall::specialised(const Recipe& special, std::uint64_t samples) const {
    return specialised_program(
        context, special, [this] { return general_recipes(*this); }, samples);
}

std::size_t group_limit_of(const Program& program, std::initializer_list<std::string_view> kernels) {
    std::size_t limit = std::numeric_limits<std::size_t>::max();
    for (const std::string_view name : kernels)
        limit = std::min(limit, program.kernel(name).max_group_size());
    return limit;
}

Event launch_blur(const BlurCall& call, KernelShape shape) {
    if (const Device& device = call.context.device();
        call.job.type.scalar == Scalar::float64 && !device.fp64) {
        throw ArgumentError(fmt::format(
            "blur(): {} has no double precision; convert the samples to float, or use another device",
            device.label()));
    }
    require_long_loops(call.context, blur_operation);
    return shape == KernelShape::cpu ? launch_cpu_blur(call) : launch_gpu_blur(call);
}

}  // namespace clarion::detail
