#pragma once

// A driver may hang at a barrier that only some work-items reach, or quietly drag the others along. So a
// group votes beforehand, wherever it could diverge on its path to one and is not proved to agree:
//
//     if (item < n) barrier(...);   votes on `item < n`, with two barriers that the whole group reaches
//     if (item >= n) return;        holds the return back until the group has voted on who takes it
//     barrier(...);

#include "checks/divergence/splits.hpp"

namespace clarion::checks::divergence {

struct Votes {
    /// On the condition of a statement or an operator that holds a barrier.
    struct OnCondition {
        const clang::CallExpr* barrier = nullptr;
        bool is_switch = false;
        const clang::IfStmt* may_split = nullptr;  ///< Its statement, if splits.hpp allows that.
    };

    struct Exit {
        Jump jump;
        std::size_t ballot = 0;  ///< The same for paths that lead to the same barriers; 0 for the plain end.
    };

    std::map<const clang::Stmt*, OnCondition> conditions;

    /// For statements without a barrier, on how each work-item leaves them. At least one exit has a barrier.
    std::map<const clang::Stmt*, std::vector<Exit>> exits;

    /// The statements of either kind at which the group may split; see splits.hpp.
    std::set<const clang::Stmt*> splits;
};

Votes plan_votes(const clang::FunctionDecl& function, const Tree& tree, Barriers& barriers);

}  // namespace clarion::checks::divergence
