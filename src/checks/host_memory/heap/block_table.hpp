#pragma once

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cerrno>

#include "checks/host_memory/heap/interface.hpp"

namespace clarion::checks::host_memory::heap {

/// Every heap block, in shadow memory. It takes no lock and calls no allocator, so threads and fork() need
/// no care.
///
/// Each level cuts the address space into cells, up to 32 times as large as the last level's, and holds the
/// blocks that fill a cell of its own but none of the next. So at most one of them begins in a cell, and a
/// pointer into one is at most 32 cells from there. A cell holds
///
///     size + 1 | offset in the cell / 8 | is marked
///
/// in 64 bits; or, on level 0, whose cells have 8 bytes and need no offset, in 8.
class BlockTable {
public:
    struct Entry {
        Block block;
        bool is_marked = false;
    };

    void add(const Block& block, bool is_marked = false) {
        if (block.begin == 0 || block.begin % 8 != 0 || block.size >= too_large) return;
        Region* region = make_region(block.begin);
        if (region == nullptr) return;
        const unsigned level = level_of(block.size);
        if (level == levels - 1) largest_bits_ |= block.size;
        const std::uint64_t offset = (block.begin & (cell_size(level) - 1)) / 8;
        region->store(level, block.begin,
                      (block.size + 1) << size_shift(level) | offset << 1 | (is_marked ? 1 : 0));
    }

    /// Removes the block that begins there, if there is one.
    Entry take(std::uintptr_t begin) {
        Region* region = region_of(begin);
#pragma GCC unroll 6
        for (unsigned level = 0; level < levels; ++level) {
            const Entry entry = entry_at(region, level, begin);
            if (entry.block.begin != begin) continue;
            region->store(level, begin, 0);
            return entry;
        }
        return {};
    }

    /// A block that holds all the bytes, or else the one that reaches furthest of those that hold the address
    /// or end at it. Blocks overlap only where one was freed unseen.
    [[nodiscard]] Block find(std::uintptr_t address, std::size_t bytes) const {
        Block best;
        for (unsigned level = 0; level < levels; ++level) {
            const std::size_t step = cell_size(level);
            const std::size_t reach = level + 1 < levels ? cell_size(level + 1) : largest_bits_.load();
            for (std::size_t back = 0; back < reach + step && back <= address; back += step) {
                const Block block = entry_at(region_of(address - back), level, address - back).block;
                if (block.begin == 0 || block.begin > address || block.end() < address) continue;
                if (block.end() - address >= bytes) return block;
                if (block.end() > best.end()) best = block;
            }
        }
        return best;
    }

    /// Marks the block at the address, or else the page.
    void mark(std::uintptr_t address) {
        const Block block = find(address, 1);
        if (block.end() > address) return add(block, true);
        if (Region* region = make_region(address)) region->page(address) = true;
    }

    /// Clears the marks of these pages, and says whether there was one.
    bool take_page_marks(const Block& pages) {
        bool was_marked = false;
        for (std::uintptr_t at = pages.begin; at < std::min(pages.end(), address_limit);) {
            Region* region = region_of(at);
            if (region != nullptr && region->page(at)) was_marked |= region->page(at).exchange(false);
            at = region != nullptr ? at + page_size : (at / region_size + 1) * region_size;
        }
        return was_marked;
    }

private:
    static constexpr unsigned levels = 6;
    static constexpr std::size_t page_size = 4096;
    static constexpr std::size_t region_size = std::size_t{1} << 28;
    static constexpr std::size_t too_large = std::size_t{1} << 38;
    static constexpr std::uintptr_t address_limit = std::uintptr_t{1} << 48;

    static constexpr unsigned cell_bits(unsigned level) { return level == 0 ? 3 : 2 + 5 * level; }
    static constexpr std::size_t cell_size(unsigned level) { return std::size_t{1} << cell_bits(level); }
    static constexpr unsigned size_shift(unsigned level) { return level == 0 ? 1 : 25; }

    /// Blocks begin at multiples of 8, so one that lacks a byte still has a cell to itself.
    static constexpr unsigned level_of(std::size_t size) {
        return std::min(levels - 1, static_cast<unsigned>(std::bit_width((size + 1) / 8)) / 5);
    }

    /// The shadow of `region_size` bytes. Only the pages of it that are written take memory.
    struct Region {
        static constexpr std::size_t level_1_cells = region_size / 128;

        std::array<std::atomic<std::uint8_t>, region_size / 8> narrow;
        /// Level 1 has the upper half. Each further level begins at the index that is its length.
        std::array<std::atomic<std::uint64_t>, 2 * level_1_cells> wide;
        std::array<std::atomic<bool>, region_size / page_size> pages;

        static std::size_t index(unsigned level, std::uintptr_t address) {
            return (address % region_size + (level == 0 ? 0 : region_size)) >> cell_bits(level);
        }
        [[nodiscard]] std::uint64_t load(unsigned level, std::uintptr_t address) const {
            const std::size_t at = index(level, address);
            return level == 0 ? narrow[at].load(std::memory_order_relaxed)
                              : wide[at].load(std::memory_order_relaxed);
        }
        void store(unsigned level, std::uintptr_t address, std::uint64_t cell) {
            const std::size_t at = index(level, address);
            if (level == 0)
                return narrow[at].store(static_cast<std::uint8_t>(cell), std::memory_order_relaxed);
            wide[at].store(cell, std::memory_order_relaxed);
        }
        std::atomic<bool>& page(std::uintptr_t address) { return pages[address % region_size / page_size]; }
    };

    static Entry entry_at(const Region* region, unsigned level, std::uintptr_t address) {
        const std::uint64_t cell = region != nullptr ? region->load(level, address) : 0;
        if (cell == 0) return {};
        const std::uint64_t offset = cell % (std::uint64_t{1} << size_shift(level)) / 2 * 8;
        return {{(address & ~(cell_size(level) - 1)) + offset, (cell >> size_shift(level)) - 1},
                cell % 2 != 0};
    }

    [[nodiscard]] Region* region_of(std::uintptr_t address) const {
        return address < address_limit ? std::atomic_ref(regions_[address / region_size]).load() : nullptr;
    }

    Region* make_region(std::uintptr_t address) {
        Region* region = region_of(address);
        return region != nullptr || address >= address_limit ? region
                                                             : map_region(regions_[address / region_size]);
    }

    /// By system calls, since allocators and sanitizers wrap mmap().
    [[gnu::cold]] static Region* map_region(Region*& place) {
        const std::atomic_ref slot(place);
        const int error = errno;
        const long memory = syscall(SYS_mmap, nullptr, sizeof(Region), PROT_READ | PROT_WRITE,
                                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0L);
        if (memory != -1) {
            syscall(SYS_madvise, memory, sizeof(Region), MADV_NOHUGEPAGE);
            Region* none = nullptr;
            if (!slot.compare_exchange_strong(none, std::bit_cast<Region*>(memory)))
                syscall(SYS_munmap, memory, sizeof(Region));
        }
        errno = error;
        return slot;
    }

    /// So many std::atomics are too much for Clang to initialise at compile time.
    mutable std::array<Region*, address_limit / region_size> regions_{};
    std::atomic<std::size_t> largest_bits_ = 0;  ///< At least the size of every block on the last level.
};

}  // namespace clarion::checks::host_memory::heap
