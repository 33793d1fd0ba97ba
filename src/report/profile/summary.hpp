#pragma once

#include "report/profile/recording.hpp"

namespace clarion::report::profile {

/// Gives the recording's sites their files and lines, and joins those that are then the same. The report's
/// sources get theirs too, and it takes any warning.
void name_host_lines(Recording& recording, Report& report, const std::string& symbolizer);

/// Adds up the calls and commands, and gives advice.
Profile summarise(Recording recording);

/// Puts the most valuable first.
void rank_advice(Profile& profile);

}  // namespace clarion::report::profile
