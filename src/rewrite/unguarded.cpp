#include "rewrite/unguarded.hpp"

#include <fmt/core.h>

#include "rewrite/builtins.hpp"

namespace clarion::check {

namespace {

/// A string, or the address of a whole private variable, cannot have been miscalculated.
bool is_computed_pointer(const clang::Expr* operand) {
    if (!operand->getType()->isPointerType()) return false;
    const clang::Expr* written = operand->IgnoreParenImpCasts();
    const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(written);
    const bool names_a_variable = unary != nullptr && unary->getOpcode() == clang::UO_AddrOf &&
                                  llvm::isa<clang::DeclRefExpr>(unary->getSubExpr()->IgnoreParens()) &&
                                  !is_shared(unary->getSubExpr()->getType().getAddressSpace());
    return !names_a_variable && !llvm::isa<clang::StringLiteral>(written);
}

bool is_unguarded(const clang::CallExpr& call, const Tree& tree) {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    if (callee == nullptr || tree.is_users(callee) || !spans_of(call).empty() || is_barrier(call))
        return false;
    return !only_looks_at_pointers(*callee) && llvm::any_of(call.arguments(), is_computed_pointer);
}

/// An address may also go in as a number. Such assembly claims to change memory, or in PTX has brackets.
bool is_unguarded(const clang::AsmStmt& assembly, const Tree& tree) {
    const auto is_in_memory = [](const clang::Expr* operand) {
        return is_shared(operand->getType().getAddressSpace());
    };
    if (llvm::any_of(assembly.inputs(), is_computed_pointer) ||
        llvm::any_of(assembly.outputs(), is_in_memory))
        return true;
    const std::string text = tree.text_of(tree.extent_of(assembly.getSourceRange()));
    return assembly.getNumInputs() > 0 &&
           (text.find("\"memory\"") != std::string::npos || text.find("[%") != std::string::npos);
}

/// Empty for a statement that needs no guard, or gets one.
std::string name_if_unguarded(const clang::Stmt* statement, const Tree& tree) {
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(statement))
        return is_unguarded(*call, tree) ? call->getDirectCallee()->getNameAsString() + "()" : "";
    if (const auto* assembly = llvm::dyn_cast<clang::AsmStmt>(statement))
        return is_unguarded(*assembly, tree) ? "assembly" : "";
    return llvm::isa<clang::AtomicExpr>(statement) ? "a compiler's own atomic function" : "";
}

}  // namespace

std::string first_unguarded_access(const clang::FunctionDecl& function, const Tree& tree) {
    std::string found;
    walk_with_callees(function, [&](const clang::Stmt* statement) {
        const std::string name = found.empty() ? name_if_unguarded(statement, tree) : "";
        if (name.empty()) return;
        const SourceLine line = tree.line_of(statement->getBeginLoc());
        found =
            fmt::format("{} at line {}{}{}", name, line.number, line.file.empty() ? "" : " of ", line.file);
    });
    return found;
}

}  // namespace clarion::check
