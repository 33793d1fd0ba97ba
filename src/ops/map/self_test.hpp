#pragma once

#include <clarion/context.hpp>

#include "ops/common/group_limit.hpp"

namespace clarion::detail {

/// Runs the kernel with a stand-in for its expression. `range` is the real job's.
void self_test_map(const Context& context, const SizedKernel& map, std::size_t per_item, const Range& range,
                   DType result, std::span<const Argument> inputs);

}  // namespace clarion::detail
