#pragma once

#include "rewrite/tree.hpp"

namespace clarion::check {

/// What the host needs to know of a kernel's definition to check its arguments and launches.
KernelFacts facts_of(const clang::FunctionDecl& kernel, const Tree& tree);

}  // namespace clarion::check
