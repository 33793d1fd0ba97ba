#include "checks/bounds/sweeps.hpp"

#include "rewrite/analysis/builtins.hpp"
#include "rewrite/analysis/control_flow.hpp"

namespace clarion::checks::bounds {

namespace {

using namespace rewrite;

const clang::VarDecl* variable_named_by(const clang::Expr* expression) {
    return variable_at(expression->IgnoreParenImpCasts());
}

std::string builtin_called_by(const clang::CallExpr& call, const Tree& tree) {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    return callee == nullptr || tree.is_users(callee) ? "" : callee->getNameAsString();
}

/// Work-items may take different copies of the loop, so they must not meet in it, even by running in
/// lockstep.
bool bars_copying(const clang::Stmt* part, const Tree& tree) {
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(part)) {
        const std::string name = builtin_called_by(*call, tree);
        return name.empty() || is_barrier(*call) || name.starts_with("__") ||
               (name.find("group") != std::string::npos && !name.starts_with("get_"));
    }
    if (const auto* expression = llvm::dyn_cast<clang::Expr>(part))
        return expression->getType().isVolatileQualified();
    return is_loop(part) ||
           llvm::isa<clang::AsmStmt, clang::LabelStmt, clang::GotoStmt, clang::SwitchCase>(part);
}

/// What changes from turn to turn of one loop.
class Turns {
public:
    Turns(const clang::ForStmt& loop, std::set<const clang::VarDecl*> addressed, const Tree& tree)
        : tree_(tree), unsteady_(std::move(addressed)) {
        for (const clang::Stmt* part : std::array<const clang::Stmt*, 2>{loop.getCond(), loop.getBody()})
            walk(part, [&](const clang::Stmt* inner) { note_change(inner); });
        std::vector<Induction> steps;
        note_steps(loop.getInc(), steps);
        for (const Induction& step : steps) {
            if (!stepped_.insert(step.variable).second) unsteady_.insert(step.variable);
        }
        for (const Induction& step : steps) {
            if (is_steady(step.variable) && is_wide(step.variable->getType()) &&
                (step.amount == nullptr || is_invariant(step.amount)))
                inductions_.emplace(step.variable, step);
        }
    }

    [[nodiscard]] std::optional<Induction> induction_named_by(const clang::Expr* expression) const {
        const auto found = inductions_.find(variable_named_by(expression));
        return found != inductions_.end() ? std::optional(found->second) : std::nullopt;
    }

    [[nodiscard]] bool is_invariant(const clang::Expr* value) const {
        value = value->IgnoreParens();
        if (!value->getType()->isIntegerType() && !value->getType()->isPointerType()) return false;
        if (llvm::isa<clang::IntegerLiteral>(value)) return true;
        if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(value))
            return keeps_kind(*cast) && is_invariant(cast->getSubExpr());
        if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(value)) {
            const clang::VarDecl* variable = variable_named_by(name);
            return variable == nullptr || (is_steady(variable) && !stepped_.contains(variable));
        }
        if (const auto* call = llvm::dyn_cast<clang::CallExpr>(value))
            return builtin_called_by(*call, tree_).starts_with("get_") &&
                   llvm::all_of(call->arguments(),
                                [&](const clang::Expr* each) { return is_invariant(each); });
        if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(value))
            return unary->isArithmeticOp() && is_invariant(unary->getSubExpr());
        const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(value);
        if (binary == nullptr || binary->isAssignmentOp() || binary->isCommaOp()) return false;
        const bool divides = binary->getOpcode() == clang::BO_Div || binary->getOpcode() == clang::BO_Rem;
        return (!divides || tree_.constant_value(binary->getRHS()) > 0) && is_invariant(binary->getLHS()) &&
               is_invariant(binary->getRHS());
    }

    /// The induction, if the value is a multiple of it plus something invariant, in 32 bits or more.
    [[nodiscard]] std::optional<Induction> line_of(const clang::Expr* value) const {
        value = value->IgnoreParens();
        if (!is_wide(value->getType())) return std::nullopt;
        if (llvm::isa<clang::DeclRefExpr>(value)) return induction_named_by(value);
        if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(value))
            return keeps_kind(*cast) ? line_of(cast->getSubExpr()) : std::nullopt;
        const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(value);
        if (binary == nullptr || (!binary->isAdditiveOp() && binary->getOpcode() != clang::BO_Mul))
            return std::nullopt;
        return line_of_pair(binary->getLHS(), binary->getRHS());
    }

    [[nodiscard]] std::optional<Induction> line_of_pair(const clang::Expr* one,
                                                        const clang::Expr* other) const {
        if (other == nullptr || is_invariant(other)) return line_of(one);
        return is_invariant(one) ? line_of(other) : std::nullopt;
    }

private:
    /// Neither an array's decay nor a change between pointer and number, which bear on provenance.
    static bool keeps_kind(const clang::CastExpr& cast) {
        const clang::CastKind kind = cast.getCastKind();
        return kind == clang::CK_LValueToRValue || kind == clang::CK_NoOp || kind == clang::CK_IntegralCast;
    }

    [[nodiscard]] bool is_wide(clang::QualType type) const {
        return type->isPointerType() || (type->isIntegerType() && tree_.size_of(type) >= 4);
    }

    [[nodiscard]] bool is_steady(const clang::VarDecl* variable) const {
        const clang::QualType type = variable->getType();
        return variable->hasLocalStorage() && !is_shared(type.getAddressSpace()) &&
               !type.isVolatileQualified() && !unsteady_.contains(variable);
    }

    void note_change(const clang::Stmt* part) {
        if (const auto* group = llvm::dyn_cast<clang::DeclStmt>(part)) {
            for (const clang::Decl* each : group->decls()) {
                unsteady_.insert(llvm::dyn_cast<clang::VarDecl>(each));
            }
        }
        const auto* expression = llvm::dyn_cast<clang::Expr>(part);
        const auto access = expression != nullptr ? access_by(expression) : std::nullopt;
        if (access && access->form != AccessOperator::Form::load)
            unsteady_.insert(variable_named_by(access->lvalue));
    }

    void note_steps(const clang::Expr* step, std::vector<Induction>& steps) {
        step = step->IgnoreParens();
        const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(step);
        const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(step);
        Induction found;
        if (binary != nullptr && binary->isCommaOp()) {
            note_steps(binary->getLHS(), steps);
            return note_steps(binary->getRHS(), steps);
        }
        if (unary != nullptr && unary->isIncrementDecrementOp()) {
            found = {variable_named_by(unary->getSubExpr()), unary->isIncrementOp() ? '+' : '-'};
        } else if (binary != nullptr && (binary->getOpcode() == clang::BO_AddAssign ||
                                         binary->getOpcode() == clang::BO_SubAssign)) {
            found = {variable_named_by(binary->getLHS()), binary->getOpcodeStr().front(), binary->getRHS()};
        }
        if (found.variable != nullptr) steps.push_back(found);
        walk(found.variable != nullptr ? found.amount : step,
             [&](const clang::Stmt* part) { note_change(part); });
    }

    const Tree& tree_;
    std::set<const clang::VarDecl*> unsteady_;
    std::set<const clang::VarDecl*> stepped_;
    std::map<const clang::VarDecl*, Induction> inductions_;
};

void note_access(const clang::Stmt* part, const Turns& turns, const Tree& tree, SweepingLoop& loop) {
    const auto* expression = llvm::dyn_cast<clang::Expr>(part);
    const auto access = expression != nullptr ? access_by(expression) : std::nullopt;
    if (!access) return;
    const std::optional<AccessPath> path = path_of(access->lvalue, tree);
    if (!path || path->pointer == nullptr) return;
    const std::optional<Induction> induction = turns.line_of_pair(path->pointer, path->pointer_index);
    const bool stays = turns.is_invariant(path->pointer) &&
                       (path->pointer_index == nullptr || turns.is_invariant(path->pointer_index));
    const auto is_index = [](const AccessPath::Step& step) { return step.index != nullptr; };
    if ((induction || stays) && llvm::none_of(path->steps, is_index)) {
        loop.sweeps.push_back({*path, access->form != AccessOperator::Form::load, induction});
    } else {
        loop.other_pointers.push_back(path->pointer);
    }
}

/// Whether it declares a name that the text of a sweep could use, but that means nothing before the loop.
bool declares_a_type(const clang::Stmt* part) {
    const auto* group = llvm::dyn_cast<clang::DeclStmt>(part);
    return group != nullptr && llvm::any_of(group->decls(), [](const clang::Decl* each) {
               return !llvm::isa<clang::VarDecl>(each);
           });
}

}  // namespace

SweepFinder::SweepFinder(const clang::FunctionDecl& function, const Tree& tree) : tree_(tree) {
    walk(function.getBody(), [&](const clang::Stmt* part) {
        has_statement_expressions_ |= llvm::isa<clang::StmtExpr>(part);
        const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(part);
        if (unary != nullptr && unary->getOpcode() == clang::UO_AddrOf)
            addressed_.insert(variable_named_by(unary->getSubExpr()));
    });
}

std::optional<SweepingLoop> SweepFinder::find_in(const clang::ForStmt& loop) const {
    if (has_statement_expressions_ || loop.getCond() == nullptr || loop.getInc() == nullptr)
        return std::nullopt;
    bool is_barred = false;
    for (const clang::Stmt* repeated : std::array<const clang::Stmt*, 2>{loop.getInc(), loop.getBody()})
        walk(repeated, [&](const clang::Stmt* part) {
            is_barred |= bars_copying(part, tree_) || declares_a_type(part);
        });
    const auto* test = llvm::dyn_cast<clang::BinaryOperator>(loop.getCond()->IgnoreParens());
    if (is_barred || test == nullptr ||
        (test->getOpcode() != clang::BO_LT && test->getOpcode() != clang::BO_LE) ||
        !test->getLHS()->getType()->isIntegerType())
        return std::nullopt;

    const Turns turns(loop, addressed_, tree_);
    const std::optional<Induction> counter = turns.induction_named_by(test->getLHS());
    if (!counter || counter->sign != '+' || !turns.is_invariant(test->getRHS())) return std::nullopt;
    SweepingLoop found{*counter, test, {}, {}};
    walk(loop.getBody(), [&](const clang::Stmt* part) { note_access(part, turns, tree_, found); });
    return found;
}

}  // namespace clarion::checks::bounds
