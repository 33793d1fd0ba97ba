#pragma once

// A function cut into blocks, in which the same lanes are active from start to end. `?:`, `&&` and `||` start
// none, since a GPU mostly predicates them.

#include "rewrite/tree.hpp"
#include "tools/profile/lines/sites.hpp"

namespace clarion::tools::profile::lines {

struct CodeBlock {
    SiteKind kind = SiteKind::function;
    /// The function's body, a branch's arm or a loop's body. For the rest, the statement before it.
    const clang::Stmt* statement = nullptr;
    clang::SourceLocation decided_at;
    std::size_t parent = 0;
    std::uint32_t instructions = 0;  ///< A rough count of a GPU's.
    std::vector<const clang::FunctionDecl*> callees;
    const clang::Stmt* loop = nullptr;  ///< With its attributes.
};

/// The function's own comes first, and each comes before those within it.
std::vector<CodeBlock> blocks_of(const clang::FunctionDecl& function, const rewrite::Tree& tree);

}  // namespace clarion::tools::profile::lines
