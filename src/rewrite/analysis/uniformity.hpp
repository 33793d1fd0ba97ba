#pragma once

#include "rewrite/tree.hpp"

namespace clarion::rewrite {

/// Proves of some expressions in a function that all work-items of a group give them the same value. It
/// starts by trusting each private variable, so it is right only once note() has seen everything and found no
/// more.
class Uniformity {
public:
    Uniformity(const Tree& tree, const clang::FunctionDecl& function);

    [[nodiscard]] bool is_uniform(const clang::Expr* expression) const;

    /// Looks at the statement alone, not at its parts. `by_all` says that the whole group runs it or none
    /// does.
    void note(const clang::Stmt& statement, bool by_all);

    [[nodiscard]] std::size_t varying_count() const { return varying_.size(); }

private:
    [[nodiscard]] bool may_vary(const clang::Stmt& part) const;
    void distrust(const clang::Expr* lvalue);

    const Tree& tree_;
    std::set<const clang::VarDecl*> varying_;
};

}  // namespace clarion::rewrite
