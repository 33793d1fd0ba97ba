#pragma once

#include <map>
#include <set>

#include "rewrite/tree.hpp"

namespace clarion::checks::runaway {

/// Traces the limits of loops back to the host, through initialisers, assignments and calls.
class Limits {
public:
    explicit Limits(const rewrite::Tree& tree);

    /// The kernels' integer parameters that go into a loop's condition.
    [[nodiscard]] std::set<const clang::ParmVarDecl*> of(const clang::Stmt& loop) const;

private:
    void note_sources(const clang::Stmt& statement);

    std::multimap<const clang::Decl*, const clang::Expr*> sources_;  ///< The values that each variable gets.
};

}  // namespace clarion::checks::runaway
