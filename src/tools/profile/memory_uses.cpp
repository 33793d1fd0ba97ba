#include "tools/profile/memory_uses.hpp"

#include <algorithm>

#include "intercept/mirror/registry.hpp"
#include "tools/profile/objects.hpp"

namespace clarion::tools::profile {

using namespace intercept;

namespace {

struct LastUser {
    std::atomic<void*> queue = nullptr;
};

}  // namespace

std::uint64_t bytes_of_arguments(const Command& command) {
    std::uint64_t bytes = 0;
    for (const MemoryUse& use : command.uses) {
        if (&*std::ranges::find(command.uses, use.object, &MemoryUse::object) == &use)
            bytes += use.memory() != nullptr ? use.memory()->size : use.region[0];
    }
    return bytes;
}

bool concerns_host(const Command& command) {
    using enum CommandType;
    if (command.queue->state<QueueUse>().hands_over) return true;
    if (command.type != launch && command.type != copy && command.type != fill) return true;
    return std::ranges::any_of(command.uses, [](const MemoryUse& use) {
        return use.memory() == nullptr || (use.memory()->storage().flags & CL_MEM_USE_HOST_PTR) != 0;
    });
}

std::uint32_t note_uses(const Command& command) {
    const Memory* largest = nullptr;
    for (const MemoryUse& use : command.uses) {
        if (use.memory() == nullptr) continue;
        const Memory& memory = use.memory()->storage();
        void* earlier = memory.state<LastUser>().queue.exchange(command.queue->handle);
        if (earlier == nullptr && (largest == nullptr || memory.size > largest->size)) largest = &memory;
        if (earlier == nullptr || earlier == command.queue->handle) continue;
        if (const auto other = find_object(earlier); other && other->alive)
            other->state<QueueUse>().hands_over = command.queue->state<QueueUse>().hands_over = true;
    }
    return largest != nullptr ? number_of(*largest) : 0;
}

}  // namespace clarion::tools::profile
