#pragma once

#include <set>

#include "intercept/mirror/registry.hpp"

namespace clarion::intercept {

/// Once the program has used a function that goes round the layer, the layer's records are not the whole
/// truth.
struct Unseen {
    /// Of which any may be made.
    std::array<std::atomic<bool>, static_cast<std::size_t>(ObjectType::command_buffer) + 1> types{};
    std::set<const void*> handles;       ///< Guarded. What such functions returned, of whatever type.
    std::atomic<bool> commands = false;  ///< Of any kind.
    std::atomic<bool> writes = false;    ///< To buffers.
    /// It has fetched a function that launches what no tool can replace.
    std::atomic<bool> launches = false;
};

/// Never destroyed.
inline Unseen& unseen() {
    static auto* const all = new Unseen;
    return *all;
}

inline void allow_unseen(ObjectType type) {
    unseen().types[static_cast<std::size_t>(type)] = true;
}

inline bool may_be_created_unseen(ObjectType type) {
    return unseen().types[static_cast<std::size_t>(type)];
}

inline bool may_be_created_unseen(ObjectType type, const void* handle) {
    const auto lock = lock_objects();
    return may_be_created_unseen(type) || unseen().handles.contains(handle);
}

}  // namespace clarion::intercept
