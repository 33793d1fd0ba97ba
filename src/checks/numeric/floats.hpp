#pragma once

#include "checks/numeric/origins.hpp"

namespace clarion::checks::numeric {

/// Writes an expression of floats as statements of a block. Only its final value is tested, for a NaN or an
/// infinity that does not reach that has been discarded:
///
///     a * b + c    v = a * b + c; if (v is special) { work out each step again, to find the one that made it
///     }
///
/// Its operators stay in one piece, so that the compiler fuses and rounds them as it did before.
class FloatExpression {
public:
    /// One operation, as it is worked out again.
    struct Step {
        std::string result;
        std::string computation;
        std::string tracing;  ///< The declaration of the result's origin.
    };

    struct Value {
        std::string text;   ///< It has no side effects.
        std::string again;  ///< The same value, after the steps.
        std::string origin = Origins::none;
        std::vector<Step> steps;
        bool is_product = false;
    };

    FloatExpression(rewrite::Rewriting& rewriting, rewrite::Body& body, Origins& origins,
                    rewrite::Block& block)
        : rewriting_(rewriting), tree_(rewriting.tree), body_(body), origins_(origins), block_(&block) {}

    /// Whether it is an operator, a conversion or a built-in that may make or discard a NaN or an infinity.
    static bool is_operation(const clang::Expr* expression, const rewrite::Tree& tree);

    /// Whether the conversion may overflow to an infinity.
    static bool narrows(Number from, Number to);

    Value add(const clang::Expr* expression);

    /// For `+` as for `+=`.
    Value apply(const clang::BinaryOperator& operation, Value left, Value right);
    Value narrow(const clang::Expr& operation, Value value, Number from, Number to);
    /// What vstore_half() makes of a value, as far as that is special.
    Value round_to_half(const clang::CallExpr& store, const Value& value);

    /// Puts the value in a variable, and tests it. The result's origin is valid from there on.
    Value settle(Value value);

    void continue_in(rewrite::Block& block) { block_ = &block; }

private:
    Value add_operation(const clang::Expr& operation);
    Value add_operand(const clang::Expr* operand, bool may_fuse = false);
    std::optional<Value> add_through(const clang::Expr* expression);
    Value add_call(const clang::CallExpr& call);
    Value add_choice(const clang::ConditionalOperator& choice);
    [[nodiscard]] rewrite::Site site_of(const clang::Expr& operation, const std::string& name) const;
    Value trace(rewrite::Site site, std::string text, const std::string& computation,
                std::vector<Value> operands);

    rewrite::Rewriting& rewriting_;
    const rewrite::Tree& tree_;
    rewrite::Body& body_;
    Origins& origins_;
    rewrite::Block* block_;
};

}  // namespace clarion::checks::numeric
