#pragma once

// What one request costs a GPU.

#include <cstdint>
#include <span>

namespace clarion::tools::profile::lines {

struct RequestCost {
    std::uint64_t actual = 0;
    std::uint64_t ideal = 0;  ///< The least that the same bytes could take.
};

// Each active lane takes `size` bytes from its address. These two sort the addresses.

/// The aligned blocks of 32 bytes that are touched.
RequestCost count_sectors(std::span<std::uint64_t> addresses, std::uint64_t size);

/// The most distinct words that one of 32 banks of four bytes has to serve.
RequestCost count_passes(std::span<std::uint64_t> addresses, std::uint64_t size);

/// Whether at least half of the lanes have their neighbour's address.
bool are_mostly_shared(std::span<const std::uint64_t> addresses);

/// The distance between most neighbours, of those whose addresses differ; 0 where there is no such one.
std::int64_t stride_of(std::span<const std::uint64_t> addresses);

}  // namespace clarion::tools::profile::lines
