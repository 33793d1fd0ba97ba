#include "tools/profile/lines/blocks.hpp"

#include "rewrite/analysis/control_flow.hpp"

namespace clarion::tools::profile::lines {

namespace {

using namespace rewrite;

/// For each lane of its result.
std::uint32_t instructions_of_builtin(llvm::StringRef name) {
    const auto starts_with_any = [&](std::initializer_list<const char*> starts) {
        return llvm::any_of(starts, [&](const char* start) { return name.starts_with(start); });
    };
    if (starts_with_any({"sin", "cos", "tan", "asin", "acos", "atan", "exp", "log", "pow", "erf", "cbrt",
                         "root", "lgamma", "tgamma", "fmod", "rem", "hypot"}))
        return 20;
    if (starts_with_any({"sqrt", "length", "distance", "normalize"})) return 8;
    return starts_with_any({"native_", "half_", "rsqrt", "fast_", "dot", "cross"}) ? 4 : 1;
}

std::uint32_t instructions_of(const clang::Expr& expression, const Tree& tree) {
    const auto* vector = expression.getType()->getAs<clang::VectorType>();
    const std::uint32_t lanes = vector != nullptr ? vector->getNumElements() : 1;
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&expression)) {
        const clang::FunctionDecl* callee = call->getDirectCallee();
        return callee == nullptr || tree.is_users(callee)
                   ? 1
                   : lanes * instructions_of_builtin(callee->getNameAsString());
    }
    if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&expression))
        return unary->isIncrementDecrementOp() || unary->getOpcode() == clang::UO_Deref ? 1 : 0;
    const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&expression);
    if (binary == nullptr)
        return llvm::isa<clang::ArraySubscriptExpr, clang::ConditionalOperator>(expression) ? 1 : 0;
    switch (binary->getOpcode()) {
        case clang::BO_Assign:
        case clang::BO_Comma: return 0;
        case clang::BO_Div:
        case clang::BO_DivAssign:
        case clang::BO_Rem:
        case clang::BO_RemAssign: return lanes * (tree.constant_value(binary->getRHS()) ? 2 : 8);
        default: return lanes;
    }
}

class Cutter {
public:
    Cutter(const clang::FunctionDecl& function, const Tree& tree) : tree_(tree) {
        std::size_t own = open(SiteKind::function, function.getBody(), function.getLocation(), 0);
        blocks[own].instructions = 1;
        visit(function.getBody(), own);
    }

    std::vector<CodeBlock> blocks;

private:
    /// The jumps that may leave a statement, as bits.
    enum Exit : unsigned { by_break = 1, by_continue = 2, by_other = 4 };

    std::size_t open(SiteKind kind, const clang::Stmt* statement, clang::SourceLocation decided_at,
                     std::size_t parent) {
        blocks.push_back({kind, statement, decided_at, parent});
        return blocks.size() - 1;
    }

    unsigned visit_arm(const clang::Stmt* arm, const clang::Stmt& branch, std::size_t parent) {
        if (arm == nullptr) return 0;
        std::size_t own = open(SiteKind::branch, arm, branch.getBeginLoc(), parent);
        return visit(arm, own);
    }

    unsigned visit_loop(const clang::Stmt& loop, const clang::Stmt& with_attributes, std::size_t block) {
        const Branch branch = *branch_at(&loop);
        visit(branch.before, block);
        const clang::Stmt* body = branch.chosen.back();
        // `do { } while (0)` is a macro's way to write a block.
        if (llvm::isa<clang::DoStmt>(loop) && tree_.constant_value(branch.condition) == 0)
            return visit(body, block) & by_other;
        const std::size_t own = open(SiteKind::loop, body, loop.getBeginLoc(), block);
        blocks[own].loop = &with_attributes;
        blocks[own].instructions = 1;
        unsigned exits = 0;
        for (const clang::Stmt* part : branch.chosen) {
            std::size_t current = own;
            exits |= visit(part, current);
        }
        return exits & by_other;
    }

    unsigned visit_sequence(const clang::CompoundStmt& sequence, std::size_t& block) {
        unsigned exits = 0;
        for (const clang::Stmt* part : sequence.body()) {
            const unsigned own = visit(part, block);
            if (own != 0 && part != sequence.body_back())
                block = open(SiteKind::rest, part, part->getBeginLoc(), block);
            exits |= own;
        }
        return exits;
    }

    /// Adds the statement to the block, which it changes to the one that is in force at its end.
    unsigned visit(const clang::Stmt* statement, std::size_t& block) {
        if (statement == nullptr || llvm::isa<clang::UnaryExprOrTypeTraitExpr>(statement)) return 0;
        if (llvm::isa<clang::BreakStmt>(statement)) return by_break;
        if (llvm::isa<clang::ContinueStmt>(statement)) return by_continue;
        const auto* hinted = llvm::dyn_cast<clang::AttributedStmt>(statement);
        if (const clang::Stmt* bare = hinted != nullptr ? hinted->getSubStmt() : statement; is_loop(bare))
            return visit_loop(*bare, *statement, block);
        if (const auto* sequence = llvm::dyn_cast<clang::CompoundStmt>(statement))
            return visit_sequence(*sequence, block);
        if (const auto* choice = llvm::dyn_cast<clang::IfStmt>(statement)) {
            visit(choice->getCond(), block);
            ++blocks[block].instructions;
            const unsigned exits = visit_arm(choice->getThen(), *choice, block);
            return exits | visit_arm(choice->getElse(), *choice, block);
        }
        if (const auto* choice = llvm::dyn_cast<clang::SwitchStmt>(statement)) {
            visit(choice->getCond(), block);
            switches_.emplace_back(choice, block);
            std::size_t current = block;
            const unsigned exits = visit(choice->getBody(), current);
            switches_.pop_back();
            return exits & ~by_break;
        }
        if (const auto* label = llvm::dyn_cast<clang::SwitchCase>(statement)) {
            const auto [choice, parent] = switches_.back();
            block = open(SiteKind::branch, label->getSubStmt(), choice->getBeginLoc(), parent);
            return visit(label->getSubStmt(), block);
        }
        if (const auto* expression = llvm::dyn_cast<clang::Expr>(statement))
            blocks[block].instructions += instructions_of(*expression, tree_);
        const auto* call = llvm::dyn_cast<clang::CallExpr>(statement);
        if (call != nullptr && tree_.is_users(call->getDirectCallee()))
            blocks[block].callees.push_back(call->getDirectCallee()->getCanonicalDecl());
        unsigned exits = llvm::isa<clang::ReturnStmt, clang::GotoStmt>(statement) ? by_other : 0U;
        for (const clang::Stmt* child : statement->children()) exits |= visit(child, block);
        return exits;
    }

    const Tree& tree_;
    std::vector<std::pair<const clang::SwitchStmt*, std::size_t>> switches_;  ///< Each with its block.
};

}  // namespace

std::vector<CodeBlock> blocks_of(const clang::FunctionDecl& function, const Tree& tree) {
    return Cutter(function, tree).blocks;
}

}  // namespace clarion::tools::profile::lines
