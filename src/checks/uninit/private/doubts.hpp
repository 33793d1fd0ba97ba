#pragma once

#include "checks/uninit/values/routes.hpp"

namespace clarion::checks::uninit {

/// Which private values may be unwritten, or made from unwritten ones, for all that the source shows. Only
/// those are followed as the kernel runs: in `int a, b; if (c) a = 1; b = 2; out[0] = a + b;`, `a` but not
/// `b`.
class Doubts final : Variables::Analysis {
public:
    Doubts(const Tree& tree, const Variables& variables, Routes& routes);

    /// For the value of a load, an assignment, a call or a Selection.
    [[nodiscard]] bool has(const clang::Expr& value) const { return values_.contains(&value); }
    /// For what the target is given.
    [[nodiscard]] bool has(Target target) const { return targets_.contains(target); }
    /// For a function's parameter or result. Every declaration of it gets the same answer.
    [[nodiscard]] bool has_parameter(const clang::FunctionDecl& function, unsigned position) const;
    [[nodiscard]] bool has_result(const clang::FunctionDecl& function) const;

    [[nodiscard]] bool needs_marks(const clang::VarDecl* variable) const {
        return marked_.contains(variable);
    }
    /// Whether a pointer to that space may lead to a variable with marks.
    [[nodiscard]] bool may_be_marked(clang::LangAS space) const {
        return has_exposed_marks_ && may_be_private(space);
    }

    /// No access to a variable with marks splits a piece of this many bytes, or all of a smaller variable.
    [[nodiscard]] std::uint64_t granule() const { return granule_; }

private:
    bool at_entry(const clang::FunctionDecl& function, Bytes& doubtful) override;
    bool at(const clang::Stmt& statement, Bytes& doubtful) override;
    void at_declaration(const clang::VarDecl& variable, Bytes& doubtful);
    void after_loop(const clang::ForStmt& loop, Bytes& doubtful) const;
    void at_access(const clang::Expr& operation, const Place& place, Bytes& doubtful);
    void at_pointer(const clang::Expr& operation, const clang::Expr* pointer, bool reads);
    void at_call(const clang::CallExpr& call);

    void doubt(const clang::Expr& value);
    void doubt(const clang::VarDecl& variable, Bytes& doubtful);
    void mark(const clang::VarDecl& variable);
    void note_granule(clang::QualType type);
    [[nodiscard]] std::size_t facts() const;

    const Tree& tree_;
    const Variables& variables_;
    Routes& routes_;
    std::set<const clang::Expr*> values_;
    std::set<Target> targets_;
    std::set<const clang::VarDecl*> parameters_;
    std::set<const clang::VarDecl*> marked_;
    std::map<const clang::VarDecl*, std::vector<Run>> held_;
    bool has_exposed_marks_;
    bool stores_through_pointers_;  ///< A doubtful value, which any exposed variable may then hold.
    std::uint64_t granule_;
};

}  // namespace clarion::checks::uninit
