#include "intercept/mirror/registry.hpp"

#include <pthread.h>

#include <deque>
#include <map>
#include <unordered_map>

namespace clarion::intercept {

namespace {

/// Beyond these, a released handle is taken for one that was never created.
constexpr std::size_t remembered_dead = 1 << 15;

using Objects = std::vector<std::shared_ptr<Object>>;

struct Registry {
    std::mutex mutex;
    std::unordered_map<const void*, std::shared_ptr<Object>> by_handle;
    std::map<std::uintptr_t, std::shared_ptr<SvmAllocation>> svm_by_start;
    std::deque<std::pair<const void*, std::uint64_t>> dead;  ///< Handle and time of creation, oldest first.
    std::atomic<std::uint64_t> clock = 0;
    unsigned process = 0;
};

// Never destroyed: programs release objects from their own static destructors.
Registry& registry() {
    static Registry* const instance = [] {
        pthread_atfork([] { registry().mutex.lock(); }, [] { registry().mutex.unlock(); },
                       [] {
                           ++registry().process;
                           registry().mutex.unlock();
                       });
        return new Registry;
    }();
    return *instance;
}

std::uintptr_t address_of(const void* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
}

std::shared_ptr<Object> tombstone_of(const Object& object) {
    auto tombstone = std::make_shared<Object>();
    tombstone->type = object.type;
    tombstone->noun = object.noun;
    tombstone->handle = object.handle;
    tombstone->created = object.created;
    tombstone->created_at = object.created_at;
    tombstone->released = object.released;
    tombstone->alive = false;
    tombstone->references = 0;
    return tombstone;
}

void forget_oldest_dead(Registry& all) {
    const auto [handle, created_at] = all.dead.front();
    all.dead.pop_front();
    const auto entry = all.by_handle.find(handle);
    if (entry != all.by_handle.end() && entry->second->created_at == created_at) all.by_handle.erase(entry);
}

/// `litter` takes what must be destroyed after the lock is gone, since a tool's state may call the driver.
void bury_if_unheld(const std::shared_ptr<Object>& object, Objects& litter) {
    if (object->references > 0 || object->keepers > 0 || !object->alive) return;
    Registry& all = registry();
    const auto entry = all.by_handle.find(object->handle);
    const bool is_listed = entry != all.by_handle.end() && entry->second == object;
    if (object->tracking == Tracking::adopted) {
        if (is_listed) all.by_handle.erase(entry);
    } else {
        object->alive = false;
        if (is_listed) {
            entry->second = tombstone_of(*object);
            all.dead.emplace_back(object->handle, object->created_at);
            if (all.dead.size() > remembered_dead) forget_oldest_dead(all);
        }
    }
    for (const auto& parent : std::exchange(object->parents, {})) {
        litter.push_back(parent);
        --parent->keepers;
        bury_if_unheld(parent, litter);
    }
}

void add_svm(const std::shared_ptr<SvmAllocation>& allocation) {
    auto& by_start = registry().svm_by_start;
    const std::uintptr_t start = address_of(allocation->handle);
    auto first = by_start.lower_bound(start);
    if (first != by_start.begin() && std::prev(first)->first + std::prev(first)->second->size > start)
        --first;
    by_start.erase(first, by_start.lower_bound(start + allocation->size));
    by_start.emplace(start, allocation);
}

}  // namespace

std::unique_lock<std::mutex> lock_objects() {
    return std::unique_lock(registry().mutex);
}

void Kernel::set_argument(std::size_t index, KernelArgument argument) {
    SharedArguments outdated;  // It is destroyed after the lock, since a tool's state may call the driver.
    const auto lock = lock_objects();
    std::swap(arguments[index], argument);
    std::swap(launched_with, outdated);
}

std::shared_ptr<Object> find_object(const void* handle) {
    const auto lock = lock_objects();
    const auto entry = registry().by_handle.find(handle);
    return entry != registry().by_handle.end() ? entry->second : nullptr;
}

std::shared_ptr<SvmAllocation> find_svm(const void* address) {
    const auto lock = lock_objects();
    const auto after = registry().svm_by_start.upper_bound(address_of(address));
    if (after == registry().svm_by_start.begin()) return nullptr;
    const auto& [start, allocation] = *std::prev(after);
    return address_of(address) - start < allocation->size ? allocation : nullptr;
}

void add_object(const std::shared_ptr<Object>& object) {
    std::shared_ptr<Object> replaced;
    const auto lock = lock_objects();
    object->created_at = ++registry().clock;
    object->process = registry().process;
    for (const auto& parent : object->parents) ++parent->keepers;
    if (object->type == ObjectType::svm) {
        add_svm(std::static_pointer_cast<SvmAllocation>(object));
    } else {
        replaced = std::exchange(registry().by_handle[object->handle], object);
    }
}

void add_parent(Object& object, const std::shared_ptr<Object>& parent) {
    const auto lock = lock_objects();
    object.parents.push_back(parent);
    ++parent->keepers;
}

void mark_used(Object& object) {
    object.used_at.store(registry().clock, std::memory_order_relaxed);
}

bool release_reference(const std::shared_ptr<Object>& object) {
    if (object->tracking == Tracking::permanent) return true;
    const channel::CallStack stack =
        object->references == 1 ? channel::CallStack::here() : channel::CallStack{};
    Objects litter;
    const auto lock = lock_objects();
    if (object->references == 0) return object->tracking == Tracking::adopted;
    if (--object->references == 0) object->released = stack;
    bury_if_unheld(object, litter);
    return true;
}

void add_keeper(Object& object) {
    const auto lock = lock_objects();
    ++object.keepers;
}

void remove_keeper(const std::shared_ptr<Object>& object) {
    Objects litter;
    const auto lock = lock_objects();
    --object->keepers;
    bury_if_unheld(object, litter);
}

Objects objects_held() {
    Objects held;
    const auto lock = lock_objects();
    const auto consider = [&](const std::shared_ptr<Object>& object) {
        if (object->tracking == Tracking::counted && object->references > 0 &&
            object->process == registry().process) {
            held.push_back(object);
        }
    };
    for (const auto& entry : registry().by_handle) consider(entry.second);
    for (const auto& entry : registry().svm_by_start) consider(entry.second);
    return held;
}

std::shared_ptr<const Code> code_of(const Program& program) {
    const auto lock = lock_objects();
    return program.code;
}

}  // namespace clarion::intercept
