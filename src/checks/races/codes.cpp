#include "checks/races/codes.hpp"

#include "checks/races/features.hpp"

namespace clarion::checks::races {

Codes::Codes(const rewrite::Tree& tree) {
    for (const clang::FunctionDecl* function : tree.functions()) {
        if (!rewrite::is_kernel(function) || !function->doesThisDeclarationHaveABody()) continue;
        Kernel& kernel = kernels_.emplace_back(Kernel{function->getNameAsString(), {function}});
        rewrite::walk_with_callees(*function, [&](const clang::Stmt* statement) {
            const auto* call = llvm::dyn_cast<clang::CallExpr>(statement);
            if (call != nullptr && tree.is_users(call->getDirectCallee()))
                kernel.reached.insert(call->getDirectCallee()->getDefinition());
        });
    }
}

void Codes::enter(const clang::FunctionDecl& function) {
    known_.clear();
    reaching_.clear();
    for (Kernel& kernel : kernels_) {
        if (kernel.reached.contains(&function)) reaching_.push_back(&kernel);
    }
}

std::int64_t Codes::code_of(const rewrite::Site& site, clang::LangAS space) {
    const auto [entry, is_new] =
        known_.try_emplace({site.line.file, site.line.number, site.writes, site.builtin, space}, 1);
    std::int64_t& code = entry->second;
    if (!is_new) return code;

    std::vector<std::vector<rewrite::Site>*> tables;
    for (Kernel* kernel : reaching_) {
        if (space != clang::LangAS::opencl_local) tables.push_back(&kernel->coded.front());
        if (space == clang::LangAS::opencl_local || space == clang::LangAS::opencl_generic)
            tables.push_back(&kernel->coded.back());
    }
    for (const auto* table : tables) code = std::max(code, table->empty() ? 1 : table->back().constant + 1);
    for (auto* table : tables)
        table->push_back(
            {.line = site.line, .writes = site.writes, .builtin = site.builtin, .constant = code});
    return code;
}

void Codes::note_in(rewrite::Unit& unit) const {
    for (const Kernel& kernel : kernels_) {
        auto& noted = unit.kernels[kernel.name].noted;
        noted[noted_codes(false)] = kernel.coded.front();
        noted[noted_codes(true)] = kernel.coded.back();
    }
}

}  // namespace clarion::checks::races
