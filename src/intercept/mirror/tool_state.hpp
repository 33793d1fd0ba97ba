#pragma once

#include <atomic>
#include <memory>
#include <utility>

namespace clarion::intercept {

/// What tools keep with an object: at most one value of each type, which lives as long as the object's
/// record. Any thread may ask for it, so a T that changes does its own locking.
class ToolState {
public:
    ToolState() = default;
    ToolState(const ToolState&) = delete;
    ToolState& operator=(const ToolState&) = delete;
    ~ToolState() {
        for (Entry* entry = first_; entry != nullptr;) delete std::exchange(entry, entry->next);
    }

    /// Null until state<T>() has made one.
    template <class T>
    [[nodiscard]] T* find_state() const {
        for (Entry* entry = first_; entry != nullptr; entry = entry->next) {
            if (entry->key == &key_of<T>) return &static_cast<EntryOf<T>*>(entry)->value;
        }
        return nullptr;
    }

    /// The first call makes it from the arguments.
    template <class T, class... Arguments>
    T& state(Arguments&&... arguments) const {
        if (T* found = find_state<T>()) return *found;
        auto made = std::make_unique<EntryOf<T>>(std::forward<Arguments>(arguments)...);
        do {
            made->next = first_;
            if (T* found = find_state<T>()) return *found;
        } while (!first_.compare_exchange_weak(made->next, made.get()));
        return made.release()->value;
    }

private:
    struct Entry {
        explicit Entry(const void* type) : key(type) {}
        virtual ~Entry() = default;

        const void* key;
        Entry* next = nullptr;
    };

    template <class T>
    struct EntryOf : Entry {
        template <class... Arguments>
        explicit EntryOf(Arguments&&... arguments)
            : Entry(&key_of<T>), value(std::forward<Arguments>(arguments)...) {}

        T value;
    };

    template <class T>
    static inline char key_of = 0;

    mutable std::atomic<Entry*> first_ = nullptr;
};

}  // namespace clarion::intercept
