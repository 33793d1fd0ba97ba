#pragma once

#include "replay/launch_spec.hpp"

namespace clarion::cli {

/// "640,480", "640x480" or "N/PER_ITEM,2*TILE": whole numbers and macros, from left to right. Division rounds
/// up. Throws a UsageError, which starts with `what`.
replay::Sizes to_sizes(std::string_view what, std::string text, const replay::Macros& macros);

/// Whether the sizes use one of these macros.
bool uses_any(const std::string& text, const replay::Macros& macros);

}  // namespace clarion::cli
