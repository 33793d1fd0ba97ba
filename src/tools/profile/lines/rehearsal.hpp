#pragma once

#include "instrumented/program.hpp"
#include "tools/profile/lines/tally.hpp"

namespace clarion::tools::profile::lines {

struct Rehearsal {
    Tally tally;
    LogHead head{};
    std::string left_out;  ///< What the counts lack, if anything.
};

/// Runs the instrumented kernel as the call is about to run the program's own, but on copies of what it may
/// write, so that the program sees nothing of it. Throws Uncheckable.
Rehearsal rehearse(instrumented::Program& program, intercept::Call& call, std::uint32_t lanes);

}  // namespace clarion::tools::profile::lines
