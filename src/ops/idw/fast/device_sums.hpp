#pragma once

#include <clarion/pipeline.hpp>

#include "ops/common/progress_meter.hpp"
#include "ops/idw/fast/joined_tables.hpp"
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

    /// For leave-one-out: the source that the target at a row of the samples skips.
    [[nodiscard]] cl_uint own_source(std::size_t row) const { return source_of_row_[row]; }

    /// Queues a window's sums. `buffers` are its blocks, runs and coordinates, each target's own_source(),
    /// and the means: the plan's columns for one target after another, NaN if unsettled.
    void launch(const JoinedTables<Real>& tables, Pipeline::Buffers buffers, ProgressMeter& meter) const;

private:
    void send_samples(std::span<const ValueScale> scales);
    void run(const JoinedTables<Real>& tables, ProgressMeter& meter,
             const std::function<Event(cl_uint first_block, cl_uint blocks)>& enqueue) const;

    const Context& context_;
    Setting setting_;
    const Plan& plan_ = setting_.plan;
    Kernel kernel_;
    std::vector<cl_uint> source_of_row_;
    Buffer<Real> sources_;
};

}  // namespace clarion::detail::shepard::fast
