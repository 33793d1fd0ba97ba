#pragma once

#include <clarion/context.hpp>

#include "ops/idw/plan.hpp"

#include <span>
#include <vector>

namespace clarion::detail::shepard {

// A pass writes the results that it can keep within the error bound, and returns the other targets.
using TargetList = std::vector<std::size_t>;

/// The fast way, for every target.
TargetList run_tiled_pass(const Context& context, const Job& job, const TiledPlan& plan,
                          std::span<double> results);

/// For exact hits, near hits and high powers.
TargetList run_careful_pass(const Context& context, const Job& job, const CarefulPlan& plan,
                            std::span<const std::size_t> targets, std::span<double> results);

/// idw() on checked arguments, within the abilities of `device`: the context's own, or a lesser one's.
std::vector<double> interpolate(const Context& context, const Device& device, const Samples& samples,
                                const Places& targets, const IdwOptions& options);

}  // namespace clarion::detail::shepard
