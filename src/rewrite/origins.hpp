#pragma once

#include <map>

#include "rewrite/tree.hpp"

namespace clarion::check {

/// The object that a pointer came from, as an OpenCL C expression of type __clarion_origin.
struct Origin {
    std::string text;
    bool needs_evaluation = false;  ///< It holds only once the pointer's expression has run.
};

/// Follows pointers within a function. Each pointer variable has a shadow variable that holds its origin,
/// as has each `?:` and call that gives a pointer. The device's compiler folds most of them away.
/// A pointer that was stored in memory, or whose variable has its address taken, is of unknown origin.
class Origins {
public:
    Origins(const Tree& tree, Unit& unit) : tree_(tree), unit_(unit) {}

    void enter(const clang::FunctionDecl& function);

    [[nodiscard]] Origin of(const clang::Expr* pointer);
    [[nodiscard]] Origin of(const clang::VarDecl& variable);

    /// The variable, if the expression names one whose shadow is kept up to date.
    [[nodiscard]] const clang::VarDecl* followed_variable(const clang::Expr* expression) const;
    [[nodiscard]] bool follows(const clang::VarDecl* variable) const;

    /// The name of the shadow of a variable or an expression.
    [[nodiscard]] std::string shadow(const void* node);

    /// Declares all the shadows that were asked for since enter().
    [[nodiscard]] std::string declarations() const;

    /// An OpenCL C expression for the number by which a report names the object.
    [[nodiscard]] std::string identify(MemoryObject object);

    /// Whether any pointer so far, in any function, was of unknown origin.
    [[nodiscard]] bool any_unknown() const { return any_unknown_; }

private:
    Origin of_cast(const clang::CastExpr& cast);
    Origin of_integer(const clang::Expr* integer);
    Origin of_object_at(const clang::Expr* lvalue);
    Origin held_in(const clang::Expr* lvalue);
    Origin unknown();

    const Tree& tree_;
    Unit& unit_;
    std::set<const clang::VarDecl*> unfollowed_;
    std::map<const void*, std::size_t> shadows_;
    std::map<const clang::VarDecl*, std::string> variable_ids_;
    bool any_unknown_ = false;
};

}  // namespace clarion::check
