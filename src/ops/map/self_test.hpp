#pragma once

#include <clarion/context.hpp>

#include "ops/common/group_limit.hpp"

namespace clarion::detail {

/// The line that defines STAND_IN for map.cl.
std::string stand_in_source(std::span<const Argument> inputs);

/// The host cannot evaluate a user's expression, and made-up inputs might make it divide by zero. So this
/// runs the real kernel with a stand-in for the expression, on arrays of the real types. `range` is the real
/// job's.
void self_test_map(const Context& context, const SizedKernel& map, std::size_t per_item, const Range& range,
                   DType result, std::span<const Argument> inputs);

}  // namespace clarion::detail
