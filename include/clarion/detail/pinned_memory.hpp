#pragma once

#include <clarion/event.hpp>

#include <cstddef>
#include <memory>

namespace clarion::detail {

/// The untyped bytes behind a Pinned.
class PinnedMemory {
public:
    struct State;

    PinnedMemory() = default;
    PinnedMemory(std::shared_ptr<Queue> queue, std::size_t count, std::size_t element_size);

    [[nodiscard]] std::size_t size() const noexcept { return state_ ? size_ : 0; }
    [[nodiscard]] std::size_t offset() const noexcept { return offset_; }
    [[nodiscard]] State* state() const noexcept { return state_.get(); }

    [[nodiscard]] std::byte* host(const Poll& poll) const;
    [[nodiscard]] PinnedMemory slice(std::size_t first, std::size_t count, std::size_t element_size) const;
    void require_elements(std::size_t size, std::size_t alignment) const;

private:
    std::shared_ptr<State> state_;
    std::size_t offset_ = 0;
    std::size_t size_ = 0;
};

}  // namespace clarion::detail
