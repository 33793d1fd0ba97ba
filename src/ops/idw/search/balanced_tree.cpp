#include "ops/idw/search/balanced_tree.hpp"

#include "ops/idw/blocks.hpp"
#include "ops/idw/search/search_plan.hpp"

#include <bit>

namespace clarion::detail::shepard {
namespace {

constexpr std::size_t most_in_leaf = 16;

Entries sites_of(const Job& job, const Measure& measure) {
    Entries entries(job.rows.size());
    in_blocks(job.rows.size(), [&](std::size_t index, std::size_t end) {
        for (; index < end; ++index) entries.all()[index] = {measure.site(job.place(index)), index};
    });
    return entries;
}

}  // namespace

BalancedTree::BalancedTree(const Job& job, const Measure& measure)
    : memory_(sites_of(job, measure)),
      coincident_(job, entries_),
      merges_coincident_(!coincident_.empty() && neighbour_limit(job) == 0) {
    if (!coincident_.empty()) {
        const std::size_t kept = std::max<std::size_t>(1, neighbour_limit(job));
        const auto is_spare = [&](const Entry& entry) { return coincident_.rank(entry.index) >= kept; };
        entries_ = entries_.first(entries_.size() - std::ranges::remove_if(entries_, is_spare).size());
    }
    if (measure.on_sphere()) {
        in_blocks(entries_.size(), [&](std::size_t begin, std::size_t end) {
            for (Entry& entry : entries_.subspan(begin, end - begin)) {
                entry.position = measure.position(entry.position);
            }
        });
    }
    while (entries_.size() > most_in_leaf * leaf_count()) ++depth_;
    corners_ = UnfilledArray<Point>(4 * leaf_count());
    corners_.all()[0] = corners_.all()[1] = {};  // There is no node 0.
    oriented_boxes_.resize(2 * leaf_count());
    const double slack = measure.on_sphere() ? position_slack : 0;
    build_kd_tree<KdNode>(
        entries_, [&](const KdSubtree& tree, KdNode&) { return split(tree.entries, tree.number, slack); });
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
    const auto [low, high] = widened(box, slack);
    corners_.all()[2 * node] = low;
    corners_.all()[2 * node + 1] = high;
    if (const auto oriented = oriented_box_around(own, box, slack, oriented_box(node / 2))) {
        oriented_boxes_[node] = std::make_unique<OrientedBox>(*oriented);
    }
    if (node >= leaf_count()) return 0;
    return move_lowest_first(own, box.longest_axis(), entries_of(2 * node).size());
}

}  // namespace clarion::detail::shepard
