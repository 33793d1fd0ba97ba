#pragma once

#include "rewrite/tree.hpp"

namespace clarion::rewrite {

/// An lvalue taken apart: a variable, a string or a pointer, and the steps from there to what is read or
/// written.
struct AccessPath {
    struct Step {
        std::string member;                  ///< ".weights" or ".xy"; empty for an index.
        const clang::Expr* index = nullptr;  ///< Into `array`, which has `length` elements or lanes.
        const clang::Expr* array = nullptr;
        std::uint64_t length = 0;
        bool within_vector = false;   ///< Lanes have no address.
        std::vector<unsigned> lanes;  ///< That a member of a vector selects.
    };

    const clang::VarDecl* variable = nullptr;
    const clang::StringLiteral* literal = nullptr;
    const clang::Expr* pointer = nullptr;
    const clang::Expr* pointer_index = nullptr;  ///< For pointer[index].
    std::vector<Step> steps;                     ///< From the root outwards.
};

/// Nothing for an lvalue that is rooted in none of them, such as a compound literal.
std::optional<AccessPath> path_of(const clang::Expr* lvalue, const Tree& tree);

/// Where the lvalue lies in its variable. Nothing if it is reached through a pointer or an index that varies.
std::optional<std::uint64_t> offset_in_variable(const clang::Expr* lvalue, const Tree& tree);

/// An operator that reads or writes an lvalue.
struct AccessOperator {
    enum class Form { load, store, update, step };  ///< x, x = y, x += y, x++

    Form form = Form::load;
    const clang::Expr* lvalue = nullptr;
};

std::optional<AccessOperator> access_by(const clang::Expr* expression);

}  // namespace clarion::rewrite
