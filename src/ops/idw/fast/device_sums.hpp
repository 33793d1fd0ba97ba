#pragma once

#include <clarion/context.hpp>

#include "ops/common/progress_meter.hpp"
#include "ops/idw/fast/schedule.hpp"

#include <functional>
#include <span>
#include <vector>

namespace clarion::detail::shepard::fast {

Program build_program(const Context& context, const Plan& plan, const Chebyshev& chebyshev);

/// A job's sources on the device, and the kernels that sum them.
template <std::floating_point Real>
class DeviceSums {
public:
    /// Sends the samples, and queues the making of their proxies.
    DeviceSums(const Context& context, const Program& program, const Setting& setting,
               std::span<const ValueScale> scales, ProgressMeter& meter);

    void launch(const Patches& patches, const Patch& window, const Tables<Real>& schedule,
                ProgressMeter& meter);

    /// Waits for the last window's means: the plan's columns for one target after another, NaN if unsettled.
    void read(std::span<Real> means) const { means_.read(means); }

private:
    void send_samples(std::span<const ValueScale> scales);
    void send_own_sources(const Patches& patches, const Patch& window);
    void run(const Tables<Real>& tables, std::size_t targets, ProgressMeter& meter,
             const std::function<Event(cl_uint first_block, cl_uint blocks)>& enqueue);

    const Context& context_;
    Setting setting_;
    const Plan& plan_ = setting_.plan;
    Kernel kernel_;
    std::vector<cl_uint> source_of_row_;

    Buffer<Real> sources_;
    Buffer<Block<Real>> blocks_;
    Buffer<SourceRun> runs_;
    Buffer<TwoParts<Real>> coordinates_;
    Buffer<cl_uint> own_sources_;
    Buffer<Real> saved_;
    Buffer<Real> means_;
};

}  // namespace clarion::detail::shepard::fast
