#pragma once

#include <clarion/detail/pinned_memory.hpp>

#include "runtime/memory/access_log.hpp"
#include "runtime/queue.hpp"

namespace clarion::detail {

struct PinnedMemory::State {
    State(std::shared_ptr<Queue> owner, std::size_t size) : queue(std::move(owner)), region(*queue, size) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { log.finish(); }

    std::shared_ptr<Queue> queue;
    PinnedRegion region;
    AccessLog log{AccessLog::Of::host_memory};
};

/// These two are for memory that is not empty.
inline std::byte* address_of(const PinnedMemory& memory) {
    return &memory.state()->region.bytes[memory.offset()];
}

inline Use use_of(const PinnedMemory& memory, bool writes) {
    return {&memory.state()->log, memory.offset(), memory.offset() + memory.size(), writes};
}

}  // namespace clarion::detail
