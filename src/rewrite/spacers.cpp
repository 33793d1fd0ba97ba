#include "rewrite/spacers.hpp"

namespace clarion::rewrite {

std::map<const clang::Stmt*, Wrapping> spacers_in(const clang::Stmt& body, const Tree& tree,
                                                  Barriers& barriers) {
    std::map<const clang::Stmt*, Wrapping> spacers;
    if (barriers.first_in(&body) == nullptr) return spacers;
    walk(&body, [&](const clang::Stmt* statement) {
        const std::optional<Branch> branch = branch_at(statement);
        if (!branch || llvm::isa<clang::Expr, clang::SwitchStmt>(statement)) return;
        for (const clang::Stmt* path : branch->chosen) {
            const bool is_statement = !is_loop(statement) || path == branch->chosen.back();
            if (is_statement && barriers.first_in(path) != nullptr)
                spacers[path] = wrap(tree.extent_of(*path), "{ __CLARION_SPACER; ", " __CLARION_SPACER; }");
        }
    });
    for (const Jump& jump : jumps_in(body, barriers)) {
        const Extent extent = tree.extent_of(*jump.statement);
        if (jump.barrier == nullptr) {
            const auto* exit = llvm::dyn_cast<clang::ReturnStmt>(jump.statement);
            if (exit != nullptr && exit->getRetValue() == nullptr)
                spacers[exit] = wrap(extent, "{ goto __clarion_tail; ", " }");
            continue;
        }
        spacers[jump.statement] = wrap(extent, "{ __CLARION_SPACER; ", " }");
        const auto parents = llvm::reverse(jump.parents);
        const auto choice = llvm::find_if(
            parents, [](const clang::Stmt* parent) { return llvm::isa<clang::IfStmt>(parent); });
        if (choice != parents.end())
            spacers.try_emplace(*choice, wrap(tree.extent_of(**choice), "{ ", " __CLARION_SPACER; }"));
    }
    return spacers;
}

std::string last_spacer(const clang::Stmt& body, Barriers& barriers) {
    return barriers.first_in(&body) != nullptr ? "\n__clarion_tail: __CLARION_SPACER;\n" : "";
}

}  // namespace clarion::rewrite
