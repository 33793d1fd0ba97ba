#pragma once

// On a CPU, PoCL runs the code between two barriers as a loop over the group's work-items. It takes a branch
// between barriers once for the whole group, as the first work-item does, and it mistakes a guard for such a
// branch in two shapes. All work-items would then store, or none:
//
//     barrier(...); if (GUARD) a[i] = 0;                   straight after a barrier, the user's or one that
//     PoCL adds if (n) { barrier(...); if (i) if (GUARD) a[i] = 0; }  ending where the path round a barrier
//     ends too
//
// A spacer, `__CLARION_SPACER`, gives each such start and end a basic block of its own. It was found on
// PoCL 3.1, and serves 5.0, 6.0 and 7 too. Other drivers get no spacers.

#include "rewrite/analysis/control_flow.hpp"

namespace clarion::rewrite {

/// The statements of a function to put spacers around. None if it meets no barrier.
std::map<const clang::Stmt*, Wrapping> spacers_in(const clang::Stmt& body, const Tree& tree,
                                                  Barriers& barriers);

/// What has to go last in the function.
std::string last_spacer(const clang::Stmt& body, Barriers& barriers);

}  // namespace clarion::rewrite
