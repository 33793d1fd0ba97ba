#pragma once

#include "report/profile/lines/counts.hpp"
#include "report/profile/profile.hpp"

namespace clarion::report::profile {

/// For a line that has an excess.
std::pair<std::string, std::string> cause_and_mend(const LineCounts& line);

/// At most one of each kind, without its kernel and places. Its line is an index into the counts.
std::vector<Advice> advice_on(const Kernel& kernel, const KernelCounts& counts);

bool is_advice_on_lines(const Advice& advice);

}  // namespace clarion::report::profile
