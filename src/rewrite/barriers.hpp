#pragma once

#include <map>

#include "rewrite/tree.hpp"

namespace clarion::check {

/// Which code may meet a barrier of its whole group, itself or in a function of this unit.
class Barriers {
public:
    explicit Barriers(const Tree& tree) : tree_(tree) {}

    /// Null if there is none, or only behind a condition that is never true.
    const clang::CallExpr* first_in(const clang::Stmt* statement);

    /// Also true for a function of another unit.
    bool may_be_met_in(const clang::FunctionDecl& function);

private:
    const clang::CallExpr* search(const clang::Stmt& statement);

    const Tree& tree_;
    std::map<const clang::Stmt*, const clang::CallExpr*> found_;
};

}  // namespace clarion::check
