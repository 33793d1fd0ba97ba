// Windows takes neither hint: its large pages need a privilege, and must be asked for at allocation.

#include "base/system/memory.hpp"

namespace clarion::base {

void populate(std::span<std::byte> /*memory*/) {}

void advise_huge_pages(std::span<std::byte> /*memory*/) {}

}  // namespace clarion::base
