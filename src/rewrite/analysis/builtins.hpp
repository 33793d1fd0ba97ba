#pragma once

#include "rewrite/tree.hpp"

namespace clarion::rewrite {

/// What an access does with the bytes that it accesses.
enum class Use { read, write, update, atomic_read, atomic_write, atomic_update, compare_exchange };

inline bool writes(Use use) {
    return use != Use::read && use != Use::atomic_read;
}

/// The memory that a built-in function accesses through one of its arguments, in elements of that pointer.
/// Arguments are given by position.
struct BuiltinSpan {
    unsigned pointer = 0;
    Use use = Use::read;
    std::optional<unsigned> value;  ///< What it stores.

    std::uint64_t length = 1;
    std::uint64_t aligned_to = 1;
    std::optional<unsigned> offset;  ///< It starts this many times `offset_step` past the pointer.
    std::uint64_t offset_step = 0;

    /// For a copy by the whole work-group: replaces `length`.
    std::optional<unsigned> count;
    std::optional<unsigned> stride;

    /// Each work-item of a sub-group takes `length` elements, a sub-group's greatest size apart.
    bool by_sub_group = false;

    bool is_exchange = false;  ///< It counts as a store, but gives the old value.

    [[nodiscard]] bool reads() const {
        return is_exchange || (use != Use::write && use != Use::atomic_write);
    }
};

/// Empty for a built-in that accesses nothing, or may point anywhere, as prefetch() may.
std::vector<BuiltinSpan> spans_of(const clang::CallExpr& call);

/// Whether the built-in takes pointers and uses none of the memory behind them.
bool only_looks_at_pointers(const clang::FunctionDecl& builtin);

/// Whether the call has no result and waits for the other work-items of its group or sub-group.
bool is_barrier(const clang::CallExpr& call);
bool is_group_barrier(const clang::CallExpr& call);

}  // namespace clarion::rewrite
