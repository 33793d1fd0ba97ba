#pragma once

#include <string_view>

namespace clarion::channel {

/// A finding is recorded at once, since the program may crash. Where what follows excuses it, a note of the
/// same site, with this before its variant, withdraws as many occurrences as it counts.
constexpr std::string_view withdrawal_prefix = "withdrawn: ";

}  // namespace clarion::channel
