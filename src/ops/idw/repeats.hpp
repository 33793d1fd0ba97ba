#pragma once

#include "ops/idw/places.hpp"

#include <bit>
#include <cstdint>
#include <vector>

namespace clarion::detail::shepard {

/// Calls `join(first, index)` for each of `count` sites that equals an earlier one, in rising order of
/// `index`. `site_of(index)` gives a Measure::site().
template <class SiteOf, class Join>
void for_each_coincident(std::size_t count, const SiteOf& site_of, const Join& join) {
    constexpr std::uint32_t unused = std::numeric_limits<std::uint32_t>::max();
    // Open addressing. Spare bits of the hash spare most looks at another sample's site.
    struct Slot {
        std::uint32_t index;
        std::uint32_t tag;
    };
    const auto bits = static_cast<int>(std::bit_width(count + count / 2));
    std::vector<Slot> table(std::size_t{1} << bits, {unused, 0});
    for (std::uint32_t index = 0; index < count; ++index) {
        const Point site = site_of(index);
        std::uint64_t hash = 0;
        for (const double coordinate : site) {
            hash ^= std::bit_cast<std::uint64_t>(coordinate);
            hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15;
        }
        const auto tag = static_cast<std::uint32_t>(hash);
        std::size_t at = hash >> (64 - bits);
        while (table[at].index != unused && (table[at].tag != tag || site_of(table[at].index) != site)) {
            at = (at + 1) & (table.size() - 1);
        }
        if (table[at].index == unused) {
            table[at] = {index, tag};
        } else {
            join(table[at].index, index);
        }
    }
}

}  // namespace clarion::detail::shepard
