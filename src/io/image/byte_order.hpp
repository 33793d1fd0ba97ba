#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <span>

namespace clarion::io {

/// Between the host's byte order and `order`, either way.
inline void reorder_bytes(std::span<std::byte> samples, std::size_t size, std::endian order) {
    if (order == std::endian::native || size == 1) return;
    for (std::byte* sample = samples.data(); sample != samples.data() + samples.size(); sample += size)
        std::reverse(sample, sample + size);
}

}  // namespace clarion::io
