#pragma once

// What the preloaded heap library offers the layer.

#include <cstddef>
#include <cstdint>

namespace clarion::checks::host_memory::heap {

struct Block {
    std::uintptr_t begin = 0;  ///< 0 where there is none.
    std::size_t size = 0;      ///< As the program asked for it.
    void* freed_by = nullptr;  ///< The return address of the call that freed it, if one has.

    [[nodiscard]] std::uintptr_t end() const { return begin + size; }
};

/// Memory that is about to be given back.
struct Release {
    /// A sanitizer only tells of a free, which can then not be held back.
    enum class By { free, realloc, munmap, sanitizer };

    Block block;
    By by = By::free;
};

/// True holds the memory back. The watcher may later pass a heap block to free().
using Watcher = bool (*)(const Release& release) noexcept;

struct Interface {
    /// The block at the address. Its size is right only where it ends before `bytes` more.
    Block (*find)(std::uintptr_t address, std::size_t bytes);

    /// From now on, the watcher hears of it when the block or the page at this address is given back.
    void (*mark)(std::uintptr_t address);

    void (*watch)(Watcher watcher);
};

/// The symbol of an Interface.
constexpr const char* interface_name = "clarion_heap_1";

}  // namespace clarion::checks::host_memory::heap
