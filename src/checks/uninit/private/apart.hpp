#pragma once

#include "checks/uninit/private/doubts.hpp"
#include "rewrite/plugin.hpp"

namespace clarion::checks::uninit {

/// The definitions of the helpers that move marks, in a program that moves too many to compile them once for
/// each call.
std::set<const clang::FunctionDecl*> helpers_to_keep_apart(const rewrite::Rewriting& rewriting,
                                                           const Doubts& doubts);

}  // namespace clarion::checks::uninit
