#include "checks/runaway/loops.hpp"

#include "checks/runaway/counted.hpp"
#include "rewrite/analysis/access_path.hpp"
#include "rewrite/analysis/builtins.hpp"

namespace clarion::checks::runaway {

namespace {

using namespace rewrite;

using Parts = std::vector<const clang::Stmt*>;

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

bool may_fault(const clang::Stmt* part, const Tree& tree) {
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(part))
        return !spans_of(*call).empty() || tree.is_users(call->getDirectCallee());
    const auto* expression = llvm::dyn_cast<clang::Expr>(part);
    const std::optional<AccessOperator> access = expression != nullptr ? access_by(expression) : std::nullopt;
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
                                                    const rewrite::Tree& tree, rewrite::Barriers& barriers,
                                                    const Limits& limits) {
    const Parts all = parts_of(function.getBody());
    const std::vector<Jump> jumps = jumps_in(*function.getBody(), barriers);
    std::map<const clang::Stmt*, Ending> loops;

    const auto consider = [&](const clang::Stmt* loop, const Parts& own) {
        const bool counts = is_counted(*loop, tree);
        if (counts && limits.of(*loop).empty()) return;
        const Parts parts = with_callees(own, tree);
        if (llvm::none_of(parts, [&](const clang::Stmt* part) { return may_fault(part, tree); })) return;
        // An ended loop leads to what follows it, and so to a barrier that those who jump out pass by.
        const bool goes_alone =
            llvm::none_of(parts, [&](const clang::Stmt* part) { return is_collective(part, tree); }) &&
            llvm::none_of(jumps, [&](const Jump& jump) {
                return jump.barrier != nullptr && llvm::is_contained(own, jump.statement);
            });
        std::optional<Ending> ending = goes_alone ? Ending{} : ending_for_group(loop, jumps, tree);
        if (!ending) return;
        ending->is_counted = counts;
        loops[loop] = *ending;
    };
    for (const clang::Stmt* part : all) {
        if (is_loop(part)) consider(part, parts_of(part));
        if (const auto* leap = llvm::dyn_cast<clang::GotoStmt>(part)) {
            const auto label = llvm::find(all, leap->getLabel()->getStmt());
            if (const auto end = llvm::find(all, leap) + 1; label < end) consider(leap, Parts(label, end));
        }
    }
    return loops;
}

}  // namespace clarion::checks::runaway
