#pragma once

#include "checks/runaway/limits.hpp"
#include "rewrite/analysis/control_flow.hpp"

namespace clarion::checks::runaway {

/// How a loop can be ended. Without barriers, each work-item leaves it by itself.
struct Ending {
    std::vector<const clang::CallExpr*> barriers;  ///< In its own text.

    /// With barriers: a condition by which the loop ends as written, and the value that ends it. PoCL can
    /// miscompile such a loop if it gains another exit.
    const clang::Expr* test = nullptr;
    bool leaves_if = false;

    bool is_counted = false;  ///< It can only run away if an argument gives it a wrong limit.
};

/// The loops of a function that might run away and can be ended: for, while and do statements, and gotos that
/// lead back.
std::map<const clang::Stmt*, Ending> loops_to_watch(const clang::FunctionDecl& function,
                                                    const rewrite::Tree& tree, rewrite::Barriers& barriers,
                                                    const Limits& limits);

}  // namespace clarion::checks::runaway
