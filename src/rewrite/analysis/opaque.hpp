#pragma once

// An opaque access is one that no hook sees: in assembly, or in a built-in that builtins.hpp does not know.

#include "rewrite/tree.hpp"

namespace clarion::rewrite {

/// The first in the function or what it calls: "assembly at line 4". Empty if there is none.
std::string first_opaque_access(const clang::FunctionDecl& function, const Tree& tree);

/// Whether the statement itself may make one that writes memory which other work-items reach.
bool may_write_opaquely(const clang::Stmt& statement, const Tree& tree);

/// Whether the operand is a pointer through which such memory can be written.
bool may_write_shared(const clang::Expr* operand);

}  // namespace clarion::rewrite
