#pragma once

#include "check/report/report.hpp"

namespace clarion::check {

/// Gives every frame the function, file and line that addr2line finds for it.
void add_debug_info(Report& report);

}  // namespace clarion::check
