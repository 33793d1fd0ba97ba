#include "checks/races/synchronisation.hpp"

#include "checks/races/features.hpp"
#include "rewrite/analysis/builtins.hpp"

namespace clarion::checks::races {

namespace {

using Kind = Synchronisation::Kind;
using rewrite::Tree;

// As the rewriter's Clang has them.
constexpr std::int64_t local_fence = 1;
constexpr std::int64_t global_fence = 2;
constexpr std::int64_t relaxed_order = 0;
enum ClangsScope { work_item_scope, work_group_scope, device_scope, all_devices_scope, sub_group_scope };

/// How many arguments one of OpenCL C 2.0's atomic functions takes before its orders; 0 for the older ones.
unsigned operands_of(llvm::StringRef operation) {
    if (operation.starts_with("load") || operation.starts_with("flag_")) return 1;
    if (operation.starts_with("compare_exchange")) return 3;
    const bool has_value = operation.starts_with("store") || operation.starts_with("exchange") ||
                           operation.starts_with("fetch_");
    return has_value ? 2 : 0;
}

/// A comparison counts with the order of its success.
Synchronisation atomic_operation(llvm::StringRef operation, unsigned arguments) {
    const unsigned operands = operands_of(operation);
    if (operands == 0) return {};
    if (arguments == operands) return {.acquires = true, .releases = true};
    const unsigned scope = operands + (operands == 3 ? 2 : 1);
    return {.order = operands, .scope = scope < arguments ? std::optional(scope) : std::nullopt};
}

unsigned features_of_barrier(const clang::CallExpr& call, const Synchronisation& barrier, const Tree& tree) {
    const std::int64_t fences = tree.constant_value(call.getArg(0)).value_or(local_fence | global_fence);
    unsigned features = barrier.kind == Kind::sub_group_barrier
                            ? sub_groups
                            : ((fences & local_fence) != 0 ? local_barriers : 0U) |
                                  ((fences & global_fence) != 0 ? global_barriers : 0U);
    if (!barrier.scope || (fences & global_fence) == 0) return features;
    const std::optional<std::int64_t> scope = tree.constant_value(call.getArg(*barrier.scope));
    const ClangsScope usual = barrier.kind == Kind::barrier ? work_group_scope : sub_group_scope;
    if (scope == usual || scope == work_item_scope) return features;
    if (scope != sub_group_scope) features |= orders;
    return !scope || scope == sub_group_scope ? features | sub_groups : features;
}

unsigned features_of_call(const clang::CallExpr& call, const Tree& tree) {
    const std::optional<Synchronisation> found = synchronisation_by(call, tree);
    if (!found) return 0;
    if (found->kind == Kind::fence) return orders;
    if (found->kind != Kind::atomic) return features_of_barrier(call, *found, tree);
    unsigned features = atomics;
    if (found->acquires || (found->order && tree.constant_value(call.getArg(*found->order)) != relaxed_order))
        features |= orders;
    if (!found->scope) return features;
    const std::optional<std::int64_t> scope = tree.constant_value(call.getArg(*found->scope));
    const clang::QualType object = call.getArg(0)->IgnoreImpCasts()->getType();
    const bool is_local = (object->isPointerType() ? object->getPointeeType() : object).getAddressSpace() ==
                          clang::LangAS::opencl_local;
    const bool is_wide =
        scope == device_scope || scope == all_devices_scope || (is_local && scope == work_group_scope);
    return is_wide ? features : features | narrow_scopes;
}

}  // namespace

std::optional<Synchronisation> synchronisation_by(const clang::CallExpr& call, const Tree& tree) {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    if (callee == nullptr || callee->getIdentifier() == nullptr || tree.is_users(callee)) return std::nullopt;
    llvm::StringRef name = callee->getName();
    if (name == "atomic_work_item_fence") return Synchronisation{.kind = Kind::fence, .order = 1, .scope = 2};
    if (name == "mem_fence" || name == "read_mem_fence" || name == "write_mem_fence") {
        return Synchronisation{.kind = Kind::fence,
                               .acquires = !name.starts_with("write"),
                               .releases = !name.starts_with("read")};
    }
    if (rewrite::is_barrier(call)) {
        return Synchronisation{
            .kind = rewrite::is_group_barrier(call) ? Kind::barrier : Kind::sub_group_barrier,
            .scope = call.getNumArgs() > 1 ? std::optional(1U) : std::nullopt};
    }
    if (name == "atomic_init" || !(name.consume_front("atomic_") || name.consume_front("atom_")))
        return std::nullopt;
    return atomic_operation(name, call.getNumArgs());
}

unsigned features_of(const clang::FunctionDecl& function, const Tree& tree) {
    unsigned features = 0;
    rewrite::walk_with_callees(function, [&](const clang::Stmt* statement) {
        if (const auto* call = llvm::dyn_cast<clang::CallExpr>(statement))
            features |= features_of_call(*call, tree);
    });
    return features;
}

bool mentions_sub_groups(const Tree& tree) {
    bool mentions = false;
    for (const clang::FunctionDecl* function : tree.functions()) {
        rewrite::walk(function->getBody(), [&](const clang::Stmt* statement) {
            const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(statement);
            mentions |= name != nullptr &&
                        llvm::is_contained(std::array{"sub_group_barrier", "memory_scope_sub_group"},
                                           name->getDecl()->getNameAsString());
        });
    }
    return mentions;
}

}  // namespace clarion::checks::races
