#pragma once

#include "checks/uninit/values/variables.hpp"

namespace clarion::checks::uninit {

/// What takes a value: an assignment, a variable with its initialiser, a function with its result, or a call
/// or a choice with the position of an operand.
struct Target {
    const void* node = nullptr;
    unsigned position = 0;

    auto operator<=>(const Target&) const = default;
};

/// Where an expression's value ends up, past the operators that only make another value of it. In
/// `s.v = 2 * (float4)(x, 0, 0, 0)`, the route of `x` ends in the assignment's first lane.
struct Route {
    enum class End {
        used,  ///< As a condition, in an address, by a built-in with an effect, or as a result of the kernel.
        dropped,   ///< As in `(void)x`.
        kept,      ///< In private memory.
        exported,  ///< To other memory, though it is of a kind that may be partly unwritten.

    };

    End end = End::used;
    Target target;           ///< If it is kept or exported.
    std::uint64_t size = 0;  ///< Of the value at the end.
    Links links;             ///< To that value.
};

/// `select(no, yes, condition)` or `?:` on vectors. Both values are evaluated, and are kept by targets 0
/// and 1.
struct Selection {
    static std::optional<Selection> at(const clang::Stmt& statement, const Tree& tree);

    const clang::Expr* no = nullptr;
    const clang::Expr* yes = nullptr;
    const clang::Expr* condition = nullptr;
};

class Routes {
public:
    /// Clang takes a call for unreachable if it sees that an argument is a private scalar or vector with
    /// nothing written, and deletes the code that leads there. It sees into no other memory.
    enum class Origin { private_memory, other_memory };

    Routes(const Tree& tree, const Variables& variables, Origin origin);

    const Route& of(const clang::Expr* value);

    /// Whether it is a vector that is used unless one of its lanes is written.
    [[nodiscard]] bool needs_a_lane(const clang::Expr& value) const {
        return vector_arguments_.contains(&value);
    }

    /// Whether a function keeps a parameter or a result, as far as its callers can know. Another unit knows
    /// only the types.
    [[nodiscard]] bool keeps_parameter(const clang::FunctionDecl& function, unsigned position) const;
    [[nodiscard]] bool keeps_result(const clang::FunctionDecl& function) const;

private:
    struct Step {
        const clang::Expr* result = nullptr;
        Links links;
    };

    void survey(const clang::Stmt& statement, const clang::FunctionDecl& function);
    void survey_expression(const clang::Expr& expression);
    void survey_selection(const Selection& selection, const clang::Expr& result);
    void survey_write(const clang::BinaryOperator& write, const Place& place);
    void survey_operator(const clang::BinaryOperator& operation);
    void survey_cast(const clang::CastExpr& cast);
    void survey_part(const clang::Expr& part);
    void survey_list(const clang::InitListExpr& list);
    void survey_call(const clang::CallExpr& call);
    void survey_builtin(const clang::CallExpr& call, llvm::StringRef name);
    void survey_pure_call(const clang::CallExpr& call, llvm::StringRef name);
    bool survey_shuffle(const clang::CallExpr& call);

    void lead(const clang::Expr* operand, const clang::Expr& result, Links links);
    void copy(const clang::Expr* operand, const clang::Expr& result);
    void compute(const clang::Expr* operand, const clang::Expr& result);
    Route& end(const clang::Expr* value, Route::End end, Target target = {});
    void drop(const clang::Stmt* statement);

    const Tree& tree_;
    const Variables& variables_;
    Origin origin_;
    std::set<const clang::Expr*> vector_arguments_;
    std::map<const clang::Expr*, Step> steps_;
    std::map<const clang::Expr*, Route> routes_;
};

}  // namespace clarion::checks::uninit
