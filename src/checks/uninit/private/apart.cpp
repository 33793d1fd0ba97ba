#include "checks/uninit/private/apart.hpp"

namespace clarion::checks::uninit {

namespace {

/// Up to so many doubtful values, inlining costs little, and lets guards and marks fold away.
constexpr std::size_t most_inlined_doubts = 128;

/// PoCL inlines whatever depends on the work-item's position, and more slowly than Clang does.
bool needs_its_position(const clang::FunctionDecl& helper, const Tree& tree) {
    bool needs = false;
    rewrite::walk_with_callees(helper, [&](const clang::Stmt* statement) {
        const auto* call = llvm::dyn_cast<clang::CallExpr>(statement);
        const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
        if (callee == nullptr) return;
        needs |= rewrite::is_kernel(callee);
        if (tree.is_users(callee)) return;
        for (const char* part : {"get_", "group", "barrier", "image", "printf"})
            needs |= callee->getName().contains(part);
    });
    return needs;
}

bool declares_local_memory(const clang::Stmt& statement) {
    const auto* group = llvm::dyn_cast<clang::DeclStmt>(&statement);
    return group != nullptr && llvm::any_of(group->decls(), [](const clang::Decl* declaration) {
               const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
               return variable != nullptr &&
                      variable->getType().getAddressSpace() == clang::LangAS::opencl_local;
           });
}

}  // namespace

std::set<const clang::FunctionDecl*> helpers_to_keep_apart(const rewrite::Rewriting& rewriting,
                                                           const Doubts& doubts) {
    const Tree& tree = rewriting.tree;
    // The numeric check asks for the position everywhere.
    if (tree.is_linked_later() || rewriting.instrumentation.includes("numeric")) return {};
    std::set<const clang::FunctionDecl*> helpers;
    std::size_t total = 0;
    bool has_local_variable = false;  // PoCL moves it in the kernel alone.
    for (const clang::FunctionDecl* function : tree.functions()) {
        if (!function->doesThisDeclarationHaveABody()) continue;
        const std::size_t before = total;
        rewrite::walk(function->getBody(), [&](const clang::Stmt* statement) {
            const auto* value = llvm::dyn_cast<clang::Expr>(statement);
            if (value != nullptr && doubts.has(*value)) ++total;
            has_local_variable |= declares_local_memory(*statement);
        });
        // In C, a function that is `inline` and not `static` leaves nothing to call.
        const bool can_be_called = !function->isInlined() || !function->isExternallyVisible();
        if (total != before && can_be_called && !rewrite::is_kernel(function) &&
            !needs_its_position(*function, tree))
            helpers.insert(function);
    }
    if (has_local_variable || total <= most_inlined_doubts) return {};
    return helpers;
}

}  // namespace clarion::checks::uninit
