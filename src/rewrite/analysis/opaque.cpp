#include "rewrite/analysis/opaque.hpp"

#include <fmt/core.h>

#include "rewrite/analysis/builtins.hpp"

namespace clarion::rewrite {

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

bool is_in_memory(const clang::Expr* operand) {
    return is_shared(operand->getType().getAddressSpace());
}

/// Whether it is a call of a built-in that may use its pointers in a way that the rewriter does not know.
bool is_unknown(const clang::CallExpr& call, const Tree& tree) {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    return callee != nullptr && !tree.is_users(callee) && spans_of(call).empty() && !is_barrier(call) &&
           !only_looks_at_pointers(*callee);
}

/// An address may also go in as a number. Such assembly claims to change memory, or in PTX has brackets.
bool is_opaque(const clang::AsmStmt& assembly, const Tree& tree) {
    if (llvm::any_of(assembly.inputs(), is_computed_pointer) ||
        llvm::any_of(assembly.outputs(), is_in_memory))
        return true;
    const std::string text = tree.text_of(tree.extent_of(assembly.getSourceRange()));
    return assembly.getNumInputs() > 0 &&
           (text.find("\"memory\"") != std::string::npos || text.find("[%") != std::string::npos);
}

/// Empty for a statement that has no access, or one that the hooks see.
std::string name_if_opaque(const clang::Stmt* statement, const Tree& tree) {
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(statement))
        return is_unknown(*call, tree) && llvm::any_of(call->arguments(), is_computed_pointer)
                   ? call->getDirectCallee()->getNameAsString() + "()"
                   : "";
    if (const auto* assembly = llvm::dyn_cast<clang::AsmStmt>(statement))
        return is_opaque(*assembly, tree) ? "assembly" : "";
    return llvm::isa<clang::AtomicExpr>(statement) ? "a compiler's own atomic function" : "";
}

}  // namespace

std::string first_opaque_access(const clang::FunctionDecl& function, const Tree& tree) {
    std::string found;
    walk_with_callees(function, [&](const clang::Stmt* statement) {
        const std::string name = found.empty() ? name_if_opaque(statement, tree) : "";
        if (name.empty()) return;
        const SourceLine line = tree.line_of(statement->getBeginLoc());
        found =
            fmt::format("{} at line {}{}{}", name, line.number, line.file.empty() ? "" : " of ", line.file);
    });
    return found;
}

/// An address may also go in as a number, so assembly that claims to change memory counts.
bool may_write_opaquely(const clang::Stmt& statement, const Tree& tree) {
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement))
        return is_unknown(*call, tree) && llvm::any_of(call->arguments(), may_write_shared);
    const auto* assembly = llvm::dyn_cast<clang::GCCAsmStmt>(&statement);
    if (assembly == nullptr) return false;
    for (unsigned index = 0; index < assembly->getNumClobbers(); ++index) {
        if (assembly->getClobber(index) == "memory") return true;
    }
    return llvm::any_of(assembly->inputs(), may_write_shared) ||
           llvm::any_of(assembly->outputs(), is_in_memory);
}

bool may_write_shared(const clang::Expr* operand) {
    if (!operand->getType()->isPointerType()) return false;
    const clang::QualType pointee = operand->getType()->getPointeeType();
    return !pointee.isConstQualified() && is_shared(pointee.getAddressSpace()) &&
           pointee.getAddressSpace() != clang::LangAS::opencl_constant;
}

}  // namespace clarion::rewrite
