#pragma once

#include <clarion/detail/flow.hpp>
#include <clarion/event.hpp>

#include <cstddef>
#include <memory>

namespace clarion::detail {

/// The untyped bytes behind a Buffer. Every size here is in bytes.
class Memory {
public:
    Memory() = default;
    /// With CL_MEM_ALLOC_HOST_PTR it is in the driver's own host memory, which is pinned for a device that
    /// copies.
    static Memory allocate(std::shared_ptr<Queue> queue, std::size_t count, std::size_t element_size,
                           cl_mem_flags flags = 0);
    static Memory borrow(std::shared_ptr<Queue> queue, const void* host, std::size_t size, bool writable);
    static Memory adopt(std::shared_ptr<Queue> queue, cl_mem handle);

    [[nodiscard]] std::size_t size() const noexcept { return state_ ? size_ : 0; }
    [[nodiscard]] cl_mem handle() const noexcept { return state_ ? state_->handle : nullptr; }
    [[nodiscard]] bool writable() const noexcept { return !state_ || state_->writable; }
    [[nodiscard]] const Queue* queue() const noexcept { return state_ ? state_->queue.get() : nullptr; }
    [[nodiscard]] std::uintptr_t host_address() const noexcept {
        return reinterpret_cast<std::uintptr_t>(state_ ? state_->host : nullptr);
    }

    /// Whether there is no other copy of this, and no first() of it.
    [[nodiscard]] bool is_only_copy() const noexcept { return state_.use_count() <= 1; }

    /// A copy that ends after `size` of these bytes.
    [[nodiscard]] Memory first(std::size_t size) const;

    /// `count` rows that follow one another in the buffer and lie `host_stride` apart on the host.
    struct Rows {
        std::size_t length;
        std::size_t count;
        std::size_t host_stride;
    };

    void require_multiple_of(std::size_t element_size) const;
    Event read(void* host, std::size_t count, std::size_t first, std::size_t element_size) const;
    Event write(const void* host, std::size_t count, std::size_t first, std::size_t element_size) const;
    /// `first` counts the flow's elements.
    Event read(const Flow& flow, std::size_t first) const;
    Event write(const Flow& flow, std::size_t first) const;
    Event read_rows(void* host, std::size_t host_size, Rows rows) const;
    Event write_rows(const void* host, std::size_t host_size, Rows rows) const;
    Event fill(const void* element, std::size_t element_size) const;
    Event copy_to(const Memory& destination) const;
    void sync_to_host() const;

private:
    struct State {
        std::shared_ptr<Queue> queue;
        cl_mem handle;
        bool writable;
        const void* host;  // Null unless the buffer lies over host memory.
        bool adopted = false;
    };

    Memory(State state, std::size_t size);
    void require_writable(const char* call) const;

    std::shared_ptr<const State> state_;
    std::size_t size_ = 0;
};

}  // namespace clarion::detail
