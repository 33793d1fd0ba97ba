#include "checks/runaway/counted.hpp"

#include "rewrite/analysis/access_path.hpp"
#include "rewrite/analysis/control_flow.hpp"

namespace clarion::checks::runaway {

namespace {

using namespace rewrite;

/// A constant bound above this stands for none.
constexpr std::int64_t most_turns = 1 << 24;

/// Whether it, or the first value of a variable in it, is a difference such as `n - 1`.
bool has_difference(const clang::Expr* value, const Tree& tree, int depth = 2) {
    bool found = false;
    walk(value, [&](const clang::Stmt* part) {
        const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(part);
        found |= binary != nullptr && binary->getOpcode() == clang::BO_Sub &&
                 tree.constant_value(binary).value_or(-1) < 0;
        if (const clang::VarDecl* variable = variable_at(part); variable != nullptr && depth > 0)
            found |= has_difference(variable->getInit(), tree, depth - 1);
    });
    return found;
}

/// `++` counts as `+=`.
clang::BinaryOperatorKind move_by(const clang::Expr& step) {
    const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&step);
    if (unary == nullptr) return llvm::cast<clang::BinaryOperator>(step).getOpcode();
    return unary->isIncrementOp() ? clang::BO_AddAssign : clang::BO_SubAssign;
}

class Counters {
public:
    Counters(const Branch& loop, const Tree& tree) : loop_(loop), tree_(tree) {
        for (const clang::Stmt* repeated : loop.chosen) {
            walk(repeated, [&](const clang::Stmt* part) {
                const auto* expression = llvm::dyn_cast<clang::Expr>(part);
                const auto access = expression != nullptr ? access_by(expression) : std::nullopt;
                if (!access || access->form == AccessOperator::Form::load) return;
                const auto path = path_of(access->lvalue, tree);
                if (path && path->variable != nullptr) changes_.emplace(path->variable, expression);
            });
        }
    }

    bool limit(const clang::Expr* condition) const {
        const auto* test = llvm::dyn_cast<clang::BinaryOperator>(condition->IgnoreParenImpCasts());
        if (test == nullptr) return false;
        if (test->getOpcode() == clang::BO_LAnd) return limit(test->getLHS()) || limit(test->getRHS());
        const clang::VarDecl* counter = counter_in(test->getLHS());
        if (changes_.count(counter) != 1 || !stays_put(test->getRHS())) return false;
        const clang::Expr* step = changes_.find(counter)->second;
        return is_in_each_turn(step) && leads_to_bound(*counter, *step, *test);
    }

private:
    /// Of `i`, or of `i + 3`.
    const clang::VarDecl* counter_in(const clang::Expr* side) const {
        side = side->IgnoreParenImpCasts();
        const auto* sum = llvm::dyn_cast<clang::BinaryOperator>(side);
        return sum != nullptr && sum->isAdditiveOp() && stays_put(sum->getRHS()) ? counter_in(sum->getLHS())
                                                                                 : variable_at(side);
    }

    bool stays_put(const clang::Expr* bound) const {
        bool changes = false;
        walk(bound, [&](const clang::Stmt* part) { changes |= changes_.contains(variable_at(part)); });
        return !changes;
    }

    bool is_in_each_turn(const clang::Expr* step) const {
        const clang::Stmt* body = loop_.chosen.back();
        if (!holds(body, step)) return true;
        bool may_skip = false;
        walk(body, [&](const clang::Stmt* part) {
            may_skip |= llvm::isa<clang::ContinueStmt, clang::GotoStmt>(part);
        });
        return !may_skip && llvm::isa<clang::CompoundStmt>(body) &&
               llvm::is_contained(body->children(), step);
    }

    bool leads_to_bound(const clang::VarDecl& counter, const clang::Expr& step,
                        const clang::BinaryOperator& test) const {
        const bool cannot_miss = test.getOpcode() == clang::BO_NE && llvm::isa<clang::UnaryOperator>(step) &&
                                 counter.hasInit() && tree_.constant_value(counter.getInit()) == 0;
        if (!test.isRelationalOp() && !cannot_miss) return false;
        const bool rises = test.getOpcode() != clang::BO_GT && test.getOpcode() != clang::BO_GE;
        const clang::BinaryOperatorKind move = move_by(step);
        if (rises ? move == clang::BO_MulAssign || move == clang::BO_ShlAssign
                  : move == clang::BO_DivAssign || move == clang::BO_ShrAssign)
            return true;
        if (move != (rises ? clang::BO_AddAssign : clang::BO_SubAssign) ||
            tree_.size_of(counter.getType()) < 4)
            return false;
        const std::optional<std::int64_t> bound = tree_.constant_value(test.getRHS());
        if (bound && rises) return *bound >= 0 && *bound <= most_turns;
        if (!test.getLHS()->getType()->isUnsignedIntegerType()) return true;
        // Unsigned numbers wrap: `n - 1` may be billions, `i >= 0` always holds, and `i -= 2` may miss 0.
        return rises ? !has_difference(test.getRHS(), tree_)
                     : test.getOpcode() == clang::BO_GT && llvm::isa<clang::UnaryOperator>(step) &&
                           !has_difference(counter.getInit(), tree_);
    }

    const Branch& loop_;
    const Tree& tree_;
    std::multimap<const clang::VarDecl*, const clang::Expr*> changes_;
};

}  // namespace

bool is_counted(const clang::Stmt& loop, const rewrite::Tree& tree) {
    const std::optional<Branch> branch = branch_at(&loop);
    if (!branch || branch->condition == nullptr) return false;
    return tree.constant_value(branch->condition) == 0 || Counters(*branch, tree).limit(branch->condition);
}

}  // namespace clarion::checks::runaway
