#include "runtime/staging/memory_hints.hpp"

#include <sys/mman.h>

#include <clarion/detail/host_memory.hpp>
#include <clarion/detail/threads.hpp>

#include <cstdint>

namespace clarion::detail {

std::span<std::byte> whole_huge_pages(std::span<std::byte> memory) {
    if (memory.size() < 8 * huge_page_bytes) return {};
    const std::span aligned =
        memory.subspan(-reinterpret_cast<std::uintptr_t>(memory.data()) % huge_page_bytes);
    return aligned.first(aligned.size() / huge_page_bytes * huge_page_bytes);
}

void populate([[maybe_unused]] std::span<std::byte> memory) {
#ifdef MADV_POPULATE_WRITE
    madvise(memory.data(), memory.size(), MADV_POPULATE_WRITE);
#endif
}

void demote_from_core([[maybe_unused]] std::span<std::byte> memory) {
#ifdef __x86_64__
    // A processor that lacks the instruction takes it for a NOP.
    constexpr std::size_t cache_line = 64;
    for (std::size_t at = 0; at < memory.size(); at += cache_line)
        asm volatile("cldemote %0" : : "m"(memory[at]));
#endif
}

void prefer_huge_pages([[maybe_unused]] std::span<std::byte> memory) {
#ifdef MADV_HUGEPAGE
    const std::span pages = whole_huge_pages(memory);
    if (!pages.empty()) madvise(pages.data(), pages.size(), MADV_HUGEPAGE);
#endif
}

void prefault(std::span<std::byte> memory) {
    prefer_huge_pages(memory);
    const std::span pages = whole_huge_pages(memory);
    for_each_task(pages.size() / huge_page_bytes, [&](std::size_t page) {
        populate(pages.subspan(page * huge_page_bytes, huge_page_bytes));
    });
}

}  // namespace clarion::detail
