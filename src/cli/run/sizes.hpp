#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/common/kernel_file.hpp"

namespace clarion::cli {

using Sizes = std::vector<std::int64_t>;

/// "640,480", "640x480" or "N/PER_ITEM,2*TILE": whole numbers and macros, from left to right. Division rounds
/// up. Throws a UsageError, which starts with `what`.
Sizes to_sizes(std::string_view what, std::string text, const Macros& macros);

/// Whether the sizes use one of these macros.
bool uses_any(const std::string& text, const Macros& macros);

}  // namespace clarion::cli
