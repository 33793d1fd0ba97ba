#pragma once

#include <clang/AST/ASTContext.h>

#include <set>
#include <vector>

namespace clarion::rewrite {

/// Consecutive bytes of a value.
struct Run {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

/// Appends it, or lengthens the last where they meet.
void add_run(std::vector<Run>& runs, Run run);

/// The bytes that a value is sure to have: no padding, no fourth lane of a 3-vector, and of a union only what
/// all its members hold. A type with more than 16 gaps gives its first runs only.
std::vector<Run> defined_runs(clang::QualType type, const clang::ASTContext& context);

/// The offsets of the pointers in a value of the type, as far as they are below `limit`.
std::set<std::uint64_t> pointer_offsets(clang::QualType type, std::uint64_t limit,
                                        const clang::ASTContext& context);

/// The largest power of two up to 8 that divides the place and the size of every scalar in the type.
std::uint64_t granule_of(clang::QualType type, const clang::ASTContext& context);

}  // namespace clarion::rewrite
