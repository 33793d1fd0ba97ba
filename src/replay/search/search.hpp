#pragma once

// Which candidate to try next. The trials so far are all the state, so a worker can go on where another
// crashed. Both ways start with the untuned launch, and give nothing once every candidate has been tried.

#include "replay/search/trial.hpp"
#include "replay/search/variants.hpp"

namespace clarion::replay {

/// The groups to try with a variant, besides the spec's own, in ascending order.
using GroupsOf = std::function<std::vector<Group>(std::size_t variant)>;

/// Variant by variant.
std::optional<Candidate> next_in_order(const Variants& variants, const GroupsOf& groups_of,
                                       std::span<const Trial> trials);

/// Bayesian optimisation: a few at random, and then whichever a model of the times expects most of.
std::optional<Candidate> most_promising(const Variants& variants, const GroupsOf& groups_of,
                                        std::span<const Trial> trials, std::uint32_t seed);

}  // namespace clarion::replay
