#pragma once

#include "checks/numeric/number.hpp"
#include "rewrite/plugin.hpp"

namespace clarion::checks::numeric {

/// Writes an expression of integers as statements of a block, with one branch for all its tests:
///
///     y * width + x    p = wrapped(y * width); s = wrapped(p + x); if (either overflowed) count the first
///
/// Results wrap round, since a compiler that may assume no overflow would drop the tests.
class IntegerExpression {
public:
    IntegerExpression(rewrite::Rewriting& rewriting, rewrite::Body& body, rewrite::Block& block)
        : rewriting_(rewriting), tree_(rewriting.tree), body_(body), block_(&block) {}

    /// The type in which an operator computes, if it may overflow or divide by zero. `+=` and `++` count.
    static std::optional<Number> checked_type(const clang::Expr* operation, const rewrite::Tree& tree);

    /// Whether it is a cast or a call that takes only some values of its operands.
    static bool limits_operands(const clang::Expr* operation, const rewrite::Tree& tree);

    /// Gives a variable of that type with the expression's value.
    std::string add(const clang::Expr* expression, Number type);

    /// The same for an operator with a checked_type(), and variables of that type. `-x` and `x++` lack
    /// `right`.
    std::string apply(const clang::Expr& operation, const std::string& left, const std::string& right = {});

    /// Gives the text of an operation that limits_operands().
    std::string add_limited(const clang::Expr& operation);

    /// Tests that an integer of that type holds the float in a variable. `rounding` is as in "_rte".
    void test_conversion(const clang::Expr& operation, const std::string& value, Number type,
                         llvm::StringRef rounding = {});

    void continue_in(rewrite::Block& block) { block_ = &block; }

    /// Writes the branch for the tests so far.
    void settle();

private:
    struct Test {
        std::string failed;  ///< A variable: the result of a comparison.
        std::string record;
    };

    std::string test(const clang::Expr& operation, const std::string& name, Number type,
                     const std::string& condition, std::vector<std::string> operands);
    std::string divide(const clang::Expr& operation, const std::string& sign, Number type,
                       const std::string& left, const std::string& right);

    rewrite::Rewriting& rewriting_;
    const rewrite::Tree& tree_;
    rewrite::Body& body_;
    rewrite::Block* block_;
    std::vector<Test> tests_;
};

}  // namespace clarion::checks::numeric
