#include "tools/profile/lines/warp_model.hpp"

#include <algorithm>
#include <array>

namespace clarion::tools::profile::lines {

namespace {

constexpr std::uint64_t sector_size = 32;
constexpr std::uint64_t word_size = 4;
constexpr std::uint64_t banks = 32;

/// Calls `visit` with ranges of the aligned blocks that are touched, each block once.
template <class Visit>
void for_blocks(std::span<const std::uint64_t> sorted, std::uint64_t size, std::uint64_t block_size,
                Visit visit) {
    std::uint64_t end = 0;
    for (const std::uint64_t address : sorted) {
        const std::uint64_t begin = std::max(end, address / block_size);
        end = (address + size - 1) / block_size + 1;
        visit(begin, end);
    }
}

std::uint64_t count_blocks(std::span<const std::uint64_t> sorted, std::uint64_t size,
                           std::uint64_t block_size) {
    std::uint64_t count = 0;
    for_blocks(sorted, size, block_size,
               [&](std::uint64_t begin, std::uint64_t end) { count += end - begin; });
    return count;
}

std::uint64_t least_blocks(std::span<const std::uint64_t> sorted, std::uint64_t size,
                           std::uint64_t block_size) {
    return (count_blocks(sorted, size, 1) + block_size - 1) / block_size;
}

}  // namespace

RequestCost count_sectors(std::span<std::uint64_t> addresses, std::uint64_t size) {
    std::ranges::sort(addresses);
    return {count_blocks(addresses, size, sector_size), least_blocks(addresses, size, sector_size)};
}

RequestCost count_passes(std::span<std::uint64_t> addresses, std::uint64_t size) {
    std::ranges::sort(addresses);
    std::array<std::uint64_t, banks> words{};
    for_blocks(addresses, size, word_size, [&](std::uint64_t begin, std::uint64_t end) {
        for (std::uint64_t word = begin; word < end; ++word) ++words[word % banks];
    });
    return {std::ranges::max(words), least_blocks(addresses, size, banks * word_size)};
}

bool are_mostly_shared(std::span<const std::uint64_t> addresses) {
    std::size_t shared = 0;
    for (std::size_t lane = 1; lane < addresses.size(); ++lane)
        shared += addresses[lane] == addresses[lane - 1] ? 1 : 0;
    return 2 * shared >= addresses.size();
}

/// By Boyer and Moore's majority vote.
std::int64_t stride_of(std::span<const std::uint64_t> addresses) {
    const auto for_distances = [&](const auto& visit) {
        for (std::size_t lane = 1; lane < addresses.size(); ++lane) {
            if (addresses[lane] != addresses[lane - 1])
                visit(static_cast<std::int64_t>(addresses[lane] - addresses[lane - 1]));
        }
    };
    std::int64_t candidate = 0;
    int lead = 0;
    for_distances([&](std::int64_t distance) {
        if (lead == 0) candidate = distance;
        lead += distance == candidate ? 1 : -1;
    });
    lead = 0;
    for_distances([&](std::int64_t distance) { lead += distance == candidate ? 1 : -1; });
    return lead > 0 ? candidate : 0;
}

}  // namespace clarion::tools::profile::lines
