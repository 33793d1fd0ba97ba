#include "checks/runaway/loops.hpp"

#include "rewrite/analysis/access_path.hpp"
#include "rewrite/analysis/builtins.hpp"

namespace clarion::checks::runaway {

namespace {

using namespace rewrite;

using Parts = std::vector<const clang::Stmt*>;

/// A constant bound above this stands for none.
constexpr std::int64_t most_turns = 1 << 24;

Parts parts_of(const clang::Stmt* statement) {
    Parts parts;
    walk(statement, [&](const clang::Stmt* part) { parts.push_back(part); });
    return parts;
}

Parts with_callees(const Parts& own, const Tree& tree) {
    Parts parts = own;
    std::set<const clang::FunctionDecl*> callees;
    for (const clang::Stmt* part : own) {
        const auto* call = llvm::dyn_cast<clang::CallExpr>(part);
        if (call != nullptr && tree.is_users(call->getDirectCallee()) &&
            callees.insert(call->getDirectCallee()).second)
            walk_with_callees(*call->getDirectCallee(),
                              [&](const clang::Stmt* inner) { parts.push_back(inner); });
    }
    return parts;
}

std::optional<AccessOperator> access_at(const clang::Stmt* part) {
    const auto* expression = llvm::dyn_cast<clang::Expr>(part);
    return expression != nullptr ? access_by(expression) : std::nullopt;
}

bool may_fault(const clang::Stmt* part, const Tree& tree) {
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(part))
        return !spans_of(*call).empty() || tree.is_users(call->getDirectCallee());
    const std::optional<AccessOperator> access = access_at(part);
    const std::optional<AccessPath> path = access ? path_of(access->lvalue, tree) : std::nullopt;
    return path && (path->pointer != nullptr || llvm::any_of(path->steps, [](const AccessPath::Step& step) {
                        return step.index != nullptr;
                    }));
}

/// Whether other work-items may wait there for this one. Assembly or another unit may hold anything.
bool is_collective(const clang::Stmt* part, const Tree& tree) {
    const auto* call = llvm::dyn_cast<clang::CallExpr>(part);
    if (call == nullptr || call->getDirectCallee() == nullptr) return llvm::isa<clang::AsmStmt>(part);
    if (tree.is_users(call->getDirectCallee())) return call->getDirectCallee()->getDefinition() == nullptr;
    const std::string name = call->getDirectCallee()->getNameAsString();
    return is_barrier(*call) || (name.find("_group_") != std::string::npos && !name.starts_with("get_"));
}

const clang::ValueDecl* variable_in(const clang::Expr* expression) {
    const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenImpCasts());
    return name != nullptr ? name->getDecl() : nullptr;
}

/// Proves that a for loop has a counter which only moves towards a bound that stays put.
class CountedLoop {
public:
    CountedLoop(const clang::ForStmt& loop, const Tree& tree) : loop_(loop), tree_(tree) {
        for (const clang::Stmt* repeated : Parts{loop.getCond(), loop.getInc(), loop.getBody()}) {
            for (const clang::Stmt* part : parts_of(repeated)) {
                const std::optional<AccessOperator> access = access_at(part);
                if (!access || access->form == AccessOperator::Form::load) continue;
                if (const auto path = path_of(access->lvalue, tree)) changes_.emplace(path->variable, part);
            }
        }
    }

    bool is_limited_by(const clang::Expr* condition) const {
        const auto* test = condition != nullptr
                               ? llvm::dyn_cast<clang::BinaryOperator>(condition->IgnoreParenImpCasts())
                               : nullptr;
        if (test == nullptr) return false;
        if (test->getOpcode() == clang::BO_LAnd)
            return is_limited_by(test->getLHS()) || is_limited_by(test->getRHS());
        const clang::ValueDecl* counter = variable_in(test->getLHS());
        if (!test->isRelationalOp() || counter == nullptr || changes_.count(counter) != 1 ||
            !stays_put(test->getRHS()))
            return false;
        const clang::Stmt* step = changes_.find(counter)->second;
        if (!holds(loop_.getInc(), step)) return false;

        const bool rises = test->getOpcode() == clang::BO_LT || test->getOpcode() == clang::BO_LE;
        const clang::BinaryOperatorKind move = move_by(step);
        if (rises ? move == clang::BO_MulAssign || move == clang::BO_ShlAssign
                  : move == clang::BO_DivAssign || move == clang::BO_ShrAssign)
            return true;
        if (move != (rises ? clang::BO_AddAssign : clang::BO_SubAssign) ||
            tree_.size_of(counter->getType()) < 4)
            return false;
        // Unsigned numbers wrap: `i >= 0` always holds, and `n - 1` may be billions.
        const bool is_int = test->getLHS()->getType()->isSpecificBuiltinType(clang::BuiltinType::Int);
        const std::optional<std::int64_t> bound = tree_.constant_value(test->getRHS());
        return bound && rises ? *bound >= 0 && *bound <= most_turns : is_int;
    }

private:
    static clang::BinaryOperatorKind move_by(const clang::Stmt* step) {
        const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(step);
        if (unary == nullptr) return llvm::cast<clang::BinaryOperator>(step)->getOpcode();
        return unary->isIncrementOp() ? clang::BO_AddAssign : clang::BO_SubAssign;
    }

    bool stays_put(const clang::Expr* bound) const {
        return llvm::none_of(parts_of(bound), [&](const clang::Stmt* part) {
            const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(part);
            return name != nullptr ? changes_.contains(name->getDecl()) : may_fault(part, tree_);
        });
    }

    const clang::ForStmt& loop_;
    const Tree& tree_;
    std::multimap<const clang::ValueDecl*, const clang::Stmt*> changes_;
};

bool is_finite(const clang::Stmt* loop, const Tree& tree) {
    const clang::Expr* condition = branch_at(loop).value_or(Branch{}).condition;
    if (condition != nullptr && tree.constant_value(condition) == 0) return true;
    const auto* counted = llvm::dyn_cast<clang::ForStmt>(loop);
    return counted != nullptr && CountedLoop(*counted, tree).is_limited_by(condition);
}

/// The condition of an `if (...) break;` or `if (...) { ...; return; }` that each turn comes to.
const clang::Expr* exit_test_in(const clang::Stmt* loop, const clang::Stmt* body,
                                const std::vector<Jump>& jumps) {
    const auto may_skip = [&](const Jump& jump) {
        return llvm::isa<clang::GotoStmt, clang::ContinueStmt>(jump.statement) && holds(loop, jump.target);
    };
    if (!llvm::isa<clang::CompoundStmt>(body) || llvm::any_of(jumps, may_skip)) return nullptr;
    for (const clang::Stmt* statement : body->children()) {
        const auto* choice = llvm::dyn_cast<clang::IfStmt>(statement);
        if (choice == nullptr) continue;
        const auto* block = llvm::dyn_cast<clang::CompoundStmt>(choice->getThen());
        const clang::Stmt* last = block != nullptr ? block->body_back() : choice->getThen();
        if (llvm::isa_and_nonnull<clang::BreakStmt, clang::ReturnStmt>(last)) return choice->getCond();
    }
    return nullptr;
}

std::optional<Ending> ending_for_group(const clang::Stmt* loop, const std::vector<Jump>& jumps,
                                       const Tree& tree) {
    const std::optional<Branch> branch = branch_at(loop);
    if (!branch) return std::nullopt;
    const bool has_test = branch->condition != nullptr && !tree.constant_value(branch->condition);
    Ending ending{.test = has_test ? branch->condition : exit_test_in(loop, branch->chosen.back(), jumps),
                  .leaves_if = !has_test};
    for (const clang::Stmt* part : parts_of(branch->chosen.back())) {
        const auto* call = llvm::dyn_cast<clang::CallExpr>(part);
        if (call != nullptr && is_group_barrier(*call) &&
            call->getDirectCallee()->getName() != "wait_group_events")
            ending.barriers.push_back(call);
    }
    return ending.test != nullptr && !ending.barriers.empty() ? std::optional(ending) : std::nullopt;
}

}  // namespace

std::map<const clang::Stmt*, Ending> loops_to_watch(const clang::FunctionDecl& function,
                                                    const rewrite::Tree& tree, rewrite::Barriers& barriers) {
    const Parts all = parts_of(function.getBody());
    const std::vector<Jump> jumps = jumps_in(*function.getBody(), barriers);
    std::map<const clang::Stmt*, Ending> loops;

    const auto consider = [&](const clang::Stmt* loop, const Parts& own) {
        const Parts parts = with_callees(own, tree);
        if (llvm::none_of(parts, [&](const clang::Stmt* part) { return may_fault(part, tree); })) return;
        // An ended loop leads to what follows it, and so to a barrier that those who jump out pass by.
        const bool goes_alone =
            llvm::none_of(parts, [&](const clang::Stmt* part) { return is_collective(part, tree); }) &&
            llvm::none_of(jumps, [&](const Jump& jump) {
                return jump.barrier != nullptr && llvm::is_contained(own, jump.statement);
            });
        if (const auto ending = goes_alone ? Ending{} : ending_for_group(loop, jumps, tree))
            loops[loop] = *ending;
    };
    for (const clang::Stmt* part : all) {
        if (is_loop(part) && !is_finite(part, tree)) consider(part, parts_of(part));
        if (const auto* leap = llvm::dyn_cast<clang::GotoStmt>(part)) {
            const auto label = llvm::find(all, leap->getLabel()->getStmt());
            if (const auto end = llvm::find(all, leap) + 1; label < end) consider(leap, Parts(label, end));
        }
    }
    return loops;
}

}  // namespace clarion::checks::runaway
