#pragma once

#include "ops/common/group_limit.hpp"
#include "ops/idw/passes.hpp"
#include "ops/idw/search/search_plan.hpp"

namespace clarion::detail::shepard {

/// Brute force in doubles: each target reads all samples. For a few targets that is quicker than a tree.
class CarefulPass {
public:
    /// How many targets cost about as much this way as the tree; 0 for a job that needs the tree.
    static std::size_t most_targets(const Device& device, const Job& job);

    CarefulPass(const Context& context, const Device& device, const Job& job, const Measure& measure,
                const DeviceMeasure& scaled);

    /// Returns the targets that doubles cannot settle, and counts only the others.
    TargetList run(const Batch& batch, std::span<const std::size_t> targets);

private:
    void put_site(const Point& place, double* numbers) const;

    const Context& context_;
    const Job& job_;
    const Measure& measure_;
    const DeviceMeasure& scaled_;
    std::size_t targets_per_launch_;
    SizedKernel careful_;
    Buffer<double> sites_;
    Buffer<double> values_;
};

}  // namespace clarion::detail::shepard
