#include "ops/idw/search/balanced_tree.hpp"

#include "ops/common/parallel.hpp"
#include "ops/idw/search/search_plan.hpp"

#include <bit>

namespace clarion::detail::shepard {
namespace {

constexpr std::size_t most_in_leaf = 16;
constexpr std::size_t least_for_a_thread = 1 << 14;

std::vector<Entry> sites_of(const Job& job, const Measure& measure) {
    std::vector<Entry> entries(job.rows.size());
    in_parallel(entries.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            entries[index] = {measure.site(job.place(index)), index};
        }
    });
    return entries;
}

/// As move_lowest_first(), whose unpredictable branches would take most of the time to build a tree.
void quickselect(std::span<Entry> entries, std::size_t axis, std::size_t count) {
    const auto coordinate = [axis](const Entry& entry) { return entry.position[axis]; };
    for (int poor_pivots = 0; count != 0 && count != entries.size() && poor_pivots < 6;) {
        const double first = coordinate(entries.front());
        const double last = coordinate(entries.back());
        const double pivot = std::min(
            std::max(coordinate(entries[entries.size() / 2]), std::min(first, last)), std::max(first, last));
        const std::size_t lower = move_below_first(entries, axis, pivot);
        const std::size_t before = entries.size();
        if (count < lower) {
            entries = entries.first(lower);
        } else {
            entries = entries.subspan(lower);
            count -= lower;
        }
        if (entries.size() == before) break;
        if (entries.size() > before - before / 16) ++poor_pivots;
    }
    if (count != 0) move_lowest_first(entries, axis, count);
}

}  // namespace

BalancedTree::BalancedTree(const Job& job, const Measure& measure)
    : entries_(sites_of(job, measure)),
      coincident_(job, entries_),
      merges_coincident_(!coincident_.empty() && neighbour_limit(job) == 0) {
    if (!coincident_.empty()) {
        const std::size_t kept = std::max<std::size_t>(1, neighbour_limit(job));
        std::erase_if(entries_, [&](const Entry& entry) { return coincident_.rank(entry.index) >= kept; });
    }
    if (measure.on_sphere()) {
        in_parallel(entries_.size(), [&](std::size_t begin, std::size_t end) {
            for (Entry& entry : std::span(entries_).subspan(begin, end - begin)) {
                entry.position = measure.position(entry.position);
            }
        });
    }
    while (entries_.size() > most_in_leaf * leaf_count()) ++depth_;
    boxes_.resize(2 * leaf_count());
    oriented_boxes_.resize(boxes_.size());
    const double slack = measure.on_sphere() ? position_slack : 0;
    std::vector<KdNode> nodes;
    build_kd_tree({entries_, host_threads()}, least_for_a_thread, nodes,
                  [&](const KdSubtree& tree, KdNode&) { return split(tree.entries, tree.number, slack); });
}

std::span<const Entry> BalancedTree::entries_of(std::size_t node) const {
    const std::size_t level = std::bit_width(node) - 1;
    const std::uint64_t across = node - (std::size_t{1} << level);
    const std::size_t begin = across * entries_.size() >> level;
    const std::size_t end = (across + 1) * entries_.size() >> level;
    return entries().subspan(begin, end - begin);
}

std::size_t BalancedTree::split(std::span<Entry> own, std::size_t node, double slack) {
    const Box box = bounds_of(own);
    boxes_[node] = widened(box, slack);
    if (const auto oriented = oriented_box_around(own, box, slack, oriented_box(node / 2))) {
        oriented_boxes_[node] = std::make_unique<OrientedBox>(*oriented);
    }
    if (node >= leaf_count()) return 0;
    const std::size_t count = entries_of(2 * node).size();
    quickselect(own, box.longest_axis(), count);
    return count;
}

}  // namespace clarion::detail::shepard
