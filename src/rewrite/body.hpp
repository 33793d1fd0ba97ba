#pragma once

#include "rewrite/access.hpp"
#include "rewrite/block.hpp"
#include "rewrite/bounds_check.hpp"
#include "rewrite/divergence_check.hpp"
#include "rewrite/touch.hpp"

namespace clarion::check {

/// What the functions of one unit share while they are rewritten.
struct Rewriting {
    const Tree& tree;
    Unit& unit;
    Survey survey{tree};
    Origins origins{tree, unit};
    BoundsCheck bounds{survey, origins, unit};
    Barriers barriers{tree};
};

/// Rewrites the body of one function: body.cpp keeps origins up to date, body_accesses.cpp guards operators,
/// and body_calls.cpp handles calls.
class BodyRewriter {
public:
    /// A kernel lists its memory in `__clarion_known`; its local variables go there from `first_free_entry`.
    BodyRewriter(Rewriting& rewriting, const clang::FunctionDecl& function, std::size_t first_free_entry);

    std::vector<Edit> rewrite();

    /// After rewrite(): the length of `__clarion_known`.
    [[nodiscard]] std::size_t entries() const { return entries_; }

private:
    void collect(const clang::Stmt* statement, std::vector<Edit>& edits);
    void collect_within(const clang::Stmt* statement, std::vector<Edit>& edits);
    void collect_declaration(const clang::Decl* declaration, const clang::DeclStmt& group,
                             std::vector<Edit>& edits);
    std::optional<std::string> replacement(const clang::Expr* expression);

    /// The rewritten text. Call it once for each expression, since it makes sites.
    std::string text(const clang::Expr* expression);
    std::string text(Extent extent, const std::vector<const clang::Stmt*>& statements);
    std::string type_of(const clang::Expr* expression);
    std::string hold(Block& block, const clang::Expr* expression);

    std::string keep_origin(const clang::Expr* pointer, const std::string& type, const std::string& shadow);
    std::string choose_pointer(const clang::ConditionalOperator& choice);

    /// An lvalue over variables of a block, which have yet to be given their values.
    struct Place {
        std::string lvalue;
        std::vector<std::pair<std::string, std::string>> parts;  ///< Each variable with its value.
        std::string guard;
        std::string addressable;  ///< The lvalue without its choice of lanes.
        std::string lane;         ///< The variable that chooses one, if any does.
    };
    bool needs_guard(const Path& path);
    bool is_surely_inside(const Path::Step& step) const;
    Place place_of(const Path& path, const Site& site, Block& block);
    [[nodiscard]] bool is_watched(const Path& path) const;
    Touch touch_of(const Access& access, const Path& path, const Place& place, const std::string& value);
    std::optional<std::string> guard_operator(const clang::Expr* expression, const Access& access);
    std::string hold_operand(Block& block, const clang::BinaryOperator& update);

    std::string call_users(const clang::CallExpr& call);
    std::string mark_barrier(const clang::CallExpr& call);
    std::string guard_builtin(const clang::CallExpr& call, const std::vector<BuiltinSpan>& spans);
    PointerAccess access_of(const clang::CallExpr& call, const BuiltinSpan& span,
                            const std::vector<std::string>& arguments);
    std::string watch_span(const clang::CallExpr& call, const BuiltinSpan& span, const PointerAccess& access,
                           const std::vector<std::string>& arguments);

    const Tree& tree_;
    Unit& unit_;
    Origins& origins_;
    BoundsCheck& bounds_;
    std::optional<DivergenceCheck> divergence_;
    std::map<const clang::Stmt*, Wrapping> spacers_;
    const clang::FunctionDecl& function_;
    std::size_t entries_;
    bool only_type_matters_ = false;  ///< Within sizeof and __typeof__.
};

}  // namespace clarion::check
