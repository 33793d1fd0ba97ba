#include "ops/idw/fast/patches.hpp"

#include "ops/idw/blocks.hpp"

#include <algorithm>

namespace clarion::detail::shepard::fast {
namespace {

/// Sides that are multiples of 8 fill vectors and warps.
std::size_t lower_half(std::size_t cells) {
    return cells > 8 ? round_up(cells / 2, 8) : cells / 2;
}

}  // namespace

Patches::Patches(const Places& targets, const Space& space) : targets_(targets), space_(space) {
    if (is_grid()) return;
    entries_ = Entries(targets.size());
    in_blocks(targets.size(), [&](std::size_t index, std::size_t end) {
        for (; index < end; ++index) entries_.all()[index] = {space.convert(targets[index]), index};
    });
}

std::vector<Patch> Patches::cut(std::size_t most_targets) const {
    const Box bounds{space_.convert(targets_.bounds().low), space_.convert(targets_.bounds().high)};
    std::vector<Patch> pending{{{0, 0, targets_.width(), targets_.height()}, 0, space_.region(bounds)}};
    std::vector<Patch> patches;
    while (!pending.empty()) {
        std::vector<Patch> large;
        for (const Patch& patch : pending) (patch.size() > most_targets ? large : patches).push_back(patch);
        pending.resize(2 * large.size());
        // Splitting a grid moves nothing, and is not worth a thread.
        const auto split_some = [&](std::size_t index, std::size_t end) {
            for (; index < end; ++index) std::ranges::copy(split(large[index]), &pending[2 * index]);
        };
        in_blocks(large.size(), split_some, is_grid() ? light_block : 1);
    }
    std::ranges::sort(patches, {}, [](const Patch& patch) { return std::pair(patch.top, patch.left); });
    return patches;
}

std::array<Patch, 2> Patches::split(const Patch& patch) const {
    Patch lower = patch;
    ++lower.depth;
    Patch upper = lower;
    if (patch.height == 1 || (patch.width > 1 && patch.region.longest_axis() == 0)) {
        lower.width = is_grid()
                          ? lower_half(patch.width)
                          : halve(entries_.all().subspan(patch.left, patch.width), patch.region, patch.depth);
        upper.left += lower.width;
        upper.width -= lower.width;
    } else {
        lower.height = lower_half(patch.height);
        upper.top += lower.height;
        upper.height -= lower.height;
    }
    return {bounded(lower), bounded(upper)};
}

Patch Patches::bounded(Patch patch) const {
    Box box;
    if (is_grid()) {
        const auto cell = [&](std::size_t x, std::size_t y) {
            return space_.convert({targets_.centre(0, x), targets_.centre(1, y), 0});
        };
        box.add(cell(patch.left, patch.top));
        box.add(cell(patch.left + patch.width - 1, patch.top + patch.height - 1));
    } else {
        box = bounds_of(entries_.all().subspan(patch.left, patch.width));
    }
    patch.region = space_.region(box);
    return patch;
}

std::vector<double> Patches::coordinates(const Patch& patch, std::size_t axis) const {
    const bool down = is_grid() && axis == 1;
    std::vector<double> coordinates(down ? patch.height : patch.width);
    if (is_grid()) {
        std::size_t position = down ? patch.top : patch.left;
        for (double& coordinate : coordinates)
            coordinate = space_.convert(axis, targets_.centre(axis, position++));
    } else {
        std::ranges::transform(entries_.all().subspan(patch.left, patch.width), coordinates.begin(),
                               [axis](const Entry& entry) { return entry.position[axis]; });
    }
    return coordinates;
}

}  // namespace clarion::detail::shepard::fast
