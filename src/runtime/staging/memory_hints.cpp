#include "runtime/staging/memory_hints.hpp"

#include <clarion/detail/host_memory.hpp>
#include <clarion/detail/threads.hpp>

#include <cstdint>

#include "base/system/memory.hpp"

namespace clarion::detail {

std::span<std::byte> whole_huge_pages(std::span<std::byte> memory) {
    if (memory.size() < 8 * huge_page_bytes) return {};
    const std::span aligned =
        memory.subspan((0 - reinterpret_cast<std::uintptr_t>(memory.data())) % huge_page_bytes);
    return aligned.first(aligned.size() / huge_page_bytes * huge_page_bytes);
}

void prefer_huge_pages(std::span<std::byte> memory) {
    const std::span pages = whole_huge_pages(memory);
    if (!pages.empty()) base::advise_huge_pages(pages);
}

void prefault(std::span<std::byte> memory) {
    prefer_huge_pages(memory);
    const std::span pages = whole_huge_pages(memory);
    for_each_task(pages.size() / huge_page_bytes, [&](std::size_t page) {
        base::populate(pages.subspan(page * huge_page_bytes, huge_page_bytes));
    });
}

}  // namespace clarion::detail
