#pragma once

#include <cstddef>
#include <string_view>

namespace clarion::detail {

inline constexpr std::string_view map_input_names = "xyzw";

/// Throws an ArgumentError unless input number `input` is as long as the result.
void check_map_length(std::string_view expression, std::size_t input, std::size_t length, std::size_t wanted);

}  // namespace clarion::detail
