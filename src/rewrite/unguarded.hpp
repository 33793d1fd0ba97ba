#pragma once

#include "rewrite/tree.hpp"

namespace clarion::check {

/// The first use of memory that no guard can cover, in the function or what it calls: "assembly at line 4".
/// Empty if there is none.
std::string first_unguarded_access(const clang::FunctionDecl& function, const Tree& tree);

}  // namespace clarion::check
