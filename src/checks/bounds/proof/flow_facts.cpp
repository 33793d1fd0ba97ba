#include "checks/bounds/proof/flow_facts.hpp"

#include "rewrite/analysis/access_path.hpp"

namespace clarion::checks::bounds {

using namespace rewrite;

FlowFacts::FlowFacts(const clang::FunctionDecl& function, const Tree& tree, Barriers& barriers)
    : tree_(tree), barriers_(barriers), uniformity_(tree, function) {
    const clang::Stmt* body = function.getBody();
    std::size_t place = 0;
    walk(body, [&](const clang::Stmt* part) { note_change(*part, ++place); });
    walk_with_callees(function, [&](const clang::Stmt* part) {
        const auto* call = llvm::dyn_cast<clang::CallExpr>(part);
        const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
        if (callee == nullptr || tree.is_users(callee) || barriers.first_in(call) == call) return;
        const std::string name = callee->getNameAsString();
        has_collective_ |= name.find("_group_") != std::string::npos && !name.starts_with("get_");
    });
    if (barriers.first_in(body) == nullptr && !has_collective_) return;

    jumps_ = jumps_in(*body, barriers);
    for (std::size_t varying = SIZE_MAX; varying != uniformity_.varying_count();) {
        varying = uniformity_.varying_count();
        note_uniformity(body, true);
    }
    walk(body, [&](const clang::Stmt* part) { note_overruled(*part); });
}

void FlowFacts::note_uniformity(const clang::Stmt* statement, bool by_all) {
    if (statement == nullptr) return;
    uniformity_.note(*statement, by_all);
    const std::optional<Branch> branch = branch_at(statement);
    const bool stay_together =
        !branch || (uniformity_.is_uniform(branch->condition) &&
                    !llvm::is_contained(llvm::map_range(jumps_, std::mem_fn(&Jump::target)), statement));
    for (const clang::Stmt* child : statement->children()) note_uniformity(child, by_all && stay_together);
}

void FlowFacts::note_overruled(const clang::Stmt& statement) {
    const std::optional<Branch> branch = branch_at(&statement);
    if (!branch) return;
    const auto skips_barrier = [&](const clang::Stmt* within) {
        return llvm::any_of(
            jumps_, [&](const Jump& jump) { return jump.barrier != nullptr && jump.is_within(within); });
    };
    if (!has_collective_ && barriers_.first_in(&statement) == nullptr && !skips_barrier(&statement)) return;
    if (!uniformity_.is_uniform(branch->condition)) splits_.insert(&statement);
    if (!is_loop(&statement) || (branch->condition != nullptr && !tree_.constant_value(branch->condition)))
        return;
    for (const clang::Stmt* part : branch->chosen.back()->children()) overruled_.insert(part);
}

void FlowFacts::note_change(const clang::Stmt& statement, std::size_t place) {
    const auto changed = [&](const clang::Expr* lvalue, std::size_t at) {
        const std::optional<AccessPath> path = path_of(lvalue, tree_);
        if (path) last_changed_at_[path->variable] = std::max(last_changed_at_[path->variable], at);
    };
    has_switch_ |= llvm::isa<clang::SwitchStmt>(statement);
    if (const auto* group = llvm::dyn_cast<clang::DeclStmt>(&statement)) {
        for (const clang::Decl* declaration : group->decls())
            declared_at_[llvm::dyn_cast<clang::VarDecl>(declaration)] = place;
    } else if (const auto* assembly = llvm::dyn_cast<clang::AsmStmt>(&statement)) {
        for (const clang::Expr* output : assembly->outputs()) changed(output, place);
    } else if (const auto* expression = llvm::dyn_cast<clang::Expr>(&statement)) {
        const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(expression);
        if (unary != nullptr && unary->getOpcode() == clang::UO_AddrOf)
            changed(unary->getSubExpr(), SIZE_MAX);
        const std::optional<AccessOperator> access = access_by(expression);
        if (access && access->form != AccessOperator::Form::load) changed(access->lvalue, place);
    }
}

bool FlowFacts::stays_after(const clang::VarDecl* variable, std::size_t place) const {
    const auto changed = last_changed_at_.find(variable);
    return variable->getType()->isIntegerType() && !is_shared(variable->getType().getAddressSpace()) &&
           (changed == last_changed_at_.end() || changed->second < place);
}

/// A change that comes earlier in the text, as in an enclosing loop, is followed by the declaration.
const clang::Expr* FlowFacts::lasting_value_of(const clang::VarDecl& variable) const {
    const auto declared = declared_at_.find(&variable);
    if (declared == declared_at_.end() || has_switch_ || !variable.hasInit()) return nullptr;
    bool lasts = stays_after(&variable, declared->second);
    walk(variable.getInit(), [&](const clang::Stmt* part) {
        const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(part);
        const auto* used = name != nullptr ? llvm::dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
        lasts &= used != nullptr ? used != &variable && stays_after(used, declared->second)
                                 : !llvm::isa<clang::CallExpr>(part);
    });
    return lasts ? variable.getInit() : nullptr;
}

}  // namespace clarion::checks::bounds
