#include "ops/idw/search/host_search.hpp"

#include "ops/common/parallel.hpp"
#include "ops/idw/search/neighbourhood.hpp"
#include "ops/idw/search/search_plan.hpp"

#include <atomic>
#include <chrono>

namespace clarion::detail::shepard {
namespace {

/// Settles one target after another, on one thread.
class HostSearch {
public:
    HostSearch(const Job& job, const Measure& measure, const BalancedTree& tree)
        : job_(job), measure_(measure), tree_(tree), negligible_ratio_(negligible_ratio(job)) {}

    void settle(const Places& targets, std::size_t target, const Results& results) {
        const Point place = targets[target];
        site_ = measure_.site(place);
        position_ = measure_.position(site_);
        const std::size_t fewest = std::max<std::size_t>(1, job_.options.min_points);
        const bool limited = neighbour_limit(job_) != 0;
        find_nearest(limited ? neighbour_limit(job_) : fewest, limited);

        const auto write = [&](const auto& mean_of) {
            for (std::size_t column = 0; column < job_.columns.size(); ++column) {
                results.set(job_.result_index(target, column), mean_of(column));
            }
        };
        std::size_t count = 0;
        for (const Neighbour& neighbour : found_) count += multiplicity_of(neighbour.row);
        if (count < fewest) return write([](std::size_t) { return std::nan(""); });
        const Neighbour nearest = *std::min_element(found_.begin(), found_.end());
        if (nearest.key == 0 && job_.options.smoothing == 0) {
            return write([&](std::size_t column) { return tree_.coincident().mean(nearest.row, column); });
        }
        if (!limited) find_all_that_matter(squared_distance_to(nearest.row));
        for (Neighbour& neighbour : found_) {
            neighbour.squared_distance = squared_distance_to(neighbour.row);
            neighbour.multiplicity = multiplicity_of(neighbour.row);
        }
        write([&](std::size_t column) {
            for (Neighbour& neighbour : found_) {
                neighbour.value = tree_.merges_coincident() ? tree_.coincident().mean(neighbour.row, column)
                                                            : job_.value(neighbour.row, column);
            }
            return weighted_mean(found_, job_.options);
        });
    }

private:
    [[nodiscard]] std::size_t multiplicity_of(std::size_t index) const {
        return tree_.merges_coincident() ? tree_.coincident().count(index) : 1;
    }

    [[nodiscard]] Wide squared_distance_to(std::size_t index) const {
        return measure_.squared_distance(site_, measure_.site(job_.place(index)));
    }

    /// Keeps them as a heap, with the farthest in front.
    void find_nearest(std::size_t count, bool ties_matter) {
        found_.clear();
        reach_ = measure_.radius_key();
        visit(1, [&](const Neighbour& neighbour) {
            if (found_.size() == count) {
                if (!(neighbour < found_.front())) return;
                std::pop_heap(found_.begin(), found_.end());
                found_.pop_back();
            }
            found_.push_back(neighbour);
            std::push_heap(found_.begin(), found_.end());
            if (found_.size() < count) return;
            reach_ = found_.front().key == 0 && !ties_matter ? -1 : found_.front().key;
        });
    }

    void find_all_that_matter(Wide nearest) {
        found_.clear();
        reach_ = measure_.radius_key();
        // A ratio that is too great for a double is not too great for extended precision.
        if (negligible_ratio_ < std::numeric_limits<double>::max()) {
            const Wide squared_smoothing = Wide{job_.options.smoothing} * job_.options.smoothing;
            reach_ = std::min(reach_, measure_.key_bound(nearest * negligible_ratio_ +
                                                         squared_smoothing * (negligible_ratio_ - 1)));
        }
        visit(1, [&](const Neighbour& neighbour) { found_.push_back(neighbour); });
    }

    /// No sample of the node has a smaller key.
    [[nodiscard]] Wide least_key(std::size_t node) const {
        const OrientedBox* oriented = tree_.oriented_box(node);
        const Box box = oriented ? oriented->box : tree_.box(node);
        const Point position = oriented ? oriented->to_own_axes(position_) : position_;
        Wide sum = 0;
        for (std::size_t axis = 0; axis < position.size(); ++axis) {
            const Wide gap = std::max({box.low[axis] - position[axis], position[axis] - box.high[axis], 0.0});
            sum += gap * gap;
        }
        return sum * OrientedBox::shrinking;
    }

    /// Gives `take` the samples within reach, which it may shorten, with their indices for rows.
    template <class Take>
    void visit(std::size_t node, const Take& take) {
        if (node >= tree_.leaf_count()) {
            for (const auto& [position, index] : tree_.entries_of(node)) {
                const Wide key =
                    measure_.key(site_, measure_.on_sphere() ? measure_.site(job_.place(index)) : position);
                if (key <= reach_ && (key != 0 || !job_.leave_one_out)) take({key, index});
            }
            return;
        }
        const std::array keys{least_key(2 * node), least_key(2 * node + 1)};
        const std::size_t nearer = keys[1] < keys[0] ? 1 : 0;
        for (const std::size_t side : {nearer, 1 - nearer}) {
            if (keys[side] <= reach_) visit(2 * node + side, take);
        }
    }

    const Job& job_;
    const Measure& measure_;
    const BalancedTree& tree_;
    double negligible_ratio_;
    Point site_{};
    Point position_{};
    Wide reach_ = 0;
    std::vector<Neighbour> found_;
};

}  // namespace

void search_on_host(const Job& job, const Measure& measure, const BalancedTree& tree, const Batch& batch,
                    std::span<const std::size_t> targets) {
    using Clock = std::chrono::steady_clock;
    const std::size_t threads = std::min(host_threads(), targets.size());
    const std::size_t turn = std::clamp<std::size_t>((1 << 20) / job.rows.size(), 1, 16);
    std::atomic<std::size_t> next = 0;

    // What a target costs is unknown, so the threads stop by the clock to let the meter count.
    for (std::size_t done = 0; done < targets.size();) {
        const auto work = [&, pause = Clock::now() + std::chrono::milliseconds(50)](std::size_t /*thread*/) {
            HostSearch search(job, measure, tree);
            do {
                const std::size_t first = next.fetch_add(turn);
                if (first >= targets.size()) return;
                for (const std::size_t target :
                     targets.subspan(first, std::min(turn, targets.size() - first))) {
                    search.settle(batch.targets, target, batch.results);
                }
            } while (Clock::now() < pause);
        };
        for_each_task(threads, work);
        const std::size_t before = std::exchange(done, std::min(next.load(), targets.size()));
        batch.meter.add(static_cast<double>(done - before));
    }
}

}  // namespace clarion::detail::shepard
