// Memory that a Context keeps, and lends again.

#include <new>

#include "runtime/context_state.hpp"
#include "runtime/memory/sub_buffers.hpp"

namespace clarion {

detail::Memory Context::lend_on_device(std::string_view name, std::size_t count, std::size_t size) const {
    detail::require_unforked();
    const std::scoped_lock lock(state_->mutex);
    detail::Memory& kept = state_->scratch[std::string(name)].on_device;
    if (count == 0 || !kept.is_only_copy()) return detail::Memory::allocate(queue(), count, size);
    if (kept.size() / size < count) {
        kept = {};  // The device may not have room for both.
        kept = detail::Memory::allocate(queue(), count, size);
    }
    return kept.first(count * size);
}

detail::Memory Context::recycle(std::size_t count, std::size_t size) const {
    constexpr std::size_t most_blocks = 16;
    const std::size_t most_bytes = device().global_memory / 64;
    if (count == 0 || count > most_bytes / size) return detail::Memory::allocate(queue(), count, size);
    detail::require_unforked();
    const std::scoped_lock lock(state_->mutex);
    std::vector<detail::Memory>& kept = state_->recyclable;
    std::size_t bytes = count * size;
    for (const detail::Memory& block : kept) {
        if (block.size() == count * size && block.is_only_copy() && !detail::is_retained(block.handle()))
            return block;
        bytes += block.size();
    }
    while (kept.size() >= most_blocks || bytes > most_bytes) {
        bytes -= kept.front().size();
        kept.erase(kept.begin());
    }
    return kept.emplace_back(detail::Memory::allocate(queue(), count, size));
}

std::shared_ptr<void> Context::lend_on_host(std::string_view name, std::size_t count,
                                            std::size_t size) const {
    constexpr std::size_t most_kept = std::size_t{1} << 30U;
    if (count > SIZE_MAX / size) throw std::bad_array_new_length();
    const auto fresh = [&] {
        return std::shared_ptr<void>(operator new(count* size), [](void* block) { operator delete(block); });
    };
    detail::require_unforked();
    const std::scoped_lock lock(state_->mutex);
    detail::ContextState::Scratch& kept = state_->scratch[std::string(name)];
    if (count * size > most_kept || kept.on_host.use_count() > 1) return fresh();
    if (kept.host_size < count * size) {
        kept.on_host = fresh();
        kept.host_size = count * size;
    }
    return kept.on_host;
}

}  // namespace clarion
