#pragma once

#include <functional>

#include "rewrite/votes.hpp"

namespace clarion::check {

/// Puts the votes of one function into its text. A group that disagrees goes to the label `__clarion_end`,
/// last in each function, and so out of the kernel. twin/barriers.cl is its other half.
class DivergenceCheck {
public:
    /// Gives the rewritten text of an extent that holds those statements. It calls around() in turn.
    using Rewrite = std::function<std::string(Extent, const std::vector<const clang::Stmt*>&)>;

    DivergenceCheck(const Tree& tree, Barriers& barriers, Unit& unit, const clang::FunctionDecl& function,
                    Rewrite rewrite);

    /// Call it once for each statement and expression.
    [[nodiscard]] std::optional<Wrapping> around(const clang::Stmt& statement);

    [[nodiscard]] bool delays(const clang::Stmt& jump) const { return delayed_.contains(&jump); }

    /// Whether the text in the making is the copy for a group that has split; see splits.hpp.
    [[nodiscard]] bool is_copying() const { return copy_.has_value(); }

    /// What goes first and last in the function's body. Call it when around() has seen all of that.
    [[nodiscard]] Wrapping around_body() const;

    /// What must follow a call of one of the user's functions; empty if nothing must.
    [[nodiscard]] std::string after_call(const clang::FunctionDecl& callee);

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

    std::string site_of(const clang::CallExpr& barrier, const clang::Stmt& branch);
    Wrapping around_condition(const clang::Stmt& condition, const Votes::OnCondition& plan);
    Wrapping around_exits(const clang::Stmt& statement, const std::vector<Votes::Exit>& exits);
    std::optional<Wrapping> around_in_copy(const clang::Stmt& statement);
    std::string copy_of_branches(const clang::IfStmt& choice);
    std::string copy_of_rest(const clang::Stmt& statement, const Jump& exit);
    [[nodiscard]] std::string label(const char* purpose, const clang::Stmt& split) const;
    [[nodiscard]] std::string declare_result(const std::string& name) const;
    [[nodiscard]] Wrapping replace_jump(const clang::Stmt& jump, const std::string& result,
                                        const std::string& leaving) const;
    [[nodiscard]] std::string text_of(const Jump& jump, const std::string& result) const;

    const Tree& tree_;
    Barriers& barriers_;
    Unit& unit_;
    const clang::FunctionDecl& function_;
    Rewrite rewrite_;
    Votes votes_;
    std::optional<Copy> copy_;
    std::string copies_of_rest_;
    std::map<const clang::Stmt*, Delayed> delayed_;
    std::size_t exit_votes_ = 0;
};

}  // namespace clarion::check
