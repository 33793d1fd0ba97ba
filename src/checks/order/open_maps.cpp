#include "checks/order/open_maps.hpp"

#include "intercept/mirror/registry.hpp"
#include "intercept/waiting.hpp"

namespace clarion::checks::order {

namespace {

using intercept::Param;

struct FineGrained {};

struct OpenMap {
    std::weak_ptr<intercept::Object> object;
    const void* pointer = nullptr;
    bool for_writing = false;
    ByteSet bytes;
    channel::CallStack mapped;

    [[nodiscard]] bool is_stale() const {
        const auto owner = object.lock();
        return !owner || !owner->alive;
    }
};

/// Those of a storage. Guarded by lock_objects().
using OpenMaps = std::vector<OpenMap>;

const intercept::Object& storage_of(intercept::Object& object) {
    return object.type == intercept::ObjectType::memory ? static_cast<intercept::Memory&>(object).storage()
                                                        : object;
}

}  // namespace

void note_svm_allocation(const intercept::Call& call) {
    if ((call.get(Param::flags) & CL_MEM_SVM_FINE_GRAIN_BUFFER) == 0) return;
    if (const auto allocation = intercept::find_svm(intercept::from_word<void*>(call.result)))
        allocation->state<FineGrained>();
}

bool is_fine_grained(const intercept::Object& object) {
    return object.find_state<FineGrained>() != nullptr;
}

void note_map(intercept::Call& call, const intercept::Command& command) {
    if (command.uses.empty() || is_fine_grained(*command.uses.front().object)) return;
    const intercept::MemoryUse& use = command.uses.front();
    const Layout layout(*use.object);
    OpenMap map{
        call.objects[call.index_of(use.parameter)],
        use.memory() != nullptr ? intercept::from_word<void*>(call.result) : call.get<void*>(use.parameter),
        use.writes, layout.bytes_of(use), call.stack()};
    auto& maps = layout.storage().state<OpenMaps>();
    const auto lock = intercept::lock_objects();
    std::erase_if(maps, std::mem_fn(&OpenMap::is_stale));
    maps.push_back(std::move(map));
}

std::optional<WriteBack> note_unmap(const intercept::Call& call) {
    const bool is_svm = call.has(Param::svm_ptr);
    const auto* pointer = call.get<const void*>(is_svm ? Param::svm_ptr : Param::mapped_ptr);
    const std::shared_ptr<intercept::Object> object =
        is_svm ? intercept::find_svm(pointer) : call.objects[call.index_of(Param::memobj)];
    if (!object) return std::nullopt;
    auto& maps = storage_of(*object).state<OpenMaps>();
    const auto lock = intercept::lock_objects();
    const auto found = std::ranges::find_if(
        maps, [&](const OpenMap& map) { return map.pointer == pointer && map.object.lock() == object; });
    if (found == maps.end()) return std::nullopt;
    OpenMap map = std::move(*found);
    maps.erase(found);
    if (!map.for_writing) return std::nullopt;
    return WriteBack{object, std::move(map.bytes)};
}

std::vector<ReadMapping> read_mappings_of(const intercept::Command& launch) {
    std::vector<ReadMapping> mappings;
    // What counts is when the kernel starts, and a user event can put that after an unmap still to come.
    if (intercept::is_any_user_event_unset()) return mappings;
    for (const intercept::MemoryUse& use : launch.uses) {
        const auto* maps = storage_of(*use.object).find_state<OpenMaps>();
        // The check of mappings needs no tracking to judge a buffer that can only be written.
        if (maps == nullptr || (use.memory() != nullptr && (use.memory()->flags & CL_MEM_WRITE_ONLY) != 0))
            continue;
        const auto lock = intercept::lock_objects();
        for (const OpenMap& map : *maps) {
            if (!map.for_writing && !map.is_stale())
                mappings.push_back({use.argument, map.bytes, map.mapped});
        }
    }
    return mappings;
}

}  // namespace clarion::checks::order
