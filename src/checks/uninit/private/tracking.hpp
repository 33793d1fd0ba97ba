#pragma once

#include "checks/uninit/private/doubts.hpp"
#include "checks/uninit/private/marks.hpp"

namespace clarion::checks::uninit {

/// What each piece of a function does to the marks, as OpenCL C statements. They are empty where nothing is
/// in doubt.
class Tracking {
public:
    Tracking(rewrite::Rewriting& rewriting, const Variables& variables, Routes& routes, const Doubts& doubts,
             Marks& marks)
        : rewriting_(rewriting), variables_(variables), routes_(routes), doubts_(doubts), marks_(marks) {}

    /// The marks that a call passes, and those in which it gets the result's.
    std::string argument_of(const clang::CallExpr& call, unsigned position);
    std::string result_of(const clang::CallExpr& call);

    std::string enter(const clang::FunctionDecl& function);
    std::string at_declaration(const clang::VarDecl& variable);

    /// Whether a load, a store or an update has anything to do with the marks of its own place.
    [[nodiscard]] bool has_marks(const clang::Expr& operation) const;
    /// For such an operator, if its place is not fixed.
    std::string at_address(const clang::Expr& operation, const std::string& provenance,
                           const std::string& address);
    /// For any other expression, once it has been evaluated.
    std::string after(const clang::Expr& expression);

    std::string at_builtin(const clang::CallExpr& call, std::span<const std::string> arguments);

    // In these two, the variable `value` holds that of the operand.
    std::string after_opaque(const clang::Expr& pointer, const std::string& value);
    std::string after_condition(const clang::Expr& selection, const clang::Expr& condition,
                                const std::string& value);

private:
    /// Takes marks along the value's route. `links` lead from the view to the value.
    std::string send(const Marks::View& from, const Links& links, const clang::Expr& value);
    /// The same for a target's, which it leaves as zeros.
    std::string send_and_clear(const std::string& marks, const clang::Expr& value);

    std::string access(const clang::Expr& operation, const Marks::View& view);
    /// Gives a view what the operation's target holds. `links` lead from the value to the view.
    std::string store(const clang::Expr& operation, clang::QualType type, const Marks::View& view,
                      const Links& links);
    /// For a write through a pointer to memory that has no marks.
    std::string store_unmarked(const clang::Expr& operation, clang::QualType type, const clang::Expr* pointer,
                               const std::string& address);
    std::string after_export(const clang::Expr& operation, clang::QualType type);
    std::string after_selection(const clang::Expr& selection);

    std::string target_of(const clang::Expr& operation, clang::QualType type, unsigned position = 0);
    [[nodiscard]] Run all_of(clang::QualType type) const { return {0, tree_.size_of(type)}; }

    rewrite::Rewriting& rewriting_;
    const Tree& tree_ = rewriting_.tree;
    const Variables& variables_;
    Routes& routes_;
    const Doubts& doubts_;
    Marks& marks_;
    const clang::FunctionDecl* function_ = nullptr;
};

}  // namespace clarion::checks::uninit
