#pragma once

#include <map>
#include <mutex>

#include "ops/blur/job.hpp"

namespace clarion::detail {

/// What blur() keeps in a Context. The queue runs in order, so calls may share the buffers as long as each
/// holds the mutex while it queues its commands. Each buffer only ever grows.
struct BlurWorkspace {
    std::mutex mutex;
    std::map<std::pair<const char*, std::string>, Program> programs;  // By last source and build options.
    Buffer<std::uint8_t> input;
    Buffer<std::uint8_t> mask;
    Buffer<std::uint8_t> output;
    Buffer<std::uint8_t> sums;
    Buffer<std::uint8_t> totals;
    Buffer<std::uint8_t> counts;
};

/// `count` elements of a workspace's buffer, and at least one, with unspecified contents.
template <Element T = std::uint8_t>
Buffer<T> scratch(const Context& context, Buffer<std::uint8_t>& kept, std::size_t count) {
    constexpr std::size_t widest_element = 8;
    static_assert(sizeof(T) <= widest_element);
    if (kept.empty() || kept.size() < count * sizeof(T)) {
        kept = {};  // The device may not have room for both.
        kept = context.allocate<std::uint8_t>(
            round_up(std::max<std::size_t>(count, 1) * sizeof(T), widest_element));
    }
    return kept.as<T>();
}

inline constexpr std::size_t max_stride_bytes = 0xffffffff;

/// A DeviceImage without its type. `first` and `stride` count samples.
struct BlurRows {
    Buffer<std::uint8_t> bytes;
    std::uint64_t first;
    std::uint64_t stride;
    Buffer<std::uint8_t> mask{};
};

/// The arguments of a kernel that differ with the type of sample.
template <class T>
struct TypedImages {
    Buffer<T> input;
    Buffer<T> output;
    T nodata;
    T substitute;
};

/// A job with all that it runs on. The input and the output do not overlap, and the mutex is held.
struct BlurCall {
    const Context& context;
    BlurWorkspace& workspace;
    BlurJob job;
    BlurRows input;
    BlurRows output;

    /// Without a mask, any buffer will do: the kernels do not read it.
    [[nodiscard]] const Buffer<std::uint8_t>& mask() const { return job.masked ? input.mask : input.bytes; }

    /// Builds blur_samples.cl and blur_axis.cl followed by `sources`, with the parameters that they list and
    /// these.
    [[nodiscard]] const Program& program(std::span<const std::string_view> sources,
                                         std::string_view parameters) const;

    /// Calls `launch` with the TypedImages of the job's sample type.
    template <class Launch>
    Event with_images(const Launch& launch) const {
        return with_sample_type(job.type, [&]<class T>(T /*zero*/) {
            const auto nodata = static_cast<T>(job.nodata.value_or(0));
            return launch(
                TypedImages<T>{input.bytes.as<T>(), output.bytes.as<T>(), nodata, substitute_for(nodata)});
        });
    }
};

/// The most work-items that every one of these kernels takes in a group.
std::size_t group_limit_of(const Program& program, std::initializer_list<std::string_view> kernels);

/// Queues the kernels of this shape, `gpu` or `cpu`, that suit the job.
Event launch_blur(const BlurCall& call, KernelShape shape);

Event launch_cpu_blur(const BlurCall& call);
Event launch_gpu_blur(const BlurCall& call);
Event launch_wide_blur(const BlurCall& call);

}  // namespace clarion::detail
