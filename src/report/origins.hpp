#pragma once

#include <span>

#include "report/report.hpp"

namespace clarion::report {

/// Gives each line of a kernel the file and line that its text came from, where one can be found. The frames
/// of the report's sources need their files first.
void add_origins(Report& report);

/// The same for lines that no finding has.
void add_origins(const Report& report, std::span<channel::SourceLine* const> lines);

}  // namespace clarion::report
