#pragma once

#include "rewrite/tree.hpp"

namespace clarion::checks::bounds {

/// False only if it is certain that nothing is read through this pointer parameter of a function's
/// definition, or through any pointer made from it.
bool may_be_read_through(const clang::ParmVarDecl& parameter, const rewrite::Tree& tree);

}  // namespace clarion::checks::bounds
