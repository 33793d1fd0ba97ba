#pragma once

#include <span>

#include "report/report.hpp"

namespace clarion::report {

/// Gives every frame the function, file and line that `own_tool` finds for it, or else addr2line, and
/// every line of a kernel its origin. `others` are places outside the report.
void add_debug_info(Report& report, const std::string& own_tool, std::span<Place* const> others = {});

}  // namespace clarion::report
