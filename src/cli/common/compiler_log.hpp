#pragma once

#include <string>
#include <utility>
#include <vector>

namespace clarion::cli {

/// The start of a path in a compiler's log, and how the user would write it. The first that fits is taken.
using PathSpellings = std::vector<std::pair<std::string, std::string>>;

/// A driver's log as "FILE:LINE:COLUMN: error: ..." lines, which editors follow, each with its source line.
std::string log_for_editors(const std::string& log, const PathSpellings& spellings);

}  // namespace clarion::cli
