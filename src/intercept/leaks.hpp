#pragma once

namespace clarion::intercept {

/// Records what the program still holds: a finding for each pile of objects, and one note for the rest.
void report_leaks();

}  // namespace clarion::intercept
