#pragma once

#include <clarion/context.hpp>

#include "ops/common/parallel.hpp"
#include "ops/common/progress_meter.hpp"
#include "ops/idw/job.hpp"

#include <algorithm>
#include <limits>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

namespace clarion::detail::shepard {

/// idw()'s result, NaN until written. Its memory is first touched as it is asked for, which takes long
/// enough to be worth doing while the device works.
class ResultStore {
public:
    ResultStore(std::size_t targets, std::size_t columns, std::vector<double> spare_memory = {})
        : targets_(targets), columns_(columns), values_(std::move(spare_memory)) {
        values_.clear();
        values_.reserve(targets * columns);
    }

    /// The values of the targets from `first` to `end`. They stay where they are while others are asked for.
    std::span<double> between(std::size_t first, std::size_t end) {
        const std::scoped_lock lock(mutex_);
        values_.resize(std::max(values_.size(), end * columns_), std::numeric_limits<double>::quiet_NaN());
        return std::span(values_).subspan(first * columns_, (end - first) * columns_);
    }

    std::vector<double> take() && {
        between(0, targets_);
        return std::move(values_);
    }

private:
    std::size_t targets_;
    std::size_t columns_;
    std::mutex mutex_;
    std::vector<double> values_;
};

/// One batch's stretch of a ResultStore.
class Results {
public:
    Results(ResultStore& store, std::size_t first, std::size_t targets)
        : store_(store), first_(first), targets_(targets) {}

    /// The values of the targets before `end`.
    std::span<double> up_to(std::size_t end) { return store_.between(first_, first_ + end); }

    std::span<double> all() { return up_to(targets_); }

private:
    ResultStore& store_;
    std::size_t first_;
    std::size_t targets_;
};

/// The targets that are worked on at one time: a run of a job's, or some whole rows of its grid.
struct Batch {
    const Places& targets;
    Results& results;
    ProgressMeter& meter;  ///< Counts targets. A pass adds to it between launches, and so may be stopped.
};

/// Indices into a batch's targets.
using TargetList = std::vector<std::size_t>;

/// As in_parallel(), where `work(begin, end, found)` lists targets, which are added to `all`.
template <class Work>
void collect_in_parallel(std::size_t count, TargetList& all, const Work& work) {
    std::mutex mutex;
    in_parallel(count, [&](std::size_t begin, std::size_t end) {
        TargetList found;
        work(begin, end, found);
        const std::scoped_lock lock(mutex);
        all.insert(all.end(), found.begin(), found.end());
    });
}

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

    /// Writes the results that it can keep within the error bound, and returns the other targets. The meter
    /// counts both.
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
