#pragma once

#include <clarion/buffer.hpp>
#include <clarion/detail/pinned_memory.hpp>

#include <span>
#include <utility>

namespace clarion {

/// Host memory that a device reaches by itself, made by Context::pinned(): the host's end of a
/// Context::copy(). Copies and slices share it, and dropping the last waits for the transfers that use it.
template <Element T>
class Pinned {
public:
    using value_type = T;

    Pinned() = default;
    /// For the library's own use. Call Context::pinned().
    explicit Pinned(detail::PinnedMemory memory) : memory_(std::move(memory)) {
        memory_.require_elements(sizeof(T), alignof(T));
    }

    /// The number of elements.
    [[nodiscard]] std::size_t size() const noexcept { return memory_.size() / sizeof(T); }
    /// Whether there are no elements.
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }

    /// Waits for the transfers that use these elements, and gives them. Ask again after each copy().
    [[nodiscard]] std::span<T> host(const Poll& poll = {}) const {
        return {reinterpret_cast<T*>(memory_.host(poll)), size()};
    }

    /// `count` of these elements from `first` on, whose host() waits for no transfer of the others.
    [[nodiscard]] Pinned slice(std::size_t first, std::size_t count) const {
        return Pinned(memory_.slice(first, count, sizeof(T)));
    }

    /// The same bytes under another element type.
    template <Element U>
    [[nodiscard]] Pinned<U> as() const {
        return Pinned<U>(memory_);
    }

private:
    friend class Context;

    detail::PinnedMemory memory_;
};

}  // namespace clarion
