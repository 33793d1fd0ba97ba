#include "ops/idw/fast/patches.hpp"

#include <algorithm>

namespace clarion::detail::shepard::fast {
namespace {

/// Sides that are multiples of 8 fill vectors and warps.
std::size_t lower_half(std::size_t cells) {
    return cells > 8 ? round_up(cells / 2, 8) : cells / 2;
}

}  // namespace

Patches::Patches(const Places& targets, const Space& space) : targets_(targets), space_(space) {
    if (!is_grid()) entries_ = make_entries(space, targets.scattered());
}

std::vector<Patch> Patches::windows(std::size_t most_targets) const {
    std::vector<Patch> windows;
    const Box bounds{space_.convert(targets_.bounds().low), space_.convert(targets_.bounds().high)};
    std::vector<Patch> pending{{0, 0, targets_.width(), targets_.height(), 0, space_.region(bounds)}};
    while (!pending.empty()) {
        const Patch patch = pending.back();
        pending.pop_back();
        if (patch.size() <= most_targets) {
            windows.push_back(patch);
        } else {
            std::ranges::reverse_copy(split(patch), std::back_inserter(pending));
        }
    }
    return windows;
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
        box.add(space_.convert(targets_[target_at(patch.left, patch.top)]));
        box.add(
            space_.convert(targets_[target_at(patch.left + patch.width - 1, patch.top + patch.height - 1)]));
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
        targets_.read_axis(axis, down ? patch.top : patch.left, coordinates);
        for (double& coordinate : coordinates) coordinate = space_.convert(axis, coordinate);
    } else {
        std::ranges::transform(entries_.all().subspan(patch.left, patch.width), coordinates.begin(),
                               [axis](const Entry& entry) { return entry.position[axis]; });
    }
    return coordinates;
}

}  // namespace clarion::detail::shepard::fast
