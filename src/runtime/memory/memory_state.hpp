#pragma once

#include <clarion/detail/memory.hpp>

#include <atomic>

#include "runtime/memory/access_log.hpp"
#include "runtime/memory/sub_buffers.hpp"
#include "runtime/queue.hpp"

namespace clarion::detail {

/// A buffer of the driver's that is not a sub-buffer. Transfers name it with an offset, which may be any.
struct Allocation {
    Allocation(std::shared_ptr<Queue> owner, cl_mem made, std::size_t bytes)
        : queue(std::move(owner)), buffer(made), size(bytes) {}
    Allocation(const Allocation&) = delete;
    Allocation& operator=(const Allocation&) = delete;
    ~Allocation();

    std::shared_ptr<Queue> queue;
    cl::Buffer buffer;
    std::size_t size;
    const std::byte* host = nullptr;  ///< Null unless it lies over host memory.
    bool is_borrowed = false;
    bool is_adopted = false;
    bool is_writable = true;
    SubBuffers sub_buffers;
    AccessLog log;
};

/// Bytes of an Allocation, and the queue for their transfers.
struct Memory::State {
    State(std::shared_ptr<Allocation> allocation, std::shared_ptr<Queue> own_queue, std::size_t first,
          std::size_t bytes, cl_mem known);
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State();

    [[nodiscard]] Place place(std::size_t skipped = 0) const { return {whole->buffer(), offset + skipped}; }

    std::shared_ptr<Allocation> whole;
    std::shared_ptr<Queue> queue;
    std::size_t offset;
    std::size_t size;
    bool is_aligned;                     ///< Whether it can have a handle.
    mutable std::atomic<cl_mem> handle;  ///< A slice's sub-buffer is made at first need.
};

/// Of `bytes` from `skipped` on, in memory that was allocated.
inline Use use_of(const Memory& memory, bool writes, std::size_t skipped, std::size_t bytes) {
    const Memory::State& state = *memory.state();
    return {&state.whole->log, state.offset + skipped, state.offset + skipped + bytes, writes};
}

inline Use use_of(const Memory& memory, bool writes) {
    return use_of(memory, writes, 0, memory.size());
}

/// Throws an ArgumentError that names `call` unless these elements lie among `size`.
void require_inside(std::string_view call, std::size_t count, std::size_t first, std::size_t size);

/// Throws an ArgumentError unless the device takes an allocation of this size.
void require_allocatable(const Device& device, std::size_t count, std::size_t element_size);

/// Throws an ArgumentError that names `call` unless `queue` may use what `owner` made.
void require_same_context(std::string_view call, std::string_view what, const Queue& owner,
                          const Queue& queue);

/// Aligned memory for data on its way, which the queue keeps. Different numbers get different memory. For
/// Queue::exclusively().
Memory spare_memory(Queue& queue, std::size_t number, std::size_t bytes);

/// To the start of `to`, which is large enough and may overlap it.
Event copy_on_device(Queue& queue, const Memory& from, const Memory& to);

}  // namespace clarion::detail
