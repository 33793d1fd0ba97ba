#include "checks/bounds/reads.hpp"

#include <llvm/ADT/SetVector.h>

#include "rewrite/analysis/builtins.hpp"

namespace clarion::checks::bounds {

namespace {

using namespace rewrite;

/// The operand that a pointer is an offset or a cast of, or an lvalue a part of. Null if there is none.
const clang::Expr* operand_of(const clang::Expr* derived) {
    if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(derived)) {
        const bool is_load = cast->getCastKind() == clang::CK_LValueToRValue;
        return !is_load || llvm::isa<clang::DeclRefExpr>(cast->getSubExpr()->IgnoreParens())
                   ? cast->getSubExpr()
                   : nullptr;
    }
    if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(derived)) return element->getBase();
    if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(derived)) return member->getBase();
    const auto* lanes = llvm::dyn_cast<clang::ExtVectorElementExpr>(derived);
    if (lanes != nullptr && lanes->isLValue()) return lanes->getBase();
    if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(derived)) {
        const bool is_of_variable = llvm::isa<clang::DeclRefExpr>(unary->getSubExpr()->IgnoreParens());
        // `p++` and `&p[i]`, but neither `p[i]++` nor `&p`.
        return is_of_variable == unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
    }
    const auto* sum = llvm::dyn_cast<clang::BinaryOperator>(derived);
    if (sum == nullptr || !sum->isAdditiveOp() || !sum->getType()->isPointerType()) return nullptr;
    return sum->getLHS()->getType()->isPointerType() ? sum->getLHS() : sum->getRHS();
}

/// Follows a pointer into the variables and parameters that it is copied to. Each mention of one of those has
/// to be explained by a store, a copy or a step; any other may be a read.
class PointerUses {
public:
    PointerUses(const clang::VarDecl& first, const Tree& tree) : tree_(tree) { holders_.insert(&first); }

    bool may_read() {
        for (std::size_t next = 0; next < holders_.size();) {
            holder_ = holders_[next++];
            const auto* function = llvm::cast<clang::FunctionDecl>(holder_->getParentFunctionOrMethod());
            bool is_unexplained = false;
            walk(function->getBody(), [&](const clang::Stmt* part) {
                explain(*part);
                is_unexplained |= names_holder(part) && !explained_.contains(part);
            });
            if (is_unexplained) return true;
        }
        return false;
    }

private:
    bool names_holder(const clang::Stmt* part) const {
        const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(part);
        return name != nullptr && name->getDecl() == holder_;
    }

    /// Whether the expression is made from the holder.
    bool accept(const clang::Expr* expression) {
        while (expression != nullptr && !names_holder(expression->IgnoreParens()))
            expression = operand_of(expression->IgnoreParens());
        if (expression != nullptr) explained_.insert(expression->IgnoreParens());
        return expression != nullptr;
    }

    void copy(const clang::Decl* to, const clang::Expr* value) {
        const auto* variable = llvm::dyn_cast<clang::VarDecl>(to);
        if (variable != nullptr && variable->hasLocalStorage() && variable->getType()->isPointerType() &&
            accept(value))
            holders_.insert(variable);
    }

    void explain_call(const clang::CallExpr& call) {
        const clang::FunctionDecl* callee = call.getDirectCallee();
        if (!tree_.is_users(callee)) {
            for (const BuiltinSpan& span : spans_of(call)) {
                if (!span.reads()) accept(call.getArg(span.pointer));
            }
        } else if (const clang::FunctionDecl* definition = callee->getDefinition()) {
            for (const auto& [parameter, argument] : llvm::zip(definition->parameters(), call.arguments()))
                copy(parameter, argument);
        }
    }

    /// Parents come before their parts.
    void explain(const clang::Stmt& part) {
        if (const auto* block = llvm::dyn_cast<clang::StmtExpr>(&part)) valued_.insert(block->getSubStmt());
        if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&part)) return explain_call(*call);
        if (const auto* group = llvm::dyn_cast<clang::DeclStmt>(&part)) {
            for (const clang::Decl* declaration : group->decls()) {
                if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration))
                    copy(variable, variable->getInit());
            }
        }
        const auto* store = llvm::dyn_cast<clang::BinaryOperator>(&part);
        if (store != nullptr && store->getOpcode() == clang::BO_Assign && !store->getType()->isPointerType())
            accept(store->getLHS());
        if (llvm::isa<clang::Expr, clang::ReturnStmt, clang::DeclStmt, clang::AsmStmt>(part) ||
            valued_.contains(&part))
            return;
        for (const clang::Stmt* child : part.children())
            explain_unused(llvm::dyn_cast_or_null<clang::Expr>(child));
    }

    /// For an expression whose value is dropped or only tested: `p += n`, `p++`, `q = p`, `if (p)`.
    void explain_unused(const clang::Expr* expression) {
        if (expression == nullptr) return;
        const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(expression->IgnoreParens());
        if (binary != nullptr && binary->isCommaOp()) {
            explain_unused(binary->getLHS());
            explain_unused(binary->getRHS());
        } else if (binary != nullptr && binary->isAssignmentOp()) {
            const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(binary->getLHS()->IgnoreParens());
            if (name == nullptr) return;
            accept(name);
            copy(name->getDecl(), binary->getRHS());
        } else if (expression->getType()->isPointerType()) {
            accept(expression);
        }
    }

    const Tree& tree_;
    llvm::SetVector<const clang::VarDecl*> holders_;
    const clang::VarDecl* holder_ = nullptr;
    std::set<const clang::Stmt*> explained_;
    std::set<const clang::Stmt*> valued_;  ///< Blocks whose last statement gives a value.
};

}  // namespace

bool may_be_read_through(const clang::ParmVarDecl& parameter, const rewrite::Tree& tree) {
    return PointerUses(parameter, tree).may_read();
}

}  // namespace clarion::checks::bounds
