#pragma once

#include <map>

#include "rewrite/tree.hpp"

namespace clarion::rewrite {

/// The object that a pointer came from, as an OpenCL C expression of type __clarion_provenance.
struct Provenance {
    std::string text;
    bool needs_evaluation = false;  ///< It holds only once the pointer's expression has run.
};

/// Follows pointers within a function: `q = p + 1` gains `__clarion_provenance_1 = __clarion_provenance_0`.
/// Each pointer variable has such a companion, as has each `?:` and call that gives a pointer. The device's
/// compiler folds most of them away. A pointer that was stored in memory, or whose variable has its address
/// taken, is of unknown provenance.
class Provenances {
public:
    Provenances(const Tree& tree, Unit& unit, bool is_needed)
        : tree_(tree), unit_(unit), is_needed_(is_needed) {}

    /// Whether values of that type have a provenance. If no plug-in needs it, none has, and of() gives no
    /// text.
    [[nodiscard]] bool tracks(clang::QualType type) const { return is_needed_ && type->isPointerType(); }

    void enter(const clang::FunctionDecl& function);

    [[nodiscard]] Provenance of(const clang::Expr* pointer);
    [[nodiscard]] Provenance of(const clang::VarDecl& variable);

    /// The variable, if the expression names one whose companion is kept up to date.
    [[nodiscard]] const clang::VarDecl* followed_variable(const clang::Expr* expression) const;
    [[nodiscard]] bool follows(const clang::VarDecl* variable) const;

    /// The name of the companion of a variable or an expression.
    [[nodiscard]] std::string variable_for(const void* node);

    /// Declares all the companions that were asked for since enter().
    [[nodiscard]] std::string declarations() const;

    /// An OpenCL C expression for the number by which a report names the object.
    [[nodiscard]] std::string identify(MemoryObject object);

    /// Whether any pointer so far, in any function, was of unknown provenance.
    [[nodiscard]] bool any_unknown() const { return any_unknown_; }

private:
    Provenance of_cast(const clang::CastExpr& cast);
    Provenance of_integer(const clang::Expr* integer);
    Provenance of_object_at(const clang::Expr* lvalue);
    Provenance held_in(const clang::Expr* lvalue);
    Provenance unknown();

    const Tree& tree_;
    Unit& unit_;
    bool is_needed_;
    std::set<const clang::VarDecl*> unfollowed_;
    std::map<const void*, std::size_t> companions_;
    std::map<const clang::VarDecl*, std::string> variable_ids_;
    bool any_unknown_ = false;
};

}  // namespace clarion::rewrite
