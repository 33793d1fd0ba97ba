#pragma once

#include <clarion/context.hpp>

#include <span>
#include <string_view>

namespace clarion::detail {

/// launch_map() for a piece of a longer array, whose first element has the index `first`.
Event launch_map_from(std::uint64_t first, const Context& context, const Argument& output,
                      std::string_view expression, std::span<const Argument> inputs, Timed timed);

}  // namespace clarion::detail
