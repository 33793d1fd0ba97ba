#pragma once

#include "rewrite/tree.hpp"

namespace clarion::checks::numeric {

/// An arithmetic type, scalar or vector.
struct Number {
    enum class Kind { none, signed_integer, unsigned_integer, floating };

    Number(clang::QualType type, const rewrite::Tree& tree);

    [[nodiscard]] bool is_floating() const { return kind == Kind::floating; }
    [[nodiscard]] bool is_signed() const { return kind == Kind::signed_integer; }
    [[nodiscard]] bool is_integer() const { return is_signed() || kind == Kind::unsigned_integer; }

    /// "uint4". A driver may take for a float what is a double here, such as 0.5.
    [[nodiscard]] std::string name() const;

    bool operator==(const Number&) const = default;

    Kind kind = Kind::none;
    std::uint64_t size = 0;  ///< Of a lane.
    unsigned lanes = 1;
};

/// Whether the type is floating, or has floating lanes, elements or members.
bool holds_floats(clang::QualType type);

/// Whether the compiler can work the expression out, so that it has to be left as it is. `0.0f / 0.0f` is a
/// way to spell NAN, but `INT_MAX + 1` is a fault.
bool is_constant(const clang::Expr* expression, const rewrite::Tree& tree);

/// Empty unless the expression calls a built-in function.
llvm::StringRef builtin_called_by(const clang::Expr* expression, const rewrite::Tree& tree);

}  // namespace clarion::checks::numeric
