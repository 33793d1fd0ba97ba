#include "ops/blur/launch.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include "kernels/blur_axis.hpp"
#include "kernels/blur_samples.hpp"
#include "ops/blur/self_test.hpp"

namespace clarion::detail {

const Program& BlurCall::program(std::span<const std::string_view> sources,
                                 std::string_view parameters) const {
    // Found here without reading the source through, which would take as long as a small frame does.
    std::pair key{
        sources.back().data(),
        fmt::format("-DSAMPLE={} -DSAMPLE_BITS={} -DFLOATS={:d} -DSIGNED={:d} -DCHANNELS={} -DWEIGHTED={:d} "
                    "-DNODATA={:d} -DNAN_NODATA={:d} -DMASKED={:d} {}",
                    sample_name(job.type), 8 * job.sample_bytes(), job.has_floats(),
                    is_signed_integer(job.type), job.channels, job.weighted, job.nodata.has_value(),
                    std::isnan(job.nodata.value_or(0)), job.masked, parameters)};
    if (const auto built = workspace.programs.find(key); built != workspace.programs.end())
        return built->second;
    std::string text = fmt::format("{}{}", kernels::blur_samples, kernels::blur_axis);
    for (const std::string_view source : sources) text += source;
    Program built = context.build(text, key.second);
    return workspace.programs.emplace(std::move(key), std::move(built)).first->second;
}

std::size_t group_limit_of(const Program& program, std::initializer_list<std::string_view> kernels) {
    std::size_t limit = std::numeric_limits<std::size_t>::max();
    for (const std::string_view name : kernels)
        limit = std::min(limit, program.kernel(name).max_group_size());
    return limit;
}

Event launch_blur(const BlurCall& call, KernelShape shape) {
    if (const Device& device = call.context.device(); call.job.type == Scalar::float64 && !device.fp64) {
        throw ArgumentError(fmt::format(
            "blur(): {} has no double precision; convert the samples to float, or use another device",
            device.label()));
    }
    require_long_loops(call.context, blur_operation);
    return shape == KernelShape::cpu ? launch_cpu_blur(call) : launch_gpu_blur(call);
}

}  // namespace clarion::detail
