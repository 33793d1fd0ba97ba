#include <algorithm>

#include "intercept/explain.hpp"
#include "intercept/handlers.hpp"
#include "intercept/ranges.hpp"
#include "intercept/registry.hpp"
#include "intercept/writes.hpp"

namespace clarion::intercept {

namespace {

/// NVIDIA's driver crashes on an offset so large that the range wraps round.
bool forward_transfer(Call& call) {
    const Fault fault = range_fault(call);
    if (fault) call.refuse(CL_INVALID_VALUE, fault);
    if (fault || !call.forward()) return false;
    note_writes_of(call);
    return true;
}

void note_read(const Call& call) {
    const auto& history = static_cast<const Memory&>(*call.objects[1]).history;
    if (history) note_host_read(*history, transferred_bytes(call));
}

}  // namespace

void transfer(Call& call) {
    const bool succeeded = forward_transfer(call);
    const bool is_read = call.has("blocking_read");
    if (succeeded && is_read) note_read(call);
    if (is_read || call.has("blocking_write")) after_waiting();
}

/// NVIDIA's driver makes a sub-buffer that reaches past its parent.
void create_sub_buffer(Call& call) {
    if (const Fault fault = explain_sub_buffer(call); fault.kind == "transfer-range") {
        call.refuse(CL_INVALID_VALUE, fault);
    } else {
        call.forward();
    }
}

void map_memory(Call& call) {
    if (!forward_transfer(call)) return;
    auto& memory = static_cast<Memory&>(*call.objects[1]);
    const auto flags = call.get<cl_map_flags>("map_flags");
    Mapping mapping{.memory = memory.handle,
                    .pointer = from_word<void*>(call.result),
                    .extent = memory.extent(),
                    .for_writing = (flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0,
                    .mapped = call.stack(),
                    .owner = call.objects[1]};
    if (call.has("offset")) {
        mapping.extent.begin += call.get("offset");
        mapping.extent.end = mapping.extent.begin + call.get("size");
    }
    {
        const auto lock = lock_objects();
        auto& mappings = memory.storage().mappings;
        std::erase_if(mappings, [](const Mapping& earlier) { return !earlier.owner_is_alive(); });
        mappings.push_back(std::move(mapping));
    }
    if ((flags & CL_MAP_READ) != 0) note_read(call);
    after_waiting();
}

void unmap_memory(Call& call) {
    if (!call.forward()) return;
    auto* memory = call.object<Memory>("memobj");
    const void* pointer = call.get<void*>("mapped_ptr");
    const auto lock = lock_objects();
    auto& mappings = memory->storage().mappings;
    const auto mapping = std::ranges::find_if(mappings, [&](const Mapping& each) {
        return each.memory == memory->handle && each.pointer == pointer;
    });
    if (mapping != mappings.end()) mappings.erase(mapping);
}

}  // namespace clarion::intercept
