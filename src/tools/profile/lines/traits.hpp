#pragma once

#include "rewrite/tree.hpp"

namespace clarion::tools::profile::lines {

/// The bits of Trait.
std::uint32_t traits_of(const clang::FunctionDecl& function, const rewrite::Tree& tree);

/// Whether it is a call of a built-in whose effect would outlast a rehearsal: printf(), or a write to an
/// image.
bool leaves_a_mark(const clang::CallExpr& call);

}  // namespace clarion::tools::profile::lines
