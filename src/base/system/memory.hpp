#pragma once

// Hints that make host memory quicker. None changes a byte, so other threads may be using the memory, and a
// system may ignore them.

#include <cstddef>
#include <span>

namespace clarion::base {

/// Faults in memory that starts on a page, as a write would.
void populate(std::span<std::byte> memory);

/// For memory that starts on a page.
void advise_huge_pages(std::span<std::byte> memory);

/// Moves what this thread has just written from its core's cache to the shared one, from which a device reads
/// it sooner.
inline void demote_from_core([[maybe_unused]] std::span<std::byte> memory) {
#if defined(__GNUC__) && defined(__x86_64__)
    // A processor that lacks the instruction takes it for a NOP.
    constexpr std::size_t cache_line = 64;
    for (std::size_t at = 0; at < memory.size(); at += cache_line)
        asm volatile("cldemote %0" : : "m"(memory[at]));
#endif
}

/// Starts to bring an address into the cache.
inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
#endif
}

}  // namespace clarion::base
