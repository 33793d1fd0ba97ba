#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clarion::detail {

/// The path and text of every file that a build might include, as one string for a cache key.
///
/// Drivers differ in where they look first, and conditions are not evaluated, so this takes every file
/// that could be meant. It gives nothing where the build depends on more than files that can be named:
/// `#include MACRO`, `__has_include`, `-include`, or the time of day.
std::optional<std::string> included_text(std::string_view source, std::string_view options);

}  // namespace clarion::detail
