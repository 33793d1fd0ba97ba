#include "checks/divergence/splits.hpp"

#include "rewrite/analysis/builtins.hpp"

namespace clarion::checks::divergence {

namespace {

using namespace rewrite;

using Statements = std::vector<const clang::Stmt*>;

/// Whether a work-item can pass through code without meeting a barrier.
struct Passage {
    const std::vector<Jump>& jumps;
    Barriers& barriers;

    /// A copy for each loop that might not run would join the original again, and PoCL's time to compile
    /// doubles with each such join. Only the end of a kernel needs none.
    bool skips_loops = false;

    bool is_open(const Statements& sequence) {
        for (const clang::Stmt* statement : sequence) {
            if (!is_open(statement)) return false;
            const auto leaves = [&](const Jump& jump) {
                return jump.statement == statement ||
                       (jump.is_within(statement) && !holds(statement, jump.target));
            };
            if (llvm::any_of(jumps, leaves)) return true;
        }
        return true;
    }

    bool is_open(const clang::Stmt* statement) {
        if (barriers.first_in(statement) == nullptr) return true;
        if (llvm::isa<clang::CallExpr>(statement)) return false;
        const std::optional<Branch> branch = branch_at(statement);
        if (!branch) return is_open(Statements(statement->child_begin(), statement->child_end()));
        if (!is_open(branch->before)) return false;
        if (is_loop(statement)) return skips_loops || is_open(branch->chosen);
        return branch->chosen.size() == 1 ||
               llvm::any_of(branch->chosen, [&](const clang::Stmt* path) { return is_open(path); });
    }
};

bool is_private_variable(const clang::Decl* declaration) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    return variable != nullptr && !is_shared(variable->getType().getAddressSpace());
}

/// Collective functions hide barriers, a label or a static variable cannot be there twice, and a declaration
/// is either copied or not.
bool forbids_a_copy(const clang::Stmt* statement) {
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(statement)) {
        const clang::FunctionDecl* callee = call->getDirectCallee();
        return callee != nullptr && !is_barrier(*call) &&
               callee->getNameAsString().starts_with("work_group_");
    }
    const auto* group = llvm::dyn_cast<clang::DeclStmt>(statement);
    if (group == nullptr) return llvm::isa<clang::LabelStmt>(statement);
    return declares_shared(*group) && llvm::any_of(group->decls(), [](const clang::Decl* declaration) {
               const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
               return is_private_variable(declaration) ||
                      (variable != nullptr &&
                       variable->getType().getAddressSpace() == clang::LangAS::opencl_global);
           });
}

bool can_be_copied(const Statements& code, const Tree& tree) {
    bool is_forbidden = tree.is_linked_later();  // Any call may then hold a barrier.
    const auto visit = [&](const clang::Stmt* part) { is_forbidden |= forbids_a_copy(part); };
    for (const clang::Stmt* statement : code) {
        walk(statement, [&](const clang::Stmt* part) {
            visit(part);
            const auto* call = llvm::dyn_cast<clang::CallExpr>(part);
            if (call == nullptr || !tree.is_users(call->getDirectCallee())) return;
            walk_with_callees(*call->getDirectCallee(), [&](const clang::Stmt* inner) {
                if (llvm::isa<clang::CallExpr>(inner)) visit(inner);
            });
        });
    }
    return !is_forbidden;
}

/// The copy goes last in the function, where a later variable would hide a name of the file's.
bool hides_a_name(const Statements& code) {
    std::set<std::string> declared;
    std::set<std::string> from_the_file;
    for (const clang::Stmt* statement : code) {
        walk(statement, [&](const clang::Stmt* part) {
            const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(part);
            if (name != nullptr && name->getDecl()->isDefinedOutsideFunctionOrMethod())
                from_the_file.insert(name->getDecl()->getNameAsString());
        });
        const auto* group = llvm::dyn_cast<clang::DeclStmt>(statement);
        if (group == nullptr) continue;
        for (const clang::Decl* declaration : group->decls()) {
            if (const auto* named = llvm::dyn_cast<clang::NamedDecl>(declaration))
                declared.insert(named->getNameAsString());
        }
    }
    return llvm::any_of(declared, [&](const std::string& name) { return from_the_file.contains(name); });
}

}  // namespace

bool may_split_at(const clang::IfStmt& choice, const std::vector<Jump>& jumps, const Tree& tree,
                  Barriers& barriers) {
    const bool is_left = llvm::any_of(
        jumps, [&](const Jump& jump) { return jump.is_within(&choice) && !holds(&choice, jump.target); });
    Passage passage{jumps, barriers};
    return !is_left && passage.is_open(choice.getThen()) && passage.is_open(choice.getElse()) &&
           can_be_copied({&choice}, tree);
}

bool may_split_after(const clang::Stmt& statement, const clang::FunctionDecl& function,
                     const std::vector<Jump>& jumps, const Tree& tree, Barriers& barriers) {
    const Statements rest = rest_after(statement, function);
    const bool has_goto =
        llvm::any_of(jumps, [](const Jump& jump) { return llvm::isa<clang::GotoStmt>(jump.statement); });
    Passage passage{jumps, barriers, is_kernel(&function) && !tree.may_be_called(function)};
    return !rest.empty() && !has_goto && passage.is_open(rest) && can_be_copied(rest, tree) &&
           !hides_a_name(rest);
}

std::vector<const clang::Stmt*> rest_after(const clang::Stmt& statement,
                                           const clang::FunctionDecl& function) {
    const auto block = llvm::cast<clang::CompoundStmt>(std::as_const(*function.getBody())).body();
    const auto* found = llvm::find(block, &statement);
    return found != block.end() ? Statements(found + 1, block.end()) : Statements{};
}

}  // namespace clarion::checks::divergence
