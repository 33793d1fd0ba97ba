#pragma once

#include "rewrite/analysis/access_path.hpp"
#include "rewrite/analysis/layout.hpp"
#include "rewrite/plugin.hpp"

namespace clarion::rewrite {

/// Rewrites the body of one function, and calls the plug-ins' hooks: body.cpp for statements and provenance,
/// body_accesses.cpp for operators that access memory, body_calls.cpp for calls, and body_slots.cpp for
/// pointers in private memory.
class BodyRewriter final : Body {
public:
    /// A kernel lists its memory in `__clarion_known`; its local variables go there from `first_free_entry`.
    BodyRewriter(Rewriting& rewriting, const clang::FunctionDecl& function, std::size_t first_free_entry);

    std::vector<Edit> rewrite();

    /// After rewrite(): the length of `__clarion_known`.
    [[nodiscard]] std::size_t entries() const { return entries_; }

private:
    Block open_block() override { return Block(fmt::format("__clarion_{}_", blocks_++)); }
    std::string operand(const clang::Expr* expression) override;
    std::string type_of(const clang::Expr* expression) override;
    std::string unreplaced(const clang::Expr& expression, Parts parts) override;
    std::string assign(const clang::Expr& operation, const Action& action) override;

    void collect(const clang::Stmt* statement, std::vector<Edit>& edits);
    void collect_within(const clang::Stmt* statement, std::vector<Edit>& edits);
    void collect_declaration(const clang::Decl* declaration, const clang::DeclStmt& group,
                             std::vector<Edit>& edits);
    std::optional<std::string> replacement(const clang::Expr* expression);
    std::optional<std::string> plugins_replacement(const clang::Expr* expression);

    /// The rewritten text. Call it once for each expression, since it makes sites.
    std::string text(const clang::Expr* expression);
    std::string text(Extent extent, const std::vector<const clang::Stmt*>& statements);

    std::string keep_provenance(const clang::Expr* pointer, const std::string& type,
                                const std::string& companion);
    std::string choose_pointer(const clang::ConditionalOperator& choice);

    /// Where the pointers of a value are to be noted as soon as it has been evaluated.
    struct Destination {
        std::string slots;
        std::vector<std::uint64_t> present;  ///< Those of the slots that hold pointers.
        std::uint64_t offset = 0;            ///< Of the value, in bytes.
    };
    void note_destinations(const clang::Stmt& statement);
    void note_destination(const clang::Expr* value, const Destination& destination);
    std::string send(const clang::Expr* value, const std::string& text, const Destination& destination);

    using Texts = std::vector<std::string>;

    /// What the plug-ins answer, without the empty answers.
    template <class Hook, class... Arguments>
    Texts ask(Hook hook, const Arguments&... arguments) {
        Texts answers;
        for (const auto& plugin : rewriting_.plugins)
            answers.push_back(std::invoke(hook, plugin, arguments...));
        std::erase(answers, "");
        return answers;
    }
    bool is_watched(const clang::CallExpr& call);

    /// An lvalue over variables of a block, which have yet to be given their values.
    struct Place {
        std::string lvalue;
        std::vector<std::pair<std::string, std::string>> parts;  ///< Each variable with its value.
        Texts guards;
        std::string addressable;  ///< The lvalue without its choice of lanes.
        std::string lane;         ///< The variable that chooses one, if any does.
    };
    bool needs_rewriting(const AccessPath& path);
    bool is_surely_inside(const AccessPath::Step& step) const;
    Place place_of(const AccessPath& path, const Site& site, bool reads, Block& block);
    [[nodiscard]] bool is_hooked(const AccessPath& path) const;
    std::string hook_operator(const AccessOperator& access, const AccessPath& path, const Place& place,
                              const Site& site, const std::string& value);
    std::string hook_followers(const clang::Expr& operation, const AccessPath& path, const Place& place);
    std::string hook_runs(Access whole, const Site& site, const std::vector<Run>& runs);
    std::optional<std::string> rewrite_operator(const clang::Expr* expression, const AccessOperator& access,
                                                const Action& action = {});
    /// Statements that keep an operator's slots up to date.
    struct Upkeep {
        std::string before;
        std::string after;
    };
    std::optional<std::string> fixed_slot(const clang::Expr* lvalue, const AccessPath& path,
                                          std::uint64_t slot);
    Upkeep upkeep_of(const clang::Expr* expression, const AccessPath& path, const Place& place,
                     const std::string& value);
    std::string action_of(const clang::Expr* expression, const std::string& lvalue, Block& block);

    std::string slots_passed_with(const clang::Expr* argument);
    std::string argument_text(const clang::CallExpr& call, std::size_t position);
    std::string call_users(const clang::CallExpr& call);
    std::string rewrite_barrier(const clang::CallExpr& call);
    std::string rewrite_builtin(const clang::CallExpr& call, const std::vector<BuiltinSpan>& spans);
    PointerAccess access_of(const clang::CallExpr& call, const BuiltinSpan& span, const Texts& arguments);
    std::string hook_span(const clang::CallExpr& call, const BuiltinSpan& span, const PointerAccess& access,
                          const Texts& arguments);

    Rewriting& rewriting_;
    const Tree& tree_;
    Provenances& provenances_;
    std::map<const clang::Stmt*, Wrapping> spacers_;
    const clang::FunctionDecl& function_;
    std::size_t entries_;
    std::map<const clang::Stmt*, Destination> destinations_;
    std::size_t blocks_ = 0;
    const clang::Expr* unreplaced_ = nullptr;
    std::size_t plugins_asked_ = 0;   ///< To replace the expression in hand.
    Parts parts_;                     ///< Of `unreplaced_`.
    bool only_type_matters_ = false;  ///< Within sizeof, __typeof__ and constants.
    bool is_copying_ = false;         ///< For a Plugin::Copier.
};

}  // namespace clarion::rewrite
