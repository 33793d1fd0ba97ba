#pragma once

#include "checks/order/argument_use.hpp"
#include "rewrite/tree.hpp"

namespace clarion::checks::order {

/// `builtin` is empty for an operator.
Kind kind_of(llvm::StringRef builtin, bool writes);

/// For a call of read_imagef(), write_imagei() or their like.
std::optional<Kind> kind_of_image_call(const clang::CallExpr& call);

/// For each of the kernel's parameters, by following it through assignments and calls.
std::vector<ArgumentUse> uses_of_parameters(const clang::FunctionDecl& kernel, const rewrite::Tree& tree);

}  // namespace clarion::checks::order
