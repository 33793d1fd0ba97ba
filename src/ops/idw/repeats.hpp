#pragma once

#include "ops/idw/blocks.hpp"
#include "ops/idw/places.hpp"

#include <bit>
#include <cstdint>
#include <vector>

namespace clarion::detail::shepard {

/// A site that equals an earlier one, and the first that it equals.
struct Repeat {
    std::uint32_t first;
    std::uint32_t index;
};

inline std::uint32_t hash_of(const Point& site) {
    std::uint64_t hash = 0;
    for (const double coordinate : site) {
        hash ^= std::bit_cast<std::uint64_t>(coordinate);
        hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15;
    }
    return static_cast<std::uint32_t>(hash >> 32);
}

struct HashedSite {
    std::uint32_t index;
    std::uint32_t hash;
};

/// Through a hash table with open addressing. The hash spares most looks at another sample's site.
template <class SiteOf>
std::vector<Repeat> repeats_among(std::span<const HashedSite> sites, const SiteOf& site_of) {
    constexpr std::uint32_t unused = std::numeric_limits<std::uint32_t>::max();
    std::vector<HashedSite> table(std::bit_ceil(3 * sites.size()), {unused, 0});
    std::vector<Repeat> repeats;
    for (const auto& [index, hash] : sites) {
        std::size_t at = hash & (table.size() - 1);
        while (table[at].index != unused &&
               (table[at].hash != hash || site_of(table[at].index) != site_of(index)))
            at = (at + 1) & (table.size() - 1);
        if (table[at].index == unused) {
            table[at] = {index, hash};
        } else {
            repeats.push_back({table[at].index, index});
        }
    }
    return repeats;
}

/// Calls `join(first, index)` on this thread for each of `count` sites that equals an earlier one, in rising
/// order of `index` for each `first`. `site_of(index)` gives a Measure::site(), to several threads at once.
template <class SiteOf, class Join>
void for_each_coincident(std::size_t count, const SiteOf& site_of, const Join& join) {
    // The high bits of the hash cut the sites into shards, whose tables fit in a core's cache.
    std::vector<std::vector<Repeat>> shards(std::clamp<std::size_t>(count / light_block, 1, 256));
    const UnfilledArray<std::uint32_t> hashes(count);
    const UnfilledArray<HashedSite> sorted(count);
    const auto find_shards = [&](std::size_t index, std::span<std::uint16_t> cells) {
        for (std::uint16_t& shard : cells) {
            const std::uint64_t hash = hashes.all()[index] = hash_of(site_of(index));
            shard = static_cast<std::uint16_t>(hash * shards.size() >> 32);
            ++index;
        }
    };
    const std::vector<std::size_t> starts =
        sort_by_cell(count, shards.size(), find_shards, [&](std::size_t index, std::size_t position) {
            sorted.all()[position] = {static_cast<std::uint32_t>(index), hashes.all()[index]};
        });
    for_each_task(shards.size(), [&](std::size_t shard) {
        shards[shard] = repeats_among(sorted.all().first(starts[shard + 1]).subspan(starts[shard]), site_of);
    });
    for (const std::vector<Repeat>& repeats : shards) {
        for (const auto& [first, index] : repeats) join(first, index);
    }
}

}  // namespace clarion::detail::shepard
