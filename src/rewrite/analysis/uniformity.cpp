#include "rewrite/analysis/uniformity.hpp"

#include "rewrite/analysis/access_path.hpp"

namespace clarion::rewrite {

namespace {

/// It makes no call, and reaches no memory but its parameters.
bool depends_only_on_arguments(const clang::FunctionDecl& helper) {
    bool is_closed = helper.hasBody();
    walk(helper.getBody(), [&](const clang::Stmt* part) {
        const auto* value = llvm::dyn_cast<clang::Expr>(part);
        is_closed &= !llvm::isa<clang::CallExpr, clang::AsmStmt, clang::DeclStmt>(part) &&
                     (value == nullptr ||
                      (!value->getType()->isPointerType() && !is_shared(value->getType().getAddressSpace())));
    });
    return is_closed;
}

bool is_alike_in_a_group(const clang::CallExpr& call, const Tree& tree) {
    constexpr std::array builtins{"get_work_dim",
                                  "get_global_size",
                                  "get_global_offset",
                                  "get_num_groups",
                                  "get_group_id",
                                  "get_local_size",
                                  "get_enqueued_local_size",
                                  "min",
                                  "max",
                                  "clamp",
                                  "abs",
                                  "clz",
                                  "mul24",
                                  "mad24"};
    const clang::FunctionDecl* callee = call.getDirectCallee();
    if (callee == nullptr) return false;
    return tree.is_users(callee) ? depends_only_on_arguments(*callee)
                                 : llvm::is_contained(builtins, callee->getNameAsString());
}

}  // namespace

Uniformity::Uniformity(const Tree& tree, const clang::FunctionDecl& function) : tree_(tree) {
    if (!is_kernel(&function) || tree.may_be_called(function))
        varying_.insert(function.param_begin(), function.param_end());
}

bool Uniformity::is_uniform(const clang::Expr* expression) const {
    bool varies = false;
    walk(expression, [&](const clang::Stmt* part) { varies = varies || may_vary(*part); });
    return !varies;
}

bool Uniformity::may_vary(const clang::Stmt& part) const {
    if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&part)) {
        const auto* variable = llvm::dyn_cast<clang::VarDecl>(name->getDecl());
        if (variable == nullptr) return false;
        const clang::LangAS space = variable->getType().getAddressSpace();
        return space != clang::LangAS::opencl_constant && (is_shared(space) || varying_.contains(variable));
    }
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&part)) return !is_alike_in_a_group(*call, tree_);
    if (llvm::isa<clang::StmtExpr>(part)) return true;
    const auto* expression = llvm::dyn_cast<clang::Expr>(&part);
    const std::optional<AccessOperator> access = expression != nullptr ? access_by(expression) : std::nullopt;
    if (!access) return false;
    const std::optional<AccessPath> path = path_of(access->lvalue, tree_);
    return path && path->pointer != nullptr;
}

void Uniformity::distrust(const clang::Expr* lvalue) {
    if (const std::optional<AccessPath> path = path_of(lvalue, tree_)) varying_.insert(path->variable);
}

void Uniformity::note(const clang::Stmt& statement, bool by_all) {
    if (const auto* group = llvm::dyn_cast<clang::DeclStmt>(&statement)) {
        for (const clang::Decl* declaration : group->decls()) {
            const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
            if (variable != nullptr && !is_uniform(variable->getInit())) varying_.insert(variable);
        }
    } else if (const auto* assembly = llvm::dyn_cast<clang::AsmStmt>(&statement)) {
        for (const clang::Expr* output : assembly->outputs()) distrust(output);
    } else if (const auto* expression = llvm::dyn_cast<clang::Expr>(&statement)) {
        const auto* cast = llvm::dyn_cast<clang::CastExpr>(expression);
        const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(expression);
        if (cast != nullptr && cast->getCastKind() == clang::CK_ArrayToPointerDecay)
            distrust(cast->getSubExpr());
        if (unary != nullptr && unary->getOpcode() == clang::UO_AddrOf) distrust(unary->getSubExpr());
        const std::optional<AccessOperator> access = access_by(expression);
        if (access && access->form != AccessOperator::Form::load && !(by_all && is_uniform(expression)))
            distrust(access->lvalue);
    }
}

}  // namespace clarion::rewrite
