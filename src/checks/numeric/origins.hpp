#pragma once

#include "checks/numeric/number.hpp"
#include "rewrite/plugin.hpp"

namespace clarion::checks::numeric {

/// Whether the built-in passes values between work-items, as sub_group_broadcast() does.
inline bool is_collective(llvm::StringRef builtin) {
    return builtin.contains("sub_group_") || builtin.starts_with("work_group_");
}

/// Follows NaNs and infinities from the operation that made them to a store. `y = x` gains
/// `__clarion_origin_1 = __clarion_origin_0`; origin.h says what those hold. Each private variable has such a
/// companion, one for all its lanes, elements or members, as has each operation, `?:` and call. All that
/// pointers can reach of a work-item's private memory shares `*__clarion_escaped`.
class Origins {
public:
    static constexpr const char* none = "0";

    /// Where a value is stored, or loaded from.
    struct Home {
        clang::LangAS space = clang::LangAS::opencl_private;
        std::string companion = "*__clarion_escaped";  ///< In private memory.
        bool is_whole = false;                         ///< The value is all that its companion stands for.
        const clang::Expr* pointer = nullptr;
    };

    explicit Origins(rewrite::Rewriting& rewriting) : rewriting_(rewriting), tree_(rewriting.tree) {}

    void enter(const clang::FunctionDecl& function);

    /// What has to go first in the function, once all of it has been rewritten.
    std::string opening();

    /// OpenCL C for the origin of the expression's value, once that has been evaluated.
    std::string of(const clang::Expr* expression);
    std::string of(const Home& home);

    /// The name of the companion of a variable or an expression.
    std::string variable_for(const void* node);

    Home home_of(const clang::VarDecl& variable);
    std::optional<Home> home_of(const clang::Expr* lvalue);
    static Home home_behind(const clang::Expr* pointer);

    /// A statement for when the value in a variable is stored there. Empty if there is nothing to do.
    std::string store(const Home& home, const std::string& value, clang::QualType type,
                      const std::string& origin, clang::SourceLocation location);

private:
    std::string of_call(const clang::CallExpr& call);
    std::string of_parts(const clang::Stmt& whole);

    rewrite::Rewriting& rewriting_;
    const rewrite::Tree& tree_;
    const clang::FunctionDecl* function_ = nullptr;
    std::map<const void*, std::size_t> companions_;
    std::map<const clang::Decl*, int> other_uses_;  ///< Than by reading or writing the variable by its name.
};

}  // namespace clarion::checks::numeric
