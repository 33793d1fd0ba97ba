#pragma once

#include "rewrite/analysis/control_flow.hpp"
#include "rewrite/analysis/uniformity.hpp"

namespace clarion::checks::bounds {

/// What the conditions in a function's body can be relied on for.
class FlowFacts {
public:
    FlowFacts(const clang::FunctionDecl& function, const rewrite::Tree& tree, rewrite::Barriers& barriers);

    /// Whether a group may diverge there before a barrier or a collective function. PoCL then drags all along
    /// one path, where the compiler has dropped the tests that the branch implies.
    [[nodiscard]] bool may_split_group(const clang::Stmt& branch) const { return splits_.contains(&branch); }

    /// Whether the group may leave a runaway loop there, as if by its `break`.
    [[nodiscard]] bool may_be_overruled(const clang::Stmt& branch) const {
        return overruled_.contains(&branch);
    }

    /// For `const bool is_inside = x < width`: the expression, if it holds wherever the variable is used.
    /// Otherwise null.
    [[nodiscard]] const clang::Expr* lasting_value_of(const clang::VarDecl& variable) const;

private:
    void note_uniformity(const clang::Stmt* statement, bool by_all);
    void note_change(const clang::Stmt& statement, std::size_t place);
    void note_overruled(const clang::Stmt& statement);
    [[nodiscard]] bool stays_after(const clang::VarDecl* variable, std::size_t place) const;

    const rewrite::Tree& tree_;
    rewrite::Barriers& barriers_;
    std::vector<rewrite::Jump> jumps_;
    rewrite::Uniformity uniformity_;
    bool has_collective_ = false;  ///< Then every branch is taken to lead to it.
    std::set<const clang::Stmt*> splits_;
    std::set<const clang::Stmt*> overruled_;
    // Places count the parts of the body in the order of the text.
    std::map<const clang::VarDecl*, std::size_t> declared_at_;
    std::map<const clang::VarDecl*, std::size_t> last_changed_at_;
    bool has_switch_ = false;  ///< It may jump past a declaration.
};

}  // namespace clarion::checks::bounds
