#include "tools/profile/pinned.hpp"

#include <map>
#include <mutex>

#include "intercept/per_process.hpp"

namespace clarion::tools::profile::pinned {

using namespace intercept;

namespace {

struct Block {
    std::size_t size = 0;
    std::weak_ptr<Object> buffer;
};

struct Blocks {
    std::mutex mutex;
    std::map<std::uintptr_t, Block> by_start;
};

}  // namespace

void follow(const Call& call, const Command& command) {
    const auto* memory = dynamic_cast<const Memory*>(call.objects[1].get());
    if (memory == nullptr || (memory->flags & CL_MEM_ALLOC_HOST_PTR) == 0) return;
    Blocks& blocks = per_process<Blocks>();
    const std::lock_guard lock(blocks.mutex);
    if (command.type == CommandType::map) {
        blocks.by_start[call.result] = {command.bytes, call.objects[1]};
    } else {
        blocks.by_start.erase(call.get(Param::mapped_ptr));
    }
}

bool holds(std::uintptr_t address) {
    Blocks& blocks = per_process<Blocks>();
    const std::lock_guard lock(blocks.mutex);
    const auto after = blocks.by_start.upper_bound(address);
    if (after == blocks.by_start.begin()) return false;
    const auto& [start, block] = *std::prev(after);
    return address - start < block.size && !block.buffer.expired();
}

}  // namespace clarion::tools::profile::pinned
