#include "checks/divergence/votes.hpp"

#include "rewrite/analysis/uniformity.hpp"

namespace clarion::checks::divergence {

namespace {

using namespace rewrite;

class VotePlanner {
public:
    VotePlanner(const clang::FunctionDecl& function, const Tree& tree, Barriers& barriers)
        : function_(function),
          tree_(tree),
          body_(function.getBody()),
          barriers_(barriers),
          uniformity_(tree, function),
          jumps_(jumps_in(*body_, barriers)) {}

    Votes plan() {
        const bool has_goto =
            llvm::any_of(jumps_, [](const Jump& jump) { return llvm::isa<clang::GotoStmt>(jump.statement); });
        for (;;) {
            const std::size_t varying = uniformity_.varying_count();
            votes_ = {};
            some_have_left_ = has_goto;
            visit(body_);
            if (uniformity_.varying_count() == varying) return std::move(votes_);
        }
    }

private:
    /// For code that the group enters together.
    void visit(const clang::Stmt* statement) {
        if (statement == nullptr) return;
        const std::optional<Branch> branch = branch_at(statement);
        if (!branch) {
            uniformity_.note(*statement, !some_have_left_);
            for (const clang::Stmt* child : statement->children()) visit(child);
            return;
        }
        visit(branch->before);
        const clang::CallExpr* barrier = nullptr;
        for (const clang::Stmt* part : branch->chosen)
            barrier = barrier != nullptr ? barrier : barriers_.first_in(part);
        const bool is_switch = llvm::isa<clang::SwitchStmt>(statement);
        const bool agrees = uniformity_.is_uniform(branch->condition);
        if (barrier == nullptr && (!agrees || is_switch || is_loop(statement)))
            return visit_apart(statement, *branch);
        if (!agrees) votes_.conditions[branch->condition] = {barrier, is_switch, allow_split(statement)};
        for (const clang::Stmt* part : branch->chosen) visit(part);
    }

    /// Null unless the group may split there. What the branches assign then differs within it.
    const clang::IfStmt* allow_split(const clang::Stmt* statement) {
        const auto* choice = llvm::dyn_cast<clang::IfStmt>(statement);
        if (choice == nullptr || !may_split_at(*choice, jumps_, tree_, barriers_)) return nullptr;
        walk(choice, [&](const clang::Stmt* inner) { uniformity_.note(*inner, false); });
        votes_.splits.insert(choice);
        return choice;
    }

    /// For code without a barrier, in which each work-item goes its own path.
    void visit_apart(const clang::Stmt* statement, const Branch& branch) {
        for (const clang::Stmt* part : branch.chosen)
            walk(part, [&](const clang::Stmt* inner) { uniformity_.note(*inner, false); });
        if (llvm::isa<clang::Expr>(statement)) return;
        std::vector<Votes::Exit> exits;
        for (Jump jump : jumps_) {
            if (!jump.is_within(statement) || (jump.target != nullptr && holds(statement, jump.target)))
                continue;
            jump.barrier = skipped_after(statement, jump, jumps_, barriers_);
            const std::size_t ballot = ballot_for(jump, exits);
            exits.push_back({std::move(jump), ballot});
        }
        if (llvm::none_of(exits, [](const Votes::Exit& exit) { return exit.ballot != 0; })) return;
        votes_.exits[statement] = std::move(exits);
        if (may_split_after(*statement, function_, jumps_, tree_, barriers_)) votes_.splits.insert(statement);
    }

    std::size_t ballot_for(const Jump& jump, const std::vector<Votes::Exit>& earlier) {
        some_have_left_ |= jump.barrier == nullptr;
        if (jump.barrier == nullptr) return 0;
        for (const auto& [other, ballot] : earlier) {
            if (other.goes_as(jump)) return ballot;
            if (ballot != 0 && (overtakes_freely(jump, other) || overtakes_freely(other, jump))) {
                some_have_left_ = true;
                return ballot;
            }
        }
        return earlier.size() + 1;
    }

    /// Whether `near` is a break, and `far` goes further but passes no barrier on that stretch.
    bool overtakes_freely(const Jump& far, const Jump& near) {
        return llvm::isa<clang::BreakStmt>(near.statement) &&
               (far.target == nullptr || !holds(near.target, far.target)) &&
               skipped_after(near.target, far, jumps_, barriers_) == nullptr;
    }

    const clang::FunctionDecl& function_;
    const Tree& tree_;
    const clang::Stmt* body_;
    Barriers& barriers_;
    Uniformity uniformity_;
    std::vector<Jump> jumps_;
    Votes votes_;
    bool some_have_left_ = false;  ///< By a jump that needs no vote. What follows may be run by only some.
};

}  // namespace

Votes plan_votes(const clang::FunctionDecl& function, const Tree& tree, Barriers& barriers) {
    return barriers.first_in(function.getBody()) != nullptr ? VotePlanner(function, tree, barriers).plan()
                                                            : Votes{};
}

}  // namespace clarion::checks::divergence
