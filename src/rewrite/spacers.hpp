#pragma once

// PoCL makes all work-items follow the first at a branch that it mistakes for one between barriers, and
// guards bring about both shapes that it mistakes. One is a branch straight after a barrier, be it one that
// PoCL adds at the start of a way to the user's. The other is nested branches that end where a way round a
// barrier ends too. A spacer, `__CLARION_SPACER`, gives each such start and end a block of its own.

#include "rewrite/jumps.hpp"

namespace clarion::check {

/// The statements of a function to put spacers around. None if it meets no barrier.
std::map<const clang::Stmt*, Wrapping> spacers_in(const clang::Stmt& body, const Tree& tree,
                                                  Barriers& barriers);

/// What has to go last in the function.
std::string last_spacer(const clang::Stmt& body, Barriers& barriers);

}  // namespace clarion::check
