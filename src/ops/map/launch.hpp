#pragma once

#include <clarion/context.hpp>

#include <span>
#include <string_view>

namespace clarion::detail {

inline constexpr std::string_view map_input_names = "xyzw";

/// Throws an ArgumentError unless input number `input` is as long as the result.
void check_map_length(std::string_view expression, std::size_t input, std::size_t length, std::size_t wanted);

/// Throws an ArgumentError for a result or an input that is not of numbers, or for too many inputs.
void check_map_type(std::string_view expression, DType type, std::size_t input_count);

/// launch_map() for a piece of a longer array, whose first element has the index `first`.
Event launch_map_from(std::uint64_t first, const Context& context, const Argument& output,
                      std::string_view expression, std::span<const Argument> inputs);

}  // namespace clarion::detail
