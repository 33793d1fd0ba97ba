#include "checks/runaway/counted.hpp"
#include "checks/runaway/loops.hpp"
#include "rewrite/plugin.hpp"

namespace clarion::checks::runaway {

namespace {

using namespace rewrite;

/// Turns `while (c) ...` into `{ begin_loop(); while ((c) != 0 && goes_on()) ... }`.
class LoopWatcher : public Plugin {
public:
    using Plugin::Plugin;

    void enter(const clang::FunctionDecl& function, const Copier& /*copier*/) override {
        function_ = &function;
        loops_ = loops_to_watch(function, tree_, rewriting_.barriers, limits_);
        tests_.clear();
        conferences_.clear();
        accounts_.clear();
        may_reach_end_ = false;
    }

    std::optional<Wrapping> around(const clang::Stmt& statement) override {
        if (const auto* hinted = llvm::dyn_cast<clang::AttributedStmt>(&statement))
            hinted_.insert(hinted->getSubStmt());
        if (const auto test = tests_.find(&statement); test != tests_.end()) return test->second;
        if (const auto first = conferences_.find(&statement); first != conferences_.end())
            return wrap(tree_.extent_of(statement.getSourceRange()), " __extension__({ " + first->second,
                        "; })");
        const auto loop = loops_.find(&statement);
        return loop != loops_.end() ? watch(statement, loop->second) : std::nullopt;
    }

    /// A function that only returns from within a loop now needs a result for when that is ended.
    std::optional<Wrapping> leave() override {
        const clang::Stmt& body = *function_->getBody();
        const Extent inside{tree_.start_of(body), tree_.extent_of(body.getEndLoc()).begin};
        const clang::QualType result = function_->getReturnType();
        if (!may_reach_end_ || result->isVoidType()) return wrap(inside, accounts_, "");
        return wrap(inside,
                    fmt::format("{}{} __clarion_no_result = {};\n", accounts_, tree_.name_of(result),
                                result->isRecordType() ? "{}" : "0"),
                    " return __clarion_no_result; ");
    }

    void on_kernel(const clang::FunctionDecl& kernel, KernelFacts& facts) override {
        std::set<unsigned> positions;
        walk_with_callees(kernel, [&](const clang::Stmt* part) {
            if (!is_loop(part) || !is_counted(*part, tree_)) return;
            for (const clang::ParmVarDecl* limit : limits_.of(*part)) {
                if (limit->getDeclContext() == &kernel) positions.insert(limit->getFunctionScopeIndex());
            }
        });
        for (const unsigned position : positions)
            facts.noted["loop limits"].push_back({.constant = position});
    }

private:
    std::optional<Wrapping> watch(const clang::Stmt& loop, const Ending& ending) {
        const Extent extent = tree_.extent_of(loop);
        const std::optional<Branch> branch = branch_at(&loop);
        // Where no statement can go before a loop, its account begins at its first test.
        const bool can_begin = branch && !hinted_.contains(&loop) && !follows_a_pragma(extent.begin);
        if (!can_begin && ending.test != nullptr) return std::nullopt;

        const auto added = [&](const std::string& text) {
            return ending.is_counted ? "__CLARION_IF_DOUBTED(" + text + ")" : text;
        };
        // A copy of the loop, as votes make, shares its site and its account.
        const auto [entry, is_new] = sites_.try_emplace(&loop);
        const std::string account = fmt::format("__clarion_loop_{}", extent.begin);
        if (is_new) {
            entry->second = rewriting_.add_site({.line = tree_.line_of(loop.getBeginLoc())});
            accounts_ +=
                added(fmt::format("__clarion_loop {} = {{{}}};", account, can_begin ? "0" : "~0u")) + "\n";
        }
        const std::string arguments = fmt::format("(__clarion, {}, &{})", entry->second, account);
        const std::string goes_on =
            (can_begin ? "__clarion_goes_on" : "__clarion_begins_or_goes_on") + arguments;

        const clang::Expr* condition = branch ? branch->condition : nullptr;
        may_reach_end_ |= condition == nullptr || tree_.constant_value(condition);
        if (!branch) return wrap(extent, fmt::format("{{ if ({}) ", goes_on), " }");
        if (ending.test != nullptr) {
            for (const clang::CallExpr* barrier : ending.barriers)
                conferences_[barrier] += is_new ? added("__clarion_confer" + arguments + ";") + " " : "";
            extend(*ending.test,
                   added(fmt::format("!= 0 {}{}.is_ended", ending.leaves_if ? "| " : "& !", account)));
        } else if (condition != nullptr) {
            extend(*condition, added("!= 0 && " + goes_on));
        } else {
            const std::size_t gap = missing_condition(llvm::cast<clang::ForStmt>(loop));
            tests_[branch->chosen.back()] = wrap({gap, gap}, goes_on, "");
        }
        if (!can_begin) return std::nullopt;
        return wrap(extent, "{ " + added("__clarion_begin_loop(__clarion, &" + account + ");") + " ", " }");
    }

    void extend(const clang::Expr& condition, const std::string& more) {
        tests_[&condition] = wrap(tree_.extent_of(condition.getSourceRange()), "(", ") " + more);
    }

    [[nodiscard]] bool follows_a_pragma(std::size_t position) const {
        constexpr std::size_t longest = 256;
        const std::string before = tree_.text_of({position - std::min(position, longest), position});
        return llvm::StringRef(before).rtrim().rsplit('\n').second.starts_with("#");
    }

    /// Where it would be: at the second semicolon.
    [[nodiscard]] std::size_t missing_condition(const clang::ForStmt& loop) const {
        const std::size_t open = tree_.extent_of(loop.getLParenLoc()).begin;
        const std::size_t rest = loop.getInc() != nullptr
                                     ? tree_.extent_of(loop.getInc()->getSourceRange()).begin
                                     : tree_.extent_of(loop.getRParenLoc()).begin;
        return open + tree_.text_of({open, rest}).rfind(';');
    }

    const Tree& tree_ = rewriting_.tree;
    const Limits limits_{tree_};
    const clang::FunctionDecl* function_ = nullptr;
    std::map<const clang::Stmt*, Ending> loops_;
    std::map<const clang::Stmt*, Wrapping> tests_;  ///< By the part of a loop that brings each into the text.
    std::map<const clang::Stmt*, std::string> conferences_;  ///< What goes before each barrier.
    std::map<const clang::Stmt*, std::string> sites_;
    std::set<const clang::Stmt*> hinted_;  ///< They follow an attribute.
    std::string accounts_;
    bool may_reach_end_ = false;
};

}  // namespace

std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting& rewriting) {
    return std::make_unique<LoopWatcher>(rewriting);
}

}  // namespace clarion::checks::runaway
