#include "replay/group_sizes.hpp"

#include <algorithm>
#include <numeric>

namespace clarion::replay {

namespace {

// No device gains from larger groups, from smaller ones, or from rows too short for a vector.
constexpr std::int64_t largest_useful_group = 1024;
constexpr std::int64_t smallest_useful_group = 16;
constexpr std::int64_t shortest_useful_row = 4;

Sizes lengths_to_try(std::int64_t items, bool round_up, std::int64_t most) {
    Sizes lengths{1};
    for (std::int64_t power = 2; power <= most && power / 2 < items; power *= 2) {
        std::int64_t length = power;
        while (!round_up && items % length != 0) --length;
        if (length != lengths.back()) lengths.push_back(length);
    }
    return lengths;
}

std::int64_t items_in(const Sizes& group) {
    return std::accumulate(group.begin(), group.end(), std::int64_t{1}, std::multiplies());
}

}  // namespace

std::vector<Sizes> group_sizes_to_try(const Sizes& items, bool round_up, std::size_t most_items,
                                      const std::array<std::size_t, 3>& most_extent) {
    const std::int64_t most = std::min(static_cast<std::int64_t>(most_items), largest_useful_group);
    std::vector<Sizes> groups{{}};
    std::int64_t longest_row = 1;
    for (std::size_t axis = 0; axis < items.size(); ++axis) {
        const Sizes lengths = lengths_to_try(items[axis], round_up,
                                             std::min(most, static_cast<std::int64_t>(most_extent.at(axis))));
        if (axis == 0) longest_row = lengths.back();
        std::vector<Sizes> longer;
        for (const Sizes& group : groups) {
            for (const std::int64_t length : lengths) {
                if (items_in(group) * length <= most) longer.emplace_back(group).push_back(length);
            }
        }
        groups = std::move(longer);
    }
    std::erase_if(groups,
                  [&](const Sizes& group) { return group[0] < std::min(shortest_useful_row, longest_row); });
    const std::int64_t largest = items_in(std::ranges::max(groups, {}, items_in));
    std::erase_if(groups, [&](const Sizes& group) {
        return items_in(group) < std::min(smallest_useful_group, largest);
    });
    return groups;
}

}  // namespace clarion::replay
