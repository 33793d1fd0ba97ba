#pragma once

// What a call of a built-in means in the memory model.

#include "rewrite/tree.hpp"

namespace clarion::checks::races {

/// Arguments are given by position.
struct Synchronisation {
    enum class Kind { atomic, fence, barrier, sub_group_barrier };

    Kind kind = Kind::atomic;
    std::optional<unsigned> order;
    std::optional<unsigned> scope;
    bool acquires = false;  ///< Where no argument gives the order.
    bool releases = false;
};

std::optional<Synchronisation> synchronisation_by(const clang::CallExpr& call, const rewrite::Tree& tree);

/// The Features of the function and of all that it may call.
unsigned features_of(const clang::FunctionDecl& function, const rewrite::Tree& tree);

/// Whether the unit has a sub-group's barrier or scope, which shows that the driver knows them.
bool mentions_sub_groups(const rewrite::Tree& tree);

}  // namespace clarion::checks::races
