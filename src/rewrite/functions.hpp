#pragma once

#include "rewrite/plugin.hpp"

namespace clarion::rewrite {

/// Fills in the unit. Throws Unsupported.
void rewrite_functions(Rewriting& rewriting);

/// What one of the user's functions gains after its own parameters. Declarations, calls and the host all
/// follow this list. With the default checks:
///
///     kernel void k(global int* p)    report, launch, follows_any_pointer, and the provenance of p
///     int* helper(int* p)             the kernel's state, the provenance of p, and a place for that of the
///     result
std::vector<HiddenParameter> hidden_parameters(const clang::FunctionDecl& function,
                                               const Rewriting& rewriting,
                                               const clang::CallExpr* call = nullptr);

/// Appends them to a declaration.
Edit add_parameters(const clang::FunctionDecl& function, const Rewriting& rewriting);

}  // namespace clarion::rewrite
