#include <fmt/core.h>

#include "runtime/memory/memory_state.hpp"
#include "runtime/memory/pinned_state.hpp"

namespace clarion::detail {

PinnedMemory::PinnedMemory(std::shared_ptr<Queue> queue, std::size_t count, std::size_t element_size)
    : size_(count * element_size) {
    require_unforked();
    require_allocatable(queue->device(), count, element_size);
    if (count != 0) state_ = make_handle_owner<State>(std::move(queue), size_);
}

std::byte* PinnedMemory::host(const Poll& poll) const {
    if (size() == 0) return nullptr;
    require_unforked();
    Queue& queue = *state_->queue;
    for (const cl::Event& event : state_->log.events(queue, use_of(*this, true)))
        queue.wait(event(), 0, poll);
    return address_of(*this);
}

PinnedMemory PinnedMemory::slice(std::size_t first, std::size_t count, std::size_t element_size) const {
    require_inside("Pinned::slice", count, first, size() / element_size);
    PinnedMemory part = *this;
    part.offset_ += first * element_size;
    part.size_ = count * element_size;
    return part;
}

void PinnedMemory::require_elements(std::size_t size, std::size_t alignment) const {
    if (this->size() == 0) return;
    if (size_ % size == 0 && reinterpret_cast<std::uintptr_t>(address_of(*this)) % alignment == 0) return;
    throw ArgumentError(
        fmt::format("{} bytes of pinned memory from byte {} on are not a whole number of "
                    "{}-byte elements, aligned to {}",
                    size_, offset_, size, alignment));
}

}  // namespace clarion::detail
