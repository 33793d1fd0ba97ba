#pragma once

// Finds the accesses that move through memory by the same stride in each turn of a loop, as `a[base + 2 * i]`
// does in `for (i = first; i < end; ++i)`. If the first and the last are inside an object, all are.

#include <set>

#include "rewrite/analysis/access_path.hpp"

namespace clarion::checks::bounds {

/// A variable that only the loop's step changes: `variable += amount`, or `-=`.
struct Induction {
    const clang::VarDecl* variable = nullptr;
    char sign = '+';
    const clang::Expr* amount = nullptr;  ///< Null for 1.
};

struct Sweep {
    rewrite::AccessPath path;
    bool writes = false;
    std::optional<Induction> induction;  ///< The one that its address depends on.
};

/// An innermost loop whose test is `counter < bound` or `<=`, and in which work-items have no need of each
/// other.
struct SweepingLoop {
    Induction counter;
    const clang::BinaryOperator* test = nullptr;
    std::vector<Sweep> sweeps;
    std::vector<const clang::Expr*> other_pointers;  ///< Of the accesses that are no sweeps.
};

/// The loops of one function. Nothing that their results name can fault, or has a side effect.
class SweepFinder {
public:
    SweepFinder(const clang::FunctionDecl& function, const rewrite::Tree& tree);

    [[nodiscard]] std::optional<SweepingLoop> find_in(const clang::ForStmt& loop) const;

private:
    const rewrite::Tree& tree_;
    std::set<const clang::VarDecl*> addressed_;  ///< They may change unseen.
    bool has_statement_expressions_ = false;
};

}  // namespace clarion::checks::bounds
