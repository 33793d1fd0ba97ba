#include "checks/runaway/limits.hpp"

#include <llvm/ADT/SetVector.h>

#include "rewrite/analysis/control_flow.hpp"

namespace clarion::checks::runaway {

using namespace rewrite;

Limits::Limits(const Tree& tree) {
    for (const clang::FunctionDecl* function : tree.functions()) {
        if (function->doesThisDeclarationHaveABody())
            walk(function->getBody(), [&](const clang::Stmt* statement) { note_sources(*statement); });
    }
}

void Limits::note_sources(const clang::Stmt& statement) {
    if (const auto* group = llvm::dyn_cast<clang::DeclStmt>(&statement)) {
        for (const clang::Decl* declaration : group->decls()) {
            if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration))
                sources_.emplace(variable, variable->getInit());
        }
    } else if (const auto* store = llvm::dyn_cast<clang::BinaryOperator>(&statement)) {
        const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(store->getLHS()->IgnoreParens());
        if (name != nullptr && store->isAssignmentOp()) sources_.emplace(name->getDecl(), store->getRHS());
    } else if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement)) {
        const clang::FunctionDecl* callee = call->getDirectCallee();
        if (callee == nullptr || callee->getDefinition() == nullptr) return;
        for (const auto& [parameter, argument] :
             llvm::zip(callee->getDefinition()->parameters(), call->arguments()))
            sources_.emplace(parameter, argument);
    }
}

std::set<const clang::ParmVarDecl*> Limits::of(const clang::Stmt& loop) const {
    llvm::SetVector<const clang::Decl*> variables;
    const auto add_names = [&](const clang::Expr* value) {
        walk(value, [&](const clang::Stmt* part) {
            if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(part))
                variables.insert(name->getDecl());
        });
    };
    add_names(branch_at(&loop).value_or(Branch{}).condition);

    std::set<const clang::ParmVarDecl*> parameters;
    for (std::size_t next = 0; next < variables.size();) {
        const clang::Decl* variable = variables[next++];
        for (const auto& source : llvm::make_range(sources_.equal_range(variable))) add_names(source.second);
        const auto* parameter = llvm::dyn_cast<clang::ParmVarDecl>(variable);
        if (parameter != nullptr && parameter->getType()->isIntegerType() &&
            is_kernel(llvm::cast<clang::FunctionDecl>(parameter->getDeclContext())))
            parameters.insert(parameter);
    }
    return parameters;
}

}  // namespace clarion::checks::runaway
