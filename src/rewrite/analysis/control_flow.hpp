#pragma once

#include <map>

#include "rewrite/tree.hpp"

namespace clarion::rewrite {

/// Whether it calls async_work_group_copy(), one of its relatives, or wait_group_events().
bool is_copy_or_wait(const clang::CallExpr& call);

/// Which code may meet a barrier of its whole group, itself or in a function of this unit. An async copy and
/// its wait count as barriers, since the whole group has to reach them too.
class Barriers {
public:
    explicit Barriers(const Tree& tree) : tree_(tree) {}

    /// Null if there is none, or only behind a condition that is never true.
    const clang::CallExpr* first_in(const clang::Stmt* statement);

    /// Also true for a function of another unit.
    bool may_be_met_in(const clang::FunctionDecl& function);

private:
    const clang::CallExpr* search(const clang::Stmt& statement);

    const Tree& tree_;
    std::map<const clang::Stmt*, const clang::CallExpr*> found_;
};

/// A statement or an operator that chooses what runs next.
struct Branch {
    const clang::Expr* condition = nullptr;  ///< Null in `for (;;)`.
    std::vector<const clang::Stmt*> chosen;  ///< What it decides on; a loop's body is last.
    const clang::Stmt* before = nullptr;     ///< What runs once in any case.
};

std::optional<Branch> branch_at(const clang::Stmt* statement);

/// A return, break, continue or goto.
struct Jump {
    const clang::Stmt* statement = nullptr;
    std::vector<const clang::Stmt*> parents;  ///< From the function's body inwards.
    const clang::Stmt* target = nullptr;      ///< The loop, the switch or the label; null for a return.

    /// A barrier that a work-item meets, or meets again, only if it takes the jump or only if it does not.
    const clang::CallExpr* barrier = nullptr;

    [[nodiscard]] bool is_within(const clang::Stmt* other) const {
        return llvm::is_contained(parents, other);
    }

    [[nodiscard]] bool goes_as(const Jump& other) const {
        return statement->getStmtClass() == other.statement->getStmtClass() && target == other.target;
    }
};

std::vector<Jump> jumps_in(const clang::Stmt& body, Barriers& barriers);

/// Jump::barrier for a jump out of `statement`, beside a work-item that comes to that statement's end.
const clang::CallExpr* skipped_after(const clang::Stmt* statement, const Jump& jump,
                                     const std::vector<Jump>& all, Barriers& barriers);

bool is_loop(const clang::Stmt* statement);

/// Whether `part` is `whole` or lies within it.
bool holds(const clang::Stmt* whole, const clang::Stmt* part);

}  // namespace clarion::rewrite
