#pragma once

#include "rewrite/tree.hpp"

namespace clarion::check {

/// Fills in the unit's source, sites, objects and kernels. Throws Unsupported.
void rewrite_functions(const Tree& tree, Unit& unit);

/// Appends the checker's parameters to a declaration of one of the user's functions.
///
/// A kernel gains the report, a launch's number, a flag and a ulong4 for each pointer, which
/// twin/arguments.cpp sets. Any other function gains the kernel's state, an origin for each pointer, and a
/// place for the origin of its result. For the checks with shadow memory, a kernel also gains that memory,
/// its caller's watch, and the map of each pointer's written bytes; any other function gains the watch.
Edit add_parameters(const clang::FunctionDecl& function, const Tree& tree);

}  // namespace clarion::check
