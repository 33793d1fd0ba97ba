#pragma once

#include "report/json.hpp"
#include "report/profile/profile.hpp"
#include "report/terminal_text.hpp"

namespace clarion::report::profile {

/// With or without the rows, it says why anything was not counted.
void add_lines_table(TerminalText& text, const Kernel& kernel, bool has_rows);

Json lines_json(const Kernel& kernel);

}  // namespace clarion::report::profile
