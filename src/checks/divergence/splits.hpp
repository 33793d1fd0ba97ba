#pragma once

// A group may legally split on its path to a barrier, if no work-item then gets there:
//
//     if (item >= n) return;
//     if (shares) barrier(CLK_LOCAL_MEM_FENCE);
//
// Where that can be, a split vote leads into a copy of the code that has no barriers, and only a work-item
// that comes to the place of one makes a finding. These say whether a copy is needed, and possible.

#include "rewrite/analysis/control_flow.hpp"

namespace clarion::checks::divergence {

using rewrite::Barriers;
using rewrite::Jump;
using rewrite::Tree;

/// For a group that disagrees on the condition of `choice`; the copy is of its two branches.
bool may_split_at(const clang::IfStmt& choice, const std::vector<Jump>& jumps, const Tree& tree,
                  Barriers& barriers);

/// For a group of which some return within `statement`; the copy is of the rest of the function.
bool may_split_after(const clang::Stmt& statement, const clang::FunctionDecl& function,
                     const std::vector<Jump>& jumps, const Tree& tree, Barriers& barriers);

/// What follows a statement of the function's outermost block. Empty for any other statement.
std::vector<const clang::Stmt*> rest_after(const clang::Stmt& statement, const clang::FunctionDecl& function);

}  // namespace clarion::checks::divergence
