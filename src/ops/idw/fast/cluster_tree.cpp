#include "ops/idw/fast/cluster_tree.hpp"

#include "ops/idw/merged_samples.hpp"
#include "ops/idw/partition.hpp"

#include <algorithm>
#include <future>

namespace clarion::detail::shepard::fast {

Entries make_entries(const Space& space, std::span<const double> coordinates,
                     std::span<const std::size_t> numbers) {
    Entries entries(numbers.empty() ? coordinates.size() / space.dimensions() : numbers.size());
    in_parallel(entries.all().size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t position = begin; position < end; ++position) {
            const std::size_t index = numbers.empty() ? position : numbers[position];
            entries.all()[position] = {space.convert(point_at(coordinates, space.dimensions(), index)),
                                       index};
        }
    });
    return entries;
}

Box bounds_of(std::span<const Entry> entries) {
    Box box;
    for (const Entry& entry : entries) box.add(entry.place);
    return box;
}

std::size_t halve(std::span<Entry> entries, const Region& region, std::size_t depth) {
    constexpr std::size_t deepest = 96;
    const std::size_t axis = region.longest_axis();
    const auto coordinate = [axis](const Entry& entry) { return entry.place[axis]; };
    if (depth < deepest) {
        const std::size_t lower = move_below_first(entries, region.centre(axis), coordinate);
        if (lower != 0 && lower != entries.size()) return lower;
    }
    std::ranges::nth_element(entries, entries.begin() + std::ssize(entries) / 2, {}, coordinate);
    return entries.size() / 2;
}

ClusterTree::ClusterTree(const Job& job, const Plan& plan, const Space& space)
    : plan_(plan),
      space_(space),
      entries_(make_entries(space, job.samples.coordinates,
                            job.leave_one_out ? MergedSamples::of(job).rows() : job.rows)),
      source_count_(entries_.all().size()) {
    grow(entries_.all(), 0, 2 * host_threads(), nodes_);
    assign_proxies(0);
}

void ClusterTree::grow(std::span<Entry> entries, std::size_t depth, std::size_t threads,
                       std::vector<Node>& nodes) const {
    constexpr std::size_t least_for_a_thread = 1 << 15;
    const std::size_t own = nodes.size();
    nodes.push_back({space_.region(bounds_of(entries)),
                     static_cast<std::uint32_t>(entries.data() - entries_.all().data()),
                     static_cast<std::uint32_t>(entries.size())});
    if (entries.size() <= plan_.leaf_samples) return;

    const std::size_t lower = halve(entries, nodes[own].region, depth);
    std::future<std::vector<Node>> upper;
    if (threads > 1 && std::min(lower, entries.size() - lower) >= least_for_a_thread) {
        threads /= 2;
        upper = in_background([=, this] {
            std::vector<Node> subtree;
            grow(entries.subspan(lower), depth + 1, threads, subtree);
            return subtree;
        });
    }
    grow(entries.first(lower), depth + 1, threads, nodes);
    nodes[own].to_second = static_cast<std::uint32_t>(nodes.size() - own);
    if (upper.valid()) {
        const std::vector<Node> subtree = upper.get();
        nodes.insert(nodes.end(), subtree.begin(), subtree.end());
    } else {
        grow(entries.subspan(lower), depth + 1, threads, nodes);
    }
}

// Gives the fewest sources that stand for the node. Above the lowest proxies each set takes the place of more
// than itself, which bounds their number however lopsided the tree.
std::size_t ClusterTree::assign_proxies(std::size_t index) {
    Node& node = nodes_[index];
    if (node.is_leaf()) return node.count;
    const std::size_t sources_before = source_count_;
    const std::size_t sources = assign_proxies(index + 1) + assign_proxies(index + node.to_second);
    node.has_proxies_below = source_count_ != sources_before;
    if (sources <= plan_.most_bare_samples * (node.has_proxies_below ? 2 : 1)) return sources;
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
            double distance = space_.distance(place, entry.place);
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
