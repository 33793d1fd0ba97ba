#pragma once

#include "checks/uninit/values/routes.hpp"

namespace clarion::checks::uninit {

/// Which bytes of each loaded value may be used. A byte that only ever goes into bytes that are not used, in
/// this function or another, is not used itself: of `v` in `float4 v = p[i]; out[i] = 2 * v.x;`, all but the
/// first four.
class Liveness final : Variables::Analysis {
public:
    explicit Liveness(const Tree& tree);

    /// The parts of `run` that may be used, of what a load of this lvalue or this call of a built-in reads.
    std::vector<Run> used_of(const clang::Expr& origin, Run run);

private:
    bool at_entry(const clang::FunctionDecl& function, Bytes& live) override;
    bool at(const clang::Stmt& statement, Bytes& live) override;
    bool at_access(const clang::Expr& operation, const Place& place, Bytes& live);
    bool at_call(const clang::CallExpr& call);

    /// Whether something beside the function's own loads may read it.
    [[nodiscard]] bool is_always_live(const clang::VarDecl* variable) const;

    /// Gives the variable's live bytes, and leaves it with none.
    Bytes take(const clang::VarDecl* variable, Bytes& live) const;

    Bytes used_of(const clang::Expr* value);
    [[nodiscard]] Bytes all_of(clang::QualType type) const { return Bytes({0, tree_.size_of(type)}); }
    /// True if that is news.
    bool need(Target target, const Bytes& bytes) { return needed_[target].add(bytes); }

    const Tree& tree_;
    const Variables variables_{tree_};
    Routes routes_{tree_, variables_, Routes::Origin::other_memory};
    std::map<Target, Bytes> needed_;                          ///< A parameter is a target here too.
    std::map<const clang::Expr*, const clang::Expr*> loads_;  ///< By their lvalues.
};

}  // namespace clarion::checks::uninit
