#pragma once

#include <cstddef>
#include <span>
#include <utility>

namespace clarion::detail::shepard {

/// Moves the items whose key is below `pivot` before the others, and says how many those are. Swapping every
/// item is quicker than std::partition, whose branch cannot be predicted.
template <class Item, class Key>
std::size_t move_below_first(std::span<Item> items, double pivot, const Key& key) {
    std::size_t below = 0;
    for (Item& item : items) {
        const bool is_below = key(item) < pivot;
        std::swap(item, items[below]);
        below += static_cast<std::size_t>(is_below);
    }
    return below;
}

}  // namespace clarion::detail::shepard
