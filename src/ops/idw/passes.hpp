#pragma once

#include <clarion/context.hpp>

#include "ops/idw/plan.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>
#include <vector>

namespace clarion::detail::shepard {

/// idw()'s result, NaN until written. Its memory is first touched as it is asked for, which takes long
/// enough to be worth doing while the device works.
class Results {
public:
    Results(std::size_t targets, std::size_t columns) : targets_(targets), columns_(columns) {
        values_.reserve(targets * columns);
    }

    /// At least the values of the targets before `end`.
    std::span<double> up_to(std::size_t end) {
        values_.resize(std::max(values_.size(), end * columns_), std::numeric_limits<double>::quiet_NaN());
        return values_;
    }

    std::span<double> all() { return up_to(targets_); }

    std::vector<double> take() && {
        all();
        return std::move(values_);
    }

private:
    std::size_t targets_;
    std::size_t columns_;
    std::vector<double> values_;
};

// A pass writes the results that it can keep within the error bound, and returns the other targets.
using TargetList = std::vector<std::size_t>;

/// The fast way, for every target.
TargetList run_tiled_pass(const Context& context, const Job& job, const TiledPlan& plan, Results& results);

/// For exact hits, near hits and high powers.
TargetList run_careful_pass(const Context& context, const Job& job, const CarefulPlan& plan,
                            std::span<const std::size_t> targets, std::span<double> results);

/// idw() on checked arguments, within the abilities of `device`: the context's own, or a lesser one's.
std::vector<double> interpolate(const Context& context, const Device& device, const Samples& samples,
                                const Places& targets, const IdwOptions& options);

}  // namespace clarion::detail::shepard
