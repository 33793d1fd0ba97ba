#pragma once

#include <clarion/detail/flow.hpp>
#include <clarion/event.hpp>

#include <cstddef>
#include <memory>
#include <utility>

namespace clarion {
class Context;
}

namespace clarion::detail {

/// The untyped bytes behind a Buffer. Every size here is in bytes.
class Memory {
public:
    struct State;

    Memory() = default;
    /// With CL_MEM_ALLOC_HOST_PTR it is in the driver's own host memory, which is pinned for a device that
    /// copies.
    static Memory allocate(std::shared_ptr<Queue> queue, std::size_t count, std::size_t element_size,
                           cl_mem_flags flags = 0);
    static Memory borrow(std::shared_ptr<Queue> queue, const void* host, std::size_t size, bool writable);
    static Memory adopt(std::shared_ptr<Queue> queue, cl_mem handle);

    [[nodiscard]] std::size_t size() const noexcept { return state_ ? size_ : 0; }
    [[nodiscard]] cl_mem handle() const;
    [[nodiscard]] bool writable() const noexcept;

    /// Null if it was never allocated.
    [[nodiscard]] const State* state() const noexcept { return state_.get(); }

    /// Where kernels find borrowed memory. 0 for any other.
    [[nodiscard]] std::uintptr_t host_address() const noexcept;

    /// Whether there is no other copy of this, and no part of it.
    [[nodiscard]] bool is_only_copy() const noexcept;

    [[nodiscard]] Memory slice(std::size_t first, std::size_t count, std::size_t element_size) const;
    [[nodiscard]] Memory whole() const;
    [[nodiscard]] std::size_t offset() const noexcept;
    [[nodiscard]] Memory on(const Context& queue) const;
    [[nodiscard]] bool overlaps(const Memory& other) const noexcept;
    [[nodiscard]] bool coincides_with(const Memory& other) const noexcept;

    /// A copy that ends after `size` of these bytes. Unlike a slice, it has the same handle.
    [[nodiscard]] Memory first(std::size_t size) const;

    /// `count` rows that follow one another in the buffer and lie `host_stride` apart on the host.
    struct Rows {
        std::size_t length;
        std::size_t count;
        std::size_t host_stride;
    };

    void require_multiple_of(std::size_t element_size) const;
    void require_writable(const char* call) const;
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
    Memory(std::shared_ptr<const State> state, std::size_t size) : state_(std::move(state)), size_(size) {}

    std::shared_ptr<const State> state_;
    std::size_t size_ = 0;
};

}  // namespace clarion::detail
