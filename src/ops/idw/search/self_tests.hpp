#pragma once

#include "ops/idw/passes.hpp"
#include "ops/idw/search/search_plan.hpp"

namespace clarion::detail::shepard {

/// Each throws an Error if the driver gets the program for this job wrong.
void self_test_tree_search(const Context& context, const Program& program, const Job& job,
                           const SearchPlan& plan);
void self_test_careful_pass(const Context& context, const Program& program, const Device& device,
                            const Job& job);

}  // namespace clarion::detail::shepard
