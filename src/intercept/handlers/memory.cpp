#include <algorithm>

#include "intercept/handlers/handlers.hpp"
#include "intercept/mirror/mirror.hpp"
#include "intercept/mirror/registry.hpp"

namespace clarion::intercept {

void map_memory(Call& call) {
    if (!call.forward() || !call.command || call.command->uses.empty()) return;
    const MemoryUse& use = call.command->uses.front();
    Memory& memory = *use.memory();
    Mapping mapping{
        .memory = memory.handle,
        .pointer = from_word<void*>(call.result),
        .extent = memory.extent(),
        .for_writing = (call.get(Param::map_flags) & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0,
        .mapped = call.stack(),
        .owner = call.objects[1]};
    if (memory.is_buffer()) mapping.extent = {memory.offset + use.origin[0], memory.offset + use.end()};
    const auto lock = lock_objects();
    auto& mappings = memory.storage().mappings;
    std::erase_if(mappings, [](const Mapping& earlier) { return !earlier.owner_is_alive(); });
    mappings.push_back(std::move(mapping));
}

void unmap_memory(Call& call) {
    if (!call.forward()) return;
    auto* memory = call.object<Memory>(Param::memobj);
    const void* pointer = call.get<void*>(Param::mapped_ptr);
    const auto lock = lock_objects();
    auto& mappings = memory->storage().mappings;
    const auto mapping = std::ranges::find_if(mappings, [&](const Mapping& each) {
        return each.memory == memory->handle && each.pointer == pointer;
    });
    if (mapping != mappings.end()) mappings.erase(mapping);
}

void allocate_svm(Call& call) {
    call.forward();
    auto* context = call.object<Context>(Param::context);
    if (call.result == 0 || context == nullptr) return;
    mirror_allocation(*context, from_word<void*>(call.result), call.get(Param::size),
                      noun_of(ObjectType::svm), call.stack());
}

void free_svm(Call& call) {
    // The record goes first: once the driver has freed the memory, another thread may be given its address.
    if (call.has(Param::svm_pointer)) {
        if (const auto& allocation = call.objects[call.index_of(Param::svm_pointer)])
            release_reference(allocation);
    }
    if (!call.forward()) return;
    for (const auto& object : call.listed) {
        if (object->type == ObjectType::svm) release_reference(object);
    }
}

}  // namespace clarion::intercept
