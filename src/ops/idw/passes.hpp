#pragma once

#include <clarion/context.hpp>

#include "ops/common/progress_meter.hpp"
#include "ops/idw/job.hpp"
#include "ops/idw/results.hpp"

#include <algorithm>
#include <memory>
#include <span>

namespace clarion::detail::shepard {

/// The targets that are worked on at one time: a run of a job's, or some whole rows of its grid.
struct Batch {
    const Places& targets;
    const Results& results;
    ProgressMeter& meter;  ///< Counts targets. A pass adds to it between launches, and so may be stopped.
};

/// Whole groups, of the planned size if the kernel can take it.
inline Range range_for(const Kernel& kernel, std::size_t items, std::size_t group_size) {
    return Range{items}.rounded_up_to(std::min(group_size, kernel.max_group_size()));
}

// A pass prepares a job's samples once, and then takes one batch after another. It keeps references to the
// arguments that it was made from.

/// A quick method of summing all samples. It may leave some targets, such as hits, to the search.
class SumPass {
public:
    virtual ~SumPass() = default;

    /// Writes the results that it can keep within the error bound, and returns the other targets in rising
    /// order. The meter counts both.
    virtual TargetList run(const Batch& batch) = 0;
};

/// Nothing where plan_tiled_pass() has no plan.
std::unique_ptr<SumPass> make_tiled_pass(const Context& context, const Device& device, const Job& job);

/// Fast summation. Without `approximate` it sums every pair, for the jobs that the tiled pass cannot take,
/// such as those on the sphere. Nothing where fast::make_plan() has no plan.
std::unique_ptr<SumPass> make_fast_pass(const Context& context, const Device& device, const Job& job,
                                        bool approximate);

bool fast_pass_is_quicker(const Device& device, const Job& job);

/// Finds the samples that count for each target, and settles any target under any options.
class SearchPass {
public:
    virtual ~SearchPass() = default;

    virtual void run(const Batch& batch) = 0;

    /// For the targets that a SumPass has left, which it reorders.
    virtual void run(const Batch& batch, std::span<std::size_t> targets) = 0;
};

std::unique_ptr<SearchPass> make_search_pass(const Context& context, const Device& device, const Job& job);

}  // namespace clarion::detail::shepard
