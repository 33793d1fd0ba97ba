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
/// compiler folds most of them away.
///
/// A private variable that holds pointers in memory, such as a struct, has an array of *slots* beside it: one
/// for each pointer's worth of its bytes, with the pointer last stored there and its provenance. The
/// variable's own provenance leads to them, so helpers find them through any pointer. An expression that
/// gives such a struct has slots too. A slot counts only while it holds the pointer that was read, so a write
/// that goes unseen costs no more than the provenance.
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

    /// The provenance of an object in that space, for where a generic pointer's type would not tell.
    [[nodiscard]] std::string in_space(const std::string& provenance, clang::LangAS space) const;

    /// The variable, if the expression names one whose companion is kept up to date.
    [[nodiscard]] const clang::VarDecl* followed_variable(const clang::Expr* expression) const;
    [[nodiscard]] bool follows(const clang::VarDecl* variable) const;

    /// The name of the companion of a variable or an expression.
    [[nodiscard]] std::string variable_for(const void* node);

    /// The slots that hold pointers in a value of that type. Those past a limit are left out.
    [[nodiscard]] std::vector<std::uint64_t> slots_in(clang::QualType type) const;
    [[nodiscard]] std::uint64_t slot_at(std::uint64_t offset) const;

    /// The name of the slots of a variable or an expression of that type.
    [[nodiscard]] std::string slots_for(const void* node, clang::QualType type);

    /// Whether the variable has slots, or the lvalue may lie in some.
    [[nodiscard]] bool has_slots(const clang::VarDecl& variable) const;
    [[nodiscard]] bool has_slots(const clang::Expr* lvalue) const;

    /// The slots of a struct's value, once its expression has run. Empty if it has none.
    [[nodiscard]] std::string slots_of(const clang::Expr* value);

    /// Lets the provenance of a private variable lead to an array that a plug-in keeps beside it.
    void give_marks(const clang::VarDecl& variable, std::string array) {
        marks_[&variable] = std::move(array);
    }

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
    std::map<const void*, std::pair<std::size_t, std::uint64_t>> slots_;  ///< The array's number and length.
    std::map<const clang::VarDecl*, std::string> variable_ids_;
    std::map<const clang::VarDecl*, std::string> marks_;
    bool any_unknown_ = false;
};

}  // namespace clarion::rewrite
