#pragma once

#include <link.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "checks/host_memory/heap/interface.hpp"

namespace clarion::checks::host_memory::heap {

/// The blocks that were freed last, kept from the allocator: only so is a pointer into one known to be stale.
/// It serves one thread, and takes only what the executable itself frees, so it needs no lock and costs a
/// driver nothing.
class Quarantine {
public:
    void open_for_this_thread() {
        dl_iterate_phdr(&note_executable, this);
        owner_ = pthread_self();
    }

    /// Takes the block if it can, and gives the one that has to be freed now: that, an older one or none.
    Block exchange(const Block& freed) {
        const auto caller = reinterpret_cast<std::uintptr_t>(freed.freed_by);
        if (!is_owner() || caller - code_.begin >= code_.size || freed.size > largest) return freed;
        return std::exchange(blocks_[turn_++ % blocks_.size()], freed);
    }

    /// Null unless a block here holds the address.
    Block* find(std::uintptr_t address) {
        if (!is_owner()) return nullptr;
        auto* found = std::ranges::find_if(
            blocks_, [=](const Block& each) { return address - each.begin < each.size; });
        return found != blocks_.end() ? found : nullptr;
    }

private:
    static constexpr std::size_t largest = std::size_t{1} << 20;

    [[nodiscard]] bool is_owner() const { return owner_ == pthread_self(); }

    static int note_executable(dl_phdr_info* module, std::size_t /*size*/, void* self) {
        for (const auto* part = module->dlpi_phdr; part != module->dlpi_phdr + module->dlpi_phnum; ++part) {
            if (part->p_type == PT_LOAD && (part->p_flags & PF_X) != 0)
                static_cast<Quarantine*>(self)->code_ = {module->dlpi_addr + part->p_vaddr, part->p_memsz};
        }
        return 1;  // The executable comes first.
    }

    std::atomic<pthread_t> owner_{};
    Block code_;
    std::array<Block, 32> blocks_{};
    std::size_t turn_ = 0;
};

}  // namespace clarion::checks::host_memory::heap
