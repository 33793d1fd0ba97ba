#include "ops/idw/fast/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clarion::detail::shepard::fast {
namespace {

using Node = ClusterTree::Node;
using Nodes = std::vector<const Node*>;

constexpr double too_great = std::numeric_limits<double>::infinity();

std::uint32_t narrow(std::size_t number) {
    return static_cast<std::uint32_t>(number);
}

/// Runs of sources: the proxies of one node, or samples, which are joined where they follow one another.
class SourceList {
public:
    void add_proxies(std::size_t first, std::size_t count) {
        runs_.push_back({narrow(first), narrow(count)});
    }

    void add_samples(std::size_t first, std::size_t count) {
        if (runs_.empty() || runs_.back().first + runs_.back().count != first) {
            runs_.push_back({narrow(first), 0});
        }
        runs_.back().count += narrow(count);
    }

    void clear() { runs_.clear(); }
    [[nodiscard]] std::span<const SourceRun> runs() const { return runs_; }

private:
    std::vector<SourceRun> runs_;
};

/// Makes one patch's interaction list: the nodes of the cluster tree that it sums, as samples or as proxies.
class ListBuilder {
public:
    /// Every target of the patch has a sample within the smoothed distance `nearest`.
    ListBuilder(const Setting& setting, const Patch& patch, double nearest, double negligible_ratio,
                SourceList& list)
        : setting_(setting),
          region_(patch.region),
          targets_(patch.size()),
          negligible_distance_(nearest * negligible_ratio),
          allowed_(allowed_weight_error(setting.job.options.precision)),
          list_(list) {
        const Space& space = setting.space;
        if (space.is_sphere()) return;
        const double least =
            has_proxies() ? setting.chebyshev.least_clearance(region_.half_sides) : too_great;
        const double near = std::min(least, negligible_distance_);
        squared_near_gap_ = near * near - space.smoothing() * space.smoothing();
    }

    /// Lists what the patch's proxies can take, and leaves the rest in nodes of about the patch's size.
    void for_proxies(const Node& node, Nodes& rest) {
        // Most nodes are only handed on, which this tells without a root or a division.
        if (Space::squared_flat_gap(region_.box, node.region.box) < squared_near_gap_ && !is_too_large(node))
            return rest.push_back(&node);
        const std::optional<Errors> errors = errors_with(node);
        if (!errors) return;
        const bool patch_suits = has_proxies() && errors->of_patch <= allowed_;
        const bool node_errs_more = patch_suits && errors->of_node > errors->of_patch;
        if (patch_suits && errors->of_patch + errors->of_node <= allowed_) {
            list_.add_proxies(node.proxies, setting_.plan.proxies);
        } else if (node_errs_more && !node.has_proxies_below) {
            list_.add_samples(node.first, node.count);
        } else if (node_errs_more || (errors->of_node > allowed_ && is_too_large(node))) {
            for (const Node* child : node.children()) for_proxies(*child, rest);
        } else {
            rest.push_back(&node);
        }
    }

    /// Lists all of the node for the targets themselves.
    void for_targets(const Node& node) {
        const std::optional<Errors> errors = errors_with(node);
        if (!errors) return;
        if (errors->of_node <= allowed_) {
            list_.add_proxies(node.proxies, setting_.plan.proxies);
        } else if (!node.has_proxies_below) {
            list_.add_samples(node.first, node.count);
        } else {
            for (const Node* child : node.children()) for_targets(*child);
        }
    }

private:
    struct Errors {
        double of_patch;
        double of_node;
    };

    [[nodiscard]] bool has_proxies() const { return targets_ > setting_.plan.most_direct_targets; }

    /// Opening the lowest node with proxies means summing its samples, which pays only for a large patch.
    [[nodiscard]] bool is_too_large(const Node& node) const {
        if (node.is_leaf() || node.region.radius <= region_.radius) return false;
        return node.has_proxies_below || node.proxies == 0 || targets_ > 2 * node.count;
    }

    /// What proxies on either side would do to a weight; nothing where the node weighs too little to matter.
    [[nodiscard]] std::optional<Errors> errors_with(const Node& node) const {
        const Space& space = setting_.space;
        const double gap = space.gap(region_, node.region);
        const double smoothed_gap = space.smoothed(gap);
        if (smoothed_gap > negligible_distance_) return std::nullopt;
        // Proxies magnify the rounding of coordinates, and would hide the place that is to be left out. On
        // the sphere, rounding may leave a gap within one place, as between longitudes -10 and 350.
        const bool may_touch = gap <= (space.is_sphere() ? 1e-12 : 0);
        if (smoothed_gap < 8 * space.resolution() || (may_touch && setting_.job.leave_one_out)) {
            return Errors{too_great, too_great};
        }
        const Point clearance = space.clearance(region_, node.region, smoothed_gap);
        return Errors{
            setting_.chebyshev.error(region_.half_sides, clearance),
            node.proxies == 0 ? too_great : setting_.chebyshev.error(node.region.half_sides, clearance)};
    }

    const Setting& setting_;
    const Region& region_;
    std::size_t targets_;
    double negligible_distance_;
    double allowed_;
    double squared_near_gap_ = 0;  // A nearer node matters, and is too near for the patch's proxies.
    SourceList& list_;
};

template <std::floating_point Real>
class Scheduler {
public:
    Scheduler(const Setting& setting, const Patches& patches, const Patch& root)
        : setting_(setting), plan_(setting.plan), patches_(patches), root_(root) {
        // All samples together, this many times further off than the nearest, move a mean by 1/20 of the
        // bound.
        const Job& job = setting.job;
        const double share = error_bound(job.options.precision) / 20 / static_cast<double>(job.rows.size());
        if (plan_.approximate) negligible_ratio_ = std::pow(share, -1 / job.options.power);
    }

    Tables<Real> run() && {
        // The targets' coordinates come first, but are not in their order until the walk is over.
        const std::size_t down = patches_.is_grid() ? root_.height : root_.width;
        const bool third = setting_.space.is_sphere() || setting_.space.dimensions() == 3;
        targets_first_ = {0, root_.width, root_.width + down};
        tables_.coordinates.resize(targets_first_[2] + (third ? down : 0));
        visit(root_, {&setting_.tree.root()}, too_great, {});
        fill_target_coordinates();
        tables_.targets = root_.size();
        return std::move(tables_);
    }

private:
    /// The nearest enclosing patch with sums at its proxies, which the patches inside it inherit.
    struct Ancestor {
        ProxyBox<Real> box;
        Real scale = 0;
        std::uint32_t sums = nowhere;
        std::size_t ready_stage = 0;
    };

    void visit(const Patch& patch, const Nodes& candidates, double nearest, Ancestor ancestor) {
        const Space& space = setting_.space;
        // No bound is below the patch's radius, and one that scales weights by up to 2^8 more is as good.
        if (nearest > loosest_bound_ * patch.region.radius) {
            nearest = std::min(nearest, space.smoothed(setting_.tree.nearest_bound(
                                            patch.region, setting_.job.leave_one_out)));
        }
        nearest = std::max(nearest, space.resolution());
        // The nearest sample weighs at least 1, so that no power makes all weights vanish.
        const auto scale = static_cast<Real>(1 / (nearest * nearest));

        ListBuilder builder(setting_, patch, nearest, negligible_ratio_, list_);
        Nodes rest;
        list_.clear();
        if (plan_.approximate) {
            rest.reserve(2 * candidates.size());
            for (const Node* node : candidates) builder.for_proxies(*node, rest);
        } else {
            rest = candidates;
        }
        if (!list_.runs().empty()) ancestor = add_proxy_blocks(patch.region, scale, ancestor);

        std::size_t samples_left = 0;
        for (const Node* node : rest) samples_left += node->count;
        if (patch.size() > plan_.leaf_targets && patch.size() * samples_left > plan_.leaf_pairs) {
            for (const Patch& half : patches_.split(patch)) visit(half, rest, nearest, ancestor);
            return;
        }
        list_.clear();
        for (const Node* node : rest) builder.for_targets(*node);
        if (!plan_.defers_to_search || ancestor.sums != nowhere || lists_proxies())
            add_target_blocks(patch, scale, ancestor);
    }

    [[nodiscard]] bool is_proxies(const SourceRun& run) const {
        return run.first >= setting_.tree.entries().size();
    }

    [[nodiscard]] bool lists_proxies() const {
        return std::ranges::any_of(list_.runs(), [&](const SourceRun& run) { return is_proxies(run); });
    }

    Ancestor add_proxy_blocks(const Region& region, Real scale, const Ancestor& ancestor) {
        Block<Real> block{.scale = scale,
                          .points = tables_.add_proxies(setting_.space, setting_.chebyshev, region),
                          .saves_to = reserve_sums(plan_.proxies)};
        // Inheriting in a block of its own lets the lists of all depths run at once.
        std::size_t stage = 0;
        for (const auto& [first_run, end_run] : add_rounds()) {
            block.first_run = first_run;
            block.end_run = end_run;
            add_blocks(block, plan_.proxies, stage++);
            block.resumes_from = block.saves_to;
        }
        if (ancestor.sums != nowhere) {
            block.first_run = block.end_run;
            stage = std::max(stage, ancestor.ready_stage);
            add_blocks(inheriting(block, ancestor), plan_.proxies, stage++);
        }
        return {ProxyBox<Real>(region), scale, block.saves_to, stage};
    }

    void add_target_blocks(const Patch& patch, Real scale, const Ancestor& ancestor) {
        const std::size_t x = patch.left - root_.left;
        const std::size_t y = patch.top - root_.top;
        const std::size_t down = patches_.is_grid() ? y : x;
        Block<Real> block{
            .scale = scale,
            .points = {{narrow(x), narrow(targets_first_[1] + down), narrow(targets_first_[2] + down)},
                       narrow(patch.width),
                       patches_.is_grid() ? narrow(patch.height) : 0},
            .first_mean = narrow(y * root_.width + x),
            .mean_stride = narrow(root_.width)};
        const auto rounds = add_rounds();
        if (rounds.size() > 1) block.saves_to = reserve_sums(patch.size());
        for (std::size_t round = 0; round < rounds.size(); ++round) {
            std::tie(block.first_run, block.end_run) = rounds[round];
            if (round + 1 == rounds.size()) {
                block.saves_to = nowhere;
                add_blocks(inheriting(block, ancestor), patch.size(), std::max(round, ancestor.ready_stage));
            } else {
                add_blocks(block, patch.size(), round);
                block.resumes_from = block.saves_to;
            }
        }
    }

    [[nodiscard]] Block<Real> inheriting(Block<Real> block, const Ancestor& ancestor) const {
        block.box = ancestor.box;
        block.inherits_from = ancestor.sums;
        block.inherited_scale =
            static_cast<Real>(std::pow(double{ancestor.scale} / block.scale, setting_.job.options.power / 2));
        return block;
    }

    std::uint32_t reserve_sums(std::size_t points) {
        return narrow(std::exchange(tables_.saved_points, tables_.saved_points + points));
    }

    /// Adds the list to the table in one or more rounds, each short enough for one work-item.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> add_rounds() {
        std::vector<SourceRun>& runs = tables_.runs;
        std::vector rounds{std::pair{narrow(runs.size()), narrow(runs.size())}};
        std::size_t room = plan_.block_sources;
        for (SourceRun run : list_.runs()) {
            while (run.count != 0) {
                if (room == 0) {
                    rounds.emplace_back(narrow(runs.size()), 0);
                    room = plan_.block_sources;
                }
                const std::uint32_t taken =
                    is_proxies(run) ? run.count : narrow(std::min<std::size_t>(run.count, room));
                runs.push_back({run.first, taken});
                rounds.back().second = narrow(runs.size());
                run = {run.first + taken, run.count - taken};
                room -= std::min<std::size_t>(taken, room);
            }
        }
        return rounds;
    }

    void add_blocks(Block<Real> block, std::size_t points, std::size_t stage) {
        for (std::size_t first = 0; first < points; first += plan_.block_points) {
            block.first_point = narrow(first);
            block.end_point = narrow(std::min(first + plan_.block_points, points));
            tables_.add_block(block, stage);
        }
    }

    void fill_target_coordinates() {
        const Space& space = setting_.space;
        TwoParts<Real>* table = tables_.coordinates.data();
        for (std::size_t axis = 0; axis < space.dimensions(); ++axis) {
            const std::vector<double> coordinates = patches_.coordinates(root_, axis);
            std::ranges::transform(coordinates, table + targets_first_[axis],
                                   [](double coordinate) { return in_two_parts<Real>(coordinate); });
            if (space.is_sphere() && axis == 1) {
                std::ranges::transform(coordinates, table + targets_first_[2],
                                       [&](double y) { return sine_and_cosine<Real>(space, y); });
            }
        }
    }

    const Setting& setting_;
    const Plan& plan_;
    const Patches& patches_;
    const Patch& root_;
    double negligible_ratio_ = too_great;
    double loosest_bound_ = std::min(16.0, std::exp2(8 / setting_.job.options.power));
    std::array<std::size_t, 3> targets_first_{};
    SourceList list_;
    Tables<Real> tables_;
};

}  // namespace

template <std::floating_point Real>
Tables<Real> schedule_patch(const Setting& setting, const Patches& patches, const Patch& root) {
    return Scheduler<Real>(setting, patches, root).run();
}

template Tables<float> schedule_patch(const Setting&, const Patches&, const Patch&);
template Tables<double> schedule_patch(const Setting&, const Patches&, const Patch&);

}  // namespace clarion::detail::shepard::fast
