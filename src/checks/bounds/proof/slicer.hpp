#pragma once

#include "checks/bounds/proof/flow_facts.hpp"
#include "checks/bounds/proof/slice.hpp"
#include "rewrite/analysis/access_path.hpp"
#include "rewrite/plugin.hpp"

namespace clarion::checks::bounds {

/// Makes a unit's slice: slicer.cpp has functions and statements, slicer_values.cpp operators,
/// slicer_places.cpp lvalues with their guards, and slicer_calls.cpp calls.
///
/// It leaves out a kernel that has `goto`, recursion or an extension of C, or calls another kernel or unit.
class Slicer {
public:
    explicit Slicer(rewrite::Rewriting& rewriting);

    [[nodiscard]] const Slice& slice() const { return slice_; }

    /// The function that a launch starts with.
    [[nodiscard]] std::optional<std::int64_t> start_of(const clang::FunctionDecl& kernel) const;

    /// The test of a pointer or an index, in a macro that drops it once it is proved. It stays bare unless
    /// every kernel that may come to it is in the slice.
    [[nodiscard]] std::string unless_proved(const clang::Expr* guarded, const std::string& test) const;

    /// Whether every kernel that may come to the loop is in the slice.
    [[nodiscard]] bool covers(const clang::Stmt& loop) const { return loops_.contains(&loop); }

private:
    struct Unsliceable {};
    using Nodes = std::vector<Node>;

    struct Function {
        std::int64_t number = -1;  ///< Negative while it is being sliced, or if that failed.
        std::size_t depth = 0;
        std::int64_t result = 0;  ///< A variable. Its others follow, up to `end`.
        std::int64_t end = 0;
    };

    /// An lvalue. Lanes have the address and size of their vector.
    struct Place {
        Node address;
        clang::QualType type;
        bool is_lane = false;
        bool may_be_private = true;
    };

    /// Unlike a list in braces, it moves them.
    template <class... Operands>
    static Nodes all_of(Operands... operands) {
        Nodes nodes;
        (nodes.push_back(std::move(operands)), ...);
        return nodes;
    }
    template <class... Operands>
    static Node make(Op op, Type type, Operands... operands) {
        return {op, type, all_of(std::move(operands)...)};
    }
    static Node with(Node node, std::int64_t a, std::int64_t b = 0);
    static Node constant(std::int64_t number, Type type) { return {Op::constant, type, {}, number}; }
    /// A value that is not followed, after what those do.
    static Node after(Nodes nodes, Type type = {});
    static Node in_turn(Nodes nodes);

    void number_guards_in_source_order();
    void add_kernel(const clang::FunctionDecl& kernel);
    void bind(Nodes& nodes, std::int64_t variable, const clang::ParmVarDecl& parameter, clang::QualType type,
              std::int64_t offset);
    const Function& function_for(const clang::FunctionDecl& definition);
    static std::size_t depth_of(const Node& node);
    Node statement(const clang::Stmt* part);
    Node bare_statement(const clang::Stmt& part);
    Node declare(const clang::DeclStmt& group);
    Node loop(const clang::Stmt& part, const rewrite::Branch& branch);
    Node cases(const clang::SwitchStmt& among);
    Node assembly(const clang::AsmStmt& part);
    [[nodiscard]] Node forget_from(std::int64_t first) const;

    [[nodiscard]] Type type_of(clang::QualType type) const;
    Node value(const clang::Expr* expression);
    Node unknown(const clang::Expr& expression);
    Node choice(const clang::Expr& expression);
    Node cast(const clang::CastExpr& conversion);
    Node unary(const clang::UnaryOperator& operation);
    Node binary(const clang::BinaryOperator& operation);
    Node arithmetic(clang::BinaryOperatorKind kind, clang::QualType type, Node left, Node right);
    Node comparison(const clang::BinaryOperator& operation);
    Node initialiser(const clang::InitListExpr& list);
    Node condition(const clang::Expr* expression);
    Node condition_of(const clang::Stmt& branch, const clang::Expr* expression);

    std::int64_t add_variable(clang::QualType type);
    std::int64_t variable_for(const clang::VarDecl& variable);
    [[nodiscard]] Place whole(std::int64_t variable, clang::QualType type) const;
    [[nodiscard]] Node advanced(Node address, Node index, std::int64_t step) const;
    [[nodiscard]] Place member_of(Node record, const clang::FieldDecl& field) const;
    Node guard(Op op, const clang::Expr* guarded, Node operand, std::uint64_t bound);
    Node guard_alignment(const clang::Expr* guarded, Node address, std::uint64_t lanes = 1);
    Node address_of(const clang::Expr* lvalue);
    Place accessed(const clang::Expr* lvalue, bool reads, bool writes);
    Place place(const clang::Expr* lvalue, const rewrite::AccessPath* path);
    Place element(const clang::ArraySubscriptExpr& lvalue, const rewrite::AccessPath* path);
    Node pointer(const clang::Expr* expression, const rewrite::AccessPath* path);
    static bool may_point_to_private(const clang::Expr* expression);
    Node read(Place from, clang::QualType type);
    [[nodiscard]] Node write(Place to, Node stored) const;
    /// Evaluates it at the end of `nodes`, and gives a node that has its value.
    Node hold(Nodes& nodes, Node held, clang::QualType type);
    Node update(const clang::Expr& operation, const clang::Expr* lvalue, bool is_used);

    Node call(const clang::CallExpr& expression);
    Node call_users(const clang::CallExpr& expression, const clang::FunctionDecl& callee);
    std::optional<Node> integer_builtin(const clang::CallExpr& expression, llvm::StringRef name);
    Node other_builtin(const clang::CallExpr& expression, llvm::StringRef name);
    void start_positions(Nodes& nodes) const;

    rewrite::Rewriting& rewriting_;
    const rewrite::Tree& tree_ = rewriting_.tree;
    clang::ASTContext& context_ = tree_.context();
    const Type pointer_type_ = type_of(context_.VoidPtrTy);
    static constexpr Type truth{1};
    static constexpr Type longest{64, true};
    /// The first variables hold what the work-item functions give, so that `get_global_id(0) < n` narrows it.
    static constexpr std::int64_t position_variables = 3 * (static_cast<int>(Position::global_offset) + 1);

    Slice slice_;
    std::map<const clang::FunctionDecl*, Function> functions_;
    std::map<const clang::FunctionDecl*, std::int64_t> starts_;
    std::map<const clang::VarDecl*, std::int64_t> variables_;
    std::map<const clang::Stmt*, std::int64_t> guards_;
    std::set<const clang::Stmt*> loops_;
    std::set<std::int64_t> used_positions_;

    // Of the function in hand.
    const FlowFacts* flow_ = nullptr;
    Place result_;
    int substitutions_ = 0;  ///< How deep condition() is in the values of variables.
};

}  // namespace clarion::checks::bounds
