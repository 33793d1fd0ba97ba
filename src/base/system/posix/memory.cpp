#include "base/system/memory.hpp"

#include <sys/mman.h>

namespace clarion::base {

void populate([[maybe_unused]] std::span<std::byte> memory) {
#ifdef MADV_POPULATE_WRITE
    madvise(memory.data(), memory.size(), MADV_POPULATE_WRITE);
#endif
}

void advise_huge_pages([[maybe_unused]] std::span<std::byte> memory) {
#ifdef MADV_HUGEPAGE
    madvise(memory.data(), memory.size(), MADV_HUGEPAGE);
#endif
}

}  // namespace clarion::base
