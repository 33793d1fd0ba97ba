#include "rewrite/analysis/control_flow.hpp"

#include <clang/AST/ExprCXX.h>

#include "rewrite/analysis/builtins.hpp"

namespace clarion::rewrite {

namespace {

const clang::Stmt* target_of(const Jump& jump) {
    if (const auto* leap = llvm::dyn_cast<clang::GotoStmt>(jump.statement))
        return leap->getLabel()->getStmt();
    if (llvm::isa<clang::ReturnStmt>(jump.statement)) return nullptr;
    return *llvm::find_if(llvm::reverse(jump.parents), [&](const clang::Stmt* parent) {
        return is_loop(parent) ||
               (llvm::isa<clang::SwitchStmt>(parent) && llvm::isa<clang::BreakStmt>(jump.statement));
    });
}

void collect_jumps(const clang::Stmt* statement, std::vector<const clang::Stmt*>& parents,
                   std::vector<Jump>& jumps) {
    if (statement == nullptr) return;
    if (llvm::isa<clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt, clang::GotoStmt>(statement)) {
        Jump& jump = jumps.emplace_back(Jump{statement, parents});
        jump.target = target_of(jump);
    }
    parents.push_back(statement);
    for (const clang::Stmt* child : statement->children()) collect_jumps(child, parents, jumps);
    parents.pop_back();
}

bool may_repeat(const clang::Stmt* statement) {
    const auto* loop = llvm::dyn_cast<clang::DoStmt>(statement);
    if (loop == nullptr) return is_loop(statement);
    const clang::Expr* condition = loop->getCond()->IgnoreParenImpCasts();
    const auto* number = llvm::dyn_cast<clang::IntegerLiteral>(condition);
    const auto* truth = llvm::dyn_cast<clang::CXXBoolLiteralExpr>(condition);
    return (number == nullptr || number->getValue() != 0) && (truth == nullptr || truth->getValue());
}

/// Looks for what a jump passes over. Another jump that decides on a barrier counts as that barrier.
class Skipped {
public:
    Skipped(const Jump& jump, const std::vector<Jump>& all, Barriers& barriers)
        : jump_(jump), all_(all), barriers_(barriers) {}

    /// On the path that goes on after `from`, which is the jump or holds it.
    const clang::CallExpr* barrier(const clang::Stmt* from) {
        const bool goes_back = llvm::isa<clang::GotoStmt>(jump_.statement) &&
                               jump_.target->getBeginLoc() < jump_.statement->getBeginLoc();
        return goes_back ? repeated() : ahead(from);
    }

private:
    const clang::CallExpr* in(const clang::Stmt* statement) {
        if (const clang::CallExpr* own = barriers_.first_in(statement)) return own;
        for (const Jump& other : all_) {
            if (other.barrier != nullptr && (other.statement == statement || other.is_within(statement)))
                return other.barrier;
        }
        return nullptr;
    }

    const clang::CallExpr* repeated() {
        const clang::CallExpr* found = nullptr;
        walk(jump_.parents.front(), [&](const clang::Stmt* part) {
            if (found == nullptr && jump_.target->getBeginLoc() <= part->getBeginLoc() &&
                part->getEndLoc() < jump_.statement->getBeginLoc()) {
                found = in(part);
            }
        });
        return found;
    }

    /// Follows the path that the other work-items take, outwards, until it joins the jump's.
    const clang::CallExpr* ahead(const clang::Stmt* inner) {
        const llvm::ArrayRef around(jump_.parents.data(),
                                    llvm::find(jump_.parents, inner) - jump_.parents.begin());
        for (const clang::Stmt* parent : llvm::reverse(around)) {
            if (parent == jump_.target && llvm::isa<clang::ContinueStmt>(jump_.statement)) break;
            if (may_repeat(parent) && barriers_.first_in(parent) != nullptr)
                return barriers_.first_in(parent);
            if (parent == jump_.target) break;
            if (const auto* block = llvm::dyn_cast<clang::CompoundStmt>(parent)) {
                for (const auto* next = llvm::find(block->body(), inner) + 1; next != block->body_end();
                     ++next) {
                    if (joins(*next)) return nullptr;
                    if (const clang::CallExpr* found = in(*next)) return found;
                }
            }
            inner = parent;
        }
        return nullptr;
    }

    bool joins(const clang::Stmt* statement) const {
        return statement == jump_.target || llvm::any_of(all_, [&](const Jump& other) {
                   return other.statement == statement && other.goes_as(jump_);
               });
    }

    const Jump& jump_;
    const std::vector<Jump>& all_;
    Barriers& barriers_;
};

}  // namespace

bool is_copy_or_wait(const clang::CallExpr& call) {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    if (callee == nullptr || callee->isDefined()) return false;
    const std::string name = callee->getNameAsString();
    return name.starts_with("async_work_group_") || name == "wait_group_events";
}

const clang::CallExpr* Barriers::first_in(const clang::Stmt* statement) {
    if (statement == nullptr) return nullptr;
    const auto [entry, is_new] = found_.try_emplace(statement);  // Null meanwhile, in case of recursion.
    if (is_new) entry->second = search(*statement);
    return entry->second;
}

bool Barriers::may_be_met_in(const clang::FunctionDecl& function) {
    return tree_.is_linked_later() || first_in(function.getBody()) != nullptr;
}

const clang::CallExpr* Barriers::search(const clang::Stmt& statement) {
    if (const auto* choice = llvm::dyn_cast<clang::IfStmt>(&statement)) {
        if (const auto value = tree_.constant_value(choice->getCond()))
            return first_in(*value != 0 ? choice->getThen() : choice->getElse());
    }
    for (const clang::Stmt* child : statement.children()) {
        if (const clang::CallExpr* barrier = first_in(child)) return barrier;
    }
    const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement);
    if (call == nullptr || is_group_barrier(*call) || is_copy_or_wait(*call)) return call;
    return tree_.is_users(call->getDirectCallee()) ? first_in(call->getDirectCallee()->getBody()) : nullptr;
}

std::optional<Branch> branch_at(const clang::Stmt* statement) {
    if (const auto* choice = llvm::dyn_cast<clang::IfStmt>(statement))
        return Branch{choice->getCond(), {choice->getThen(), choice->getElse()}, choice->getCond()};
    if (const auto* choice = llvm::dyn_cast<clang::SwitchStmt>(statement))
        return Branch{choice->getCond(), {choice->getBody()}, choice->getCond()};
    if (const auto* loop = llvm::dyn_cast<clang::ForStmt>(statement))
        return Branch{loop->getCond(), {loop->getCond(), loop->getInc(), loop->getBody()}, loop->getInit()};
    if (const auto* loop = llvm::dyn_cast<clang::WhileStmt>(statement))
        return Branch{loop->getCond(), {loop->getCond(), loop->getBody()}};
    if (const auto* loop = llvm::dyn_cast<clang::DoStmt>(statement))
        return Branch{loop->getCond(), {loop->getCond(), loop->getBody()}};
    // With vectors, these operators evaluate both sides.
    const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(statement);
    if (choice != nullptr && !choice->getCond()->getType()->isVectorType())
        return Branch{choice->getCond(), {choice->getTrueExpr(), choice->getFalseExpr()}, choice->getCond()};
    const auto* logic = llvm::dyn_cast<clang::BinaryOperator>(statement);
    if (logic != nullptr && logic->isLogicalOp() && !logic->getType()->isVectorType())
        return Branch{logic->getLHS(), {logic->getRHS()}, logic->getLHS()};
    return std::nullopt;
}

std::vector<Jump> jumps_in(const clang::Stmt& body, Barriers& barriers) {
    std::vector<Jump> jumps;
    std::vector<const clang::Stmt*> parents;
    collect_jumps(&body, parents, jumps);
    for (bool grew = true; std::exchange(grew, false);) {
        for (Jump& jump : jumps) {
            if (jump.barrier != nullptr) continue;
            jump.barrier = Skipped(jump, jumps, barriers).barrier(jump.statement);
            grew |= jump.barrier != nullptr;
        }
    }
    return jumps;
}

const clang::CallExpr* skipped_after(const clang::Stmt* statement, const Jump& jump,
                                     const std::vector<Jump>& all, Barriers& barriers) {
    return Skipped(jump, all, barriers).barrier(statement);
}

bool is_loop(const clang::Stmt* statement) {
    return llvm::isa<clang::ForStmt, clang::WhileStmt, clang::DoStmt>(statement);
}

bool holds(const clang::Stmt* whole, const clang::Stmt* part) {
    bool found = false;
    walk(whole, [&](const clang::Stmt* each) { found |= each == part; });
    return found;
}

}  // namespace clarion::rewrite
