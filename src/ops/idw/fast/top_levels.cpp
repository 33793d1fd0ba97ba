#include "ops/idw/fast/top_levels.hpp"

#include <clarion/detail/host_memory.hpp>

#include "ops/idw/blocks.hpp"

#include <cstdint>
#include <random>

namespace clarion::detail::shepard::fast {
namespace {

constexpr std::size_t least_samples = 1 << 17;
constexpr std::size_t pick_count = 4096;
constexpr std::size_t most_picks_in_cell = 96;
constexpr std::size_t most_levels = 16;  // With so few picks, 16 bits then number the cuts.

/// A node of the picks' tree. Its leaves are the cells that samples are sorted into.
struct Cut : KdNode {
    std::uint32_t axis = 0;
    std::array<std::uint32_t, 2> to_child{};  ///< 0 in a leaf.
    double pivot = 0;
    std::size_t number = 0;
    std::size_t depth = 0;
};

template <class PlaceOf>
std::vector<Cut> find_cuts(const Space& space, std::size_t count, const PlaceOf& place_of) {
    // At even steps they could all lie in one column of a lattice.
    std::minstd_rand random;
    std::vector<Entry> picks(pick_count);
    for (std::size_t pick = 0; pick < pick_count; ++pick)
        picks[pick].position = place_of(pick * count / pick_count + random() % (count / pick_count));
    const auto split = [&](const KdSubtree& tree, Cut& cut) -> std::size_t {
        cut.depth = tree.depth;
        if (tree.entries.size() <= most_picks_in_cell || tree.depth == most_levels) return 0;
        const Region region = space.region(bounds_of(tree.entries));
        cut.axis = static_cast<std::uint32_t>(region.longest_axis());
        cut.pivot = region.centre(cut.axis);
        cut.number = tree.number;
        const std::size_t lower = move_below_first(tree.entries, cut.axis, cut.pivot);
        return lower == tree.entries.size() ? 0 : lower;
    };
    std::vector<Cut> cuts = build_kd_tree<Cut>(picks, split, pick_count);
    for (Cut& cut : cuts) cut.to_child = {std::min(cut.to_second, 1U), cut.to_second};
    return cuts;
}

/// Finds the leaves that hold the places from `first` on. Several go down together, since each step of one
/// must wait for its last.
template <class PlaceOf>
void find_cells(std::span<const Cut> cuts, const PlaceOf& place_of, std::size_t first,
                std::span<std::uint16_t> cells) {
    constexpr std::size_t together = 16;
    const std::size_t levels = std::ranges::max(cuts, {}, &Cut::depth).depth;
    for (std::size_t start = 0; start < cells.size(); start += together) {
        const std::size_t count = std::min(together, cells.size() - start);
        std::array<Point, together> places;
        std::array<std::size_t, together> nodes{};
        for (std::size_t one = 0; one < count; ++one) places[one] = place_of(first + start + one);
        for (std::size_t level = 0; level < levels; ++level) {
            for (std::size_t one = 0; one < count; ++one) {
                const Cut& cut = cuts[nodes[one]];
                nodes[one] += cut.to_child[places[one][cut.axis] < cut.pivot ? 0 : 1];
            }
        }
        for (std::size_t one = 0; one < count; ++one)
            cells[start + one] = static_cast<std::uint16_t>(nodes[one]);
    }
}

}  // namespace

TopLevels::TopLevels(const Space& space, std::span<const double> coordinates,
                     std::span<const std::size_t> rows, std::span<Entry> entries) {
    const auto place_of = [&](std::size_t index) {
        return space.convert(point_at(coordinates, space.dimensions(), rows[index]));
    };
    const std::size_t count = rows.size();
    const std::vector<Cut> cuts =
        count < least_samples ? std::vector<Cut>(1) : find_cuts(space, count, place_of);
    // Every thread writes to every page, and would otherwise fault each in beside the others.
    prefault(std::as_writable_bytes(entries));
    const std::vector<std::size_t> starts = sort_by_cell(
        count, cuts.size(),
        [&](std::size_t first, std::span<std::uint16_t> cells) { find_cells(cuts, place_of, first, cells); },
        [&](std::size_t index, std::size_t position) {
            entries[position] = {place_of(index), rows[index]};
        });
    for (std::size_t node = 0; node < cuts.size(); ++node) {
        if (cuts[node].to_second != 0)
            in_first_[cuts[node].number] = starts[node + cuts[node].to_second] - starts[node];
    }
}

std::size_t TopLevels::in_first(const KdSubtree& tree) const {
    const auto found = tree.depth < most_levels ? in_first_.find(tree.number) : in_first_.end();
    return found == in_first_.end() ? 0 : found->second;
}

}  // namespace clarion::detail::shepard::fast
