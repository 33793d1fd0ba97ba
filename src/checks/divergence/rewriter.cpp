#include "checks/divergence/splits.hpp"
#include "checks/divergence/votes.hpp"
#include "rewrite/plugin.hpp"

namespace clarion::checks::divergence {

namespace {

using namespace rewrite;

constexpr const char* to_end = "goto __clarion_end;";

constexpr const char* result_of_split = "__clarion_returned_apart";

std::string rejoin_text(const std::string& label) {
    return fmt::format(" {}: __CLARION_SPACER; if (__clarion_rejoin(__clarion_item)) {}", label, to_end);
}

std::string vote_text(const std::string& site, const std::string& ballot) {
    return fmt::format("if (__clarion_disagree(__clarion_item, {}, {})) {}", site, ballot, to_end);
}

/// Puts the votes into each function's text. A group that disagrees goes to the label `__clarion_end`, last
/// in each function, and so out of the kernel.
class Voting : public Plugin {
public:
    using Plugin::Plugin;

    void enter(const clang::FunctionDecl& function, const Copier& copier) override {
        function_ = &function;
        copier_ = copier;
        votes_ = plan_votes(function, tree_, barriers_);
        copies_of_rest_.clear();
        exit_votes_ = 0;
    }

    std::optional<Wrapping> around(const clang::Stmt& statement) override {
        if (copy_) return around_in_copy(statement);
        if (const auto plan = votes_.conditions.find(&statement); plan != votes_.conditions.end())
            return around_condition(statement, plan->second);
        if (const auto plan = votes_.exits.find(&statement); plan != votes_.exits.end())
            return around_exits(statement, plan->second);
        if (votes_.splits.contains(&statement))
            return wrap(tree_.extent_of(statement), "{ ",
                        fmt::format(" {}: __CLARION_SPACER; }}", label("joined", statement)));
        if (const auto jump = delayed_.find(&statement); jump != delayed_.end()) {
            const auto& [vote, number, ballot, result] = jump->second;
            Wrapping delay = replace_jump(
                statement, result,
                fmt::format("__clarion_jump_{0} = {1}; __clarion_ballot_{0} = {2}; goto __clarion_vote_{0};",
                            vote, number, ballot));
            delay.needs_no_spacer = true;
            return delay;
        }
        // A kernel has work to do at its end.
        if (llvm::isa<clang::ReturnStmt>(statement) && is_kernel(function_))
            return replace_jump(statement, "", to_end);
        return std::nullopt;
    }

    std::optional<Wrapping> leave() override {
        const clang::Stmt& body = *function_->getBody();
        const Extent inside{tree_.start_of(body), tree_.extent_of(body.getEndLoc()).begin};
        if (copies_of_rest_.empty()) return wrap(inside, "", "");
        return wrap(inside, "uint __clarion_has_left = 0; " + declare_result(result_of_split),
                    " goto __clarion_tail;" + copies_of_rest_);
    }

    std::string after_call(const clang::FunctionDecl& callee) override {
        return barriers_.may_be_met_in(callee) ? fmt::format("if (__clarion_item->is_stopped) {}", to_end)
                                               : "";
    }

private:
    /// A jump that waits until the group has voted.
    struct Delayed {
        std::size_t vote = 0;
        std::size_t number = 0;  ///< From 1, within the vote.
        std::size_t ballot = 0;
        std::string result;
    };

    struct Copy {
        const clang::Stmt* branch = nullptr;  ///< Where the group split.
        std::string rejoin;                   ///< The label where it comes together again.
    };

    std::string site_of(const clang::CallExpr& barrier, const clang::Stmt& branch) {
        const std::string name = barrier.getDirectCallee()->getNameAsString();
        return rewriting_.add_site({.line = tree_.line_of(barrier.getBeginLoc()),
                                    .builtin = is_copy_or_wait(barrier) ? name : "",
                                    .branch = tree_.line_of(branch.getBeginLoc())});
    }

    std::string label(const char* purpose, const clang::Stmt& split) const {
        return fmt::format("__clarion_{}_{}", purpose, tree_.extent_of(split).begin);
    }

    std::string declare_result(const std::string& name) const {
        const clang::QualType type = function_->getReturnType();
        return type->isVoidType() ? "" : fmt::format("__typeof__({}) {}; ", tree_.name_of(type), name);
    }

    std::optional<Wrapping> around_in_copy(const clang::Stmt& statement) {
        const std::string leaving = fmt::format("goto {};", copy_->rejoin);
        if (llvm::isa<clang::ReturnStmt>(statement)) return replace_jump(statement, result_of_split, leaving);
        const clang::CallExpr* barrier =
            llvm::isa<clang::CallExpr>(statement) ? barriers_.first_in(&statement) : nullptr;
        if (barrier == nullptr) return std::nullopt;
        // The call stays, though nothing reaches it, to give the expression its type.
        return wrap(tree_.extent_of(statement.getSourceRange()),
                    fmt::format(" __extension__({{ __clarion_meet_apart(__clarion_item, {}); {} ",
                                site_of(*barrier, *copy_->branch), leaving),
                    "; })");
    }

    std::string copy_of_branches(const clang::IfStmt& choice) {
        const std::string rejoin = label("rejoin", choice);
        copy_ = {choice.getCond(), rejoin};
        const auto copy = [&](const clang::Stmt* path) {
            return path != nullptr ? copier_(tree_.extent_of(*path), {path}) : "";
        };
        std::string text =
            fmt::format("__CLARION_SPACER; if (__clarion_ballot) {{ {} }}", copy(choice.getThen()));
        text += fmt::format(" else {{ {} }}{} goto {};", copy(choice.getElse()), rejoin_text(rejoin),
                            label("joined", choice));
        copy_.reset();
        return text;
    }

    std::string copy_of_rest(const clang::Stmt& statement, const Jump& exit) {
        const std::string rejoin = label("rejoin", statement);
        copy_ = {exit.statement, rejoin};
        const Extent rest{tree_.extent_of(statement).end,
                          tree_.extent_of(function_->getBody()->getEndLoc()).begin};
        const std::string copy = copier_(rest, rest_after(statement, *function_));
        copy_.reset();
        return fmt::format("\n{}: __CLARION_SPACER; if (!__clarion_has_left) {{ {} }}{} {}",
                           label("apart", statement), copy, rejoin_text(rejoin),
                           text_of(exit, result_of_split));
    }

    Wrapping around_condition(const clang::Stmt& condition, const Votes::OnCondition& plan) {
        const std::string vote =
            plan.may_split != nullptr
                ? fmt::format("if (__clarion_is_split(__clarion_item, __clarion_ballot)) {{ {} }}",
                              copy_of_branches(*plan.may_split))
                : vote_text(site_of(*plan.barrier, condition), "__clarion_ballot");
        return wrap(
            tree_.extent_of(condition.getSourceRange()),
            fmt::format(" __extension__({{ const long __clarion_ballot = {}(", plan.is_switch ? "" : "!!"),
            fmt::format("); {} __clarion_ballot; }})", vote));
    }

    Wrapping around_exits(const clang::Stmt& statement, const std::vector<Votes::Exit>& exits) {
        const std::size_t number = exit_votes_++;
        const bool may_split = votes_.splits.contains(&statement);
        const std::string result = may_split ? result_of_split : fmt::format("__clarion_returned_{}", number);
        const std::string opening =
            fmt::format("{{ uint __clarion_jump_{0} = 0, __clarion_ballot_{0} = 0; {1}", number,
                        may_split ? "" : declare_result(result));

        std::string site;
        std::string jumps;
        for (std::size_t index = 0; index < exits.size(); ++index) {
            const auto& [jump, ballot] = exits[index];
            delayed_[jump.statement] = {number, index + 1, ballot, result};
            const std::string is_taken = fmt::format("__clarion_jump_{} == {}", number, index + 1);
            if (ballot != 0)
                site += fmt::format("{} ? {} : ", is_taken, site_of(*jump.barrier, *jump.statement));
            jumps += fmt::format(" if ({}) {}", is_taken, text_of(jump, result));
        }
        std::string vote = vote_text(site + "0", fmt::format("__clarion_ballot_{}", number));
        if (may_split) {
            copies_of_rest_ += copy_of_rest(statement, exits.front().jump);
            vote = fmt::format(
                "if (__clarion_is_split(__clarion_item, __clarion_ballot_{0})) {{ __clarion_has_left = "
                "__clarion_jump_{0}; goto {1}; }}",
                number, label("apart", statement));
        }
        return wrap(tree_.extent_of(statement), opening,
                    fmt::format(" __clarion_vote_{}: {}{} }}", number, vote, jumps));
    }

    /// What a return gives goes to `result`.
    Wrapping replace_jump(const clang::Stmt& jump, const std::string& result,
                          const std::string& leaving) const {
        const Extent whole = tree_.extent_of(jump.getSourceRange());
        const auto* exit = llvm::dyn_cast<clang::ReturnStmt>(&jump);
        const bool has_value = exit != nullptr && exit->getRetValue() != nullptr;
        const bool keeps_value = has_value && !function_->getReturnType()->isVoidType();
        return {
            {has_value ? tree_.extent_of(jump.getBeginLoc()) : whole,
             keeps_value ? "do { " + result + " = (" : "do { "},
            {{whole.end, whole.end}, fmt::format("{}; {} }} while (0)", keeps_value ? ")" : "", leaving)}};
    }

    std::string text_of(const Jump& jump, const std::string& result) const {
        if (!llvm::isa<clang::ReturnStmt>(jump.statement))
            return tree_.text_of(tree_.extent_of(jump.statement->getSourceRange())) + ";";
        return function_->getReturnType()->isVoidType() ? to_end : "return " + result + ";";
    }

    const Tree& tree_ = rewriting_.tree;
    Barriers& barriers_ = rewriting_.barriers;
    const clang::FunctionDecl* function_ = nullptr;
    Copier copier_;
    Votes votes_;
    std::optional<Copy>
        copy_;  ///< While the text in the making is for a group that has split; see splits.hpp.
    std::string copies_of_rest_;
    std::map<const clang::Stmt*, Delayed> delayed_;
    std::size_t exit_votes_ = 0;
};

}  // namespace

std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting& rewriting) {
    return std::make_unique<Voting>(rewriting);
}

}  // namespace clarion::checks::divergence
