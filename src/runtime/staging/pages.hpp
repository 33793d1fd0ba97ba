#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace clarion::detail {

/// The huge pages that start in some memory. Threads that first write to one at the same time each clear a
/// page of their own, and all but one throw theirs away. So one thread faults it in beforehand.
class HugePages {
public:
    static constexpr std::size_t page_bytes = std::size_t{2} << 20U;

    explicit HugePages(std::span<std::byte> memory);

    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    /// It changes no byte, so others may be using the page.
    void fault_in(std::size_t page) const;

private:
    std::byte* first_ = nullptr;
    std::size_t size_ = 0;
};

}  // namespace clarion::detail
