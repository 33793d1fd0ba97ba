#include "rewrite/barriers.hpp"

#include "rewrite/builtins.hpp"

namespace clarion::check {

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
    if (call == nullptr || is_group_barrier(*call)) return call;
    return tree_.is_users(call->getDirectCallee()) ? first_in(call->getDirectCallee()->getBody()) : nullptr;
}

}  // namespace clarion::check
