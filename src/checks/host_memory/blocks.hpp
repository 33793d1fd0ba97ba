#pragma once

// How much memory lies behind a pointer of the program's.

#include <optional>
#include <string>

#include "channel/journal.hpp"
#include "checks/host_memory/heap/interface.hpp"

namespace clarion::checks::host_memory {

/// Null unless the heap library is loaded and sees the program's allocations.
const heap::Interface* heap_library();

struct Shortfall {
    std::size_t room = 0;  ///< The bytes from the pointer on that may be used.
    std::string target;    ///< Completes "'ptr' points": "16 bytes into a heap block of 64 bytes".
    std::optional<channel::CallStack> freed;
};

/// Nothing unless it is certain that fewer bytes than these may be used.
std::optional<Shortfall> shortfall_at(std::uintptr_t address, std::size_t bytes);

bool is_mapped(std::uintptr_t address, std::size_t bytes);

/// The stack of a free, from the program's own call on.
channel::CallStack without_allocator(channel::CallStack stack);

}  // namespace clarion::checks::host_memory
