#pragma once

#include "report/report.hpp"

namespace clarion::report {

/// Gives each line of a kernel the file and line that its text came from, where one can be found. The frames
/// of the report's sources need their files first.
void add_origins(Report& report);

}  // namespace clarion::report
