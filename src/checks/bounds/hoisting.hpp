#pragma once

// Takes the guards of a loop's sweeps out of it. `for (init; test; step) body` becomes, in effect,
//
//     for (init;;) {
//         if (the first and last address of each sweep are inside) {
//             for (; test; step) body without their guards
//         } else {
//             for (; test; step) body
//         }
//         break;
//     }
//
// The driver's compiler makes the two copies, so their other guards keep one site each.

#include "checks/bounds/proof/slicer.hpp"
#include "checks/bounds/sweeps.hpp"
#include "rewrite/plugin.hpp"

namespace clarion::checks::bounds {

class Hoister {
public:
    Hoister(rewrite::Rewriting& rewriting, const Slicer& slicer) : rewriting_(rewriting), slicer_(slicer) {}

    void enter(const clang::FunctionDecl& function) { finder_.emplace(function, tree_); }

    /// Nothing if no guard can leave it.
    std::optional<rewrite::Wrapping> hoist_from(const clang::ForStmt& loop);

    /// Whether the access through that pointer needs no guard where `__clarion_is_inside`.
    [[nodiscard]] bool has_hoisted(const clang::Expr* pointer) const { return hoisted_.contains(pointer); }

private:
    [[nodiscard]] std::string text_of(const clang::Expr* expression) const;
    [[nodiscard]] std::string address_at(const Sweep& sweep, const char* turn) const;
    [[nodiscard]] std::string last_turn_of(const SweepingLoop& loop) const;

    rewrite::Rewriting& rewriting_;
    const rewrite::Tree& tree_ = rewriting_.tree;
    const Slicer& slicer_;
    std::optional<SweepFinder> finder_;
    std::set<const clang::Expr*> hoisted_;
};

}  // namespace clarion::checks::bounds
