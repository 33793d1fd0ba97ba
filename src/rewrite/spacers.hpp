#pragma once

// On a CPU, PoCL runs the code between two barriers as a loop over the group's work-items, and takes a branch
// between barriers once for the whole group, as the first work-item does. It can mistake a guard for such a
// branch. With a guard on the store, PoCL 3.1 has no work-item store here, since the first does not:
//
//     if (n) { barrier(CLK_LOCAL_MEM_FENCE); if (i) out[i] = -1; }
//
// Two shapes mislead it: a branch straight after a barrier, even one that PoCL adds at the start of a path to
// the user's; and nested branches that end where a path round a barrier ends too. A spacer,
// `__CLARION_SPACER`, gives each such start and end a basic block of its own. Every version of PoCL gets them
// on a CPU, though 7 compiles this example rightly without.

#include "rewrite/analysis/control_flow.hpp"

namespace clarion::rewrite {

/// The statements of a function to put spacers around. None if it meets no barrier.
std::map<const clang::Stmt*, Wrapping> spacers_in(const clang::Stmt& body, const Tree& tree,
                                                  Barriers& barriers);

/// What has to go last in the function.
std::string last_spacer(const clang::Stmt& body, Barriers& barriers);

}  // namespace clarion::rewrite
