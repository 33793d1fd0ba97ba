#pragma once

// Hints that make host memory quicker. None changes a byte, so other threads may be using the memory, and a
// system may ignore them.

#include <cstddef>
#include <span>

namespace clarion::detail {

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20U;

/// The part of a block that huge pages can hold. None of a small one, which malloc tends to reuse.
std::span<std::byte> whole_huge_pages(std::span<std::byte> memory);

/// Faults in memory that starts on a page, as a write would.
void populate(std::span<std::byte> memory);

/// Moves what this thread has just written from its core's cache to the shared one, from which a device reads
/// it sooner.
void demote_from_core(std::span<std::byte> memory);

}  // namespace clarion::detail
