#pragma once

#include <cstddef>
#include <span>

namespace clarion::detail {

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20U;

/// The part of a block that huge pages can hold. None of a small one, which malloc tends to reuse.
std::span<std::byte> whole_huge_pages(std::span<std::byte> memory);

}  // namespace clarion::detail
