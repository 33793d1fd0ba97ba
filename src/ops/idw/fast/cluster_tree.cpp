#include "ops/idw/fast/cluster_tree.hpp"

#include "ops/idw/merged_samples.hpp"

namespace clarion::detail::shepard::fast {

std::size_t halve(std::span<Entry> entries, const Region& region, std::size_t depth) {
    constexpr std::size_t deepest = 96;
    const std::size_t axis = region.longest_axis();
    if (depth < deepest) {
        const std::size_t lower = move_below_first(entries, axis, region.centre(axis));
        if (lower != 0 && lower != entries.size()) return lower;
    }
    return move_lowest_first(entries, axis, entries.size() / 2);
}

ClusterTree::ClusterTree(const Job& job, const Plan& plan, const Space& space) : plan_(plan), space_(space) {
    const std::span<const std::size_t> rows = job.leave_one_out ? MergedSamples::of(job).rows() : job.rows;
    entries_ = Entries(rows.size());
    source_count_ = rows.size();
    const TopLevels top(space, job.samples.coordinates, rows, entries_.all());
    const auto split = [&](const KdSubtree& tree, Node& node) {
        node.first = static_cast<std::uint32_t>(tree.entries.data() - entries().data());
        node.count = static_cast<std::uint32_t>(tree.entries.size());
        if (const std::size_t in_first = top.in_first(tree); in_first != 0) return in_first;
        node.region = space_.region(bounds_of(tree.entries));
        return node.count <= plan_.leaf_samples ? 0 : halve(tree.entries, node.region, tree.depth);
    };
    nodes_ = build_kd_tree<Node>(entries_.all(), split);
    join_regions(0, top, {entries_.all()});
    assign_proxies(0);
}

// The nodes of the top levels get their regions from their children's.
void ClusterTree::join_regions(std::size_t index, const TopLevels& top, const KdSubtree& tree) {
    const std::size_t in_first = top.in_first(tree);
    if (in_first == 0) return;
    Node& node = nodes_[index];
    const auto [first, second] = tree.children(in_first);
    join_regions(index + 1, top, first);
    join_regions(index + node.to_second, top, second);
    node.region = space_.region(joined(node.children()[0]->region.box, node.children()[1]->region.box));
}

// Gives the fewest sources that can stand for the node. A node above others with proxies gets its own only in
// place of twice as many sources, which bounds their total however lopsided the tree.
std::size_t ClusterTree::assign_proxies(std::size_t index) {
    Node& node = nodes_[index];
    if (node.is_leaf()) return node.count;
    const std::size_t sources_before = source_count_;
    const std::size_t sources = assign_proxies(index + 1) + assign_proxies(index + node.to_second);
    node.has_proxies_below = source_count_ != sources_before;
    if (sources <= plan_.most_direct_samples * (node.has_proxies_below ? 2 : 1)) return sources;
    node.proxies = static_cast<std::uint32_t>(source_count_);
    source_count_ += plan_.proxies;
    return plan_.proxies;
}

double ClusterTree::nearest_bound(const Region& region, bool two_samples) const {
    std::array<double, 2> nearest{Box::far, Box::far};
    const auto wanted = std::span(nearest).first(two_samples ? 2 : 1);
    search(root(), space_.region(Point{region.centre(0), region.centre(1), region.centre(2)}), region.radius,
           wanted);
    // A great circle near the antipode comes out up to a millionth of a degree short.
    return (wanted.back() + region.radius) * (1 + 1e-7);
}

// Keeps `nearest` in rising order, and skips what could improve it by no more than `slack`.
void ClusterTree::search(const Node& node, const Region& place, double slack,
                         std::span<double> nearest) const {
    if (node.is_leaf()) {
        for (const Entry& entry : entries().subspan(node.first, node.count)) {
            double distance = space_.distance(place, entry.position);
            for (double& kept : nearest) {
                if (distance < kept) std::swap(distance, kept);
            }
        }
        return;
    }
    const auto children = node.children();
    const std::array gaps{space_.gap(place, children[0]->region), space_.gap(place, children[1]->region)};
    const std::size_t nearer = gaps[1] < gaps[0] ? 1 : 0;
    for (const std::size_t child : {nearer, 1 - nearer}) {
        if (gaps[child] + slack < nearest.back()) search(*children[child], place, slack, nearest);
    }
}

}  // namespace clarion::detail::shepard::fast
