#include "ops/idw/fast/sources.hpp"

#include "ops/common/parallel.hpp"
#include "ops/idw/merged_samples.hpp"

#include <algorithm>

namespace clarion::detail::shepard::fast {
namespace {

template <std::floating_point Real>
struct ChargeScheduler {
    const Plan& plan;
    const Space& space;
    const Chebyshev& chebyshev;
    Tables<Real> tables;
    std::vector<SourceRun> pending;

    /// Leaves in `pending` the sources that stand for the node, and gives the stage at which they are ready.
    std::size_t visit(const ClusterTree::Node& node) {
        const std::size_t first_pending = pending.size();
        std::size_t stage = 0;
        if (node.has_proxies_below) {
            for (const ClusterTree::Node* child : node.children()) stage = std::max(stage, visit(*child));
        } else {
            pending.push_back({node.first, node.count});
        }
        if (node.proxies == 0) return stage;

        const auto proxies = static_cast<std::uint32_t>(plan.proxies);
        Block<Real> block{.box = ProxyBox<Real>(node.region),
                          .points = tables.add_proxies(space, chebyshev, node.region),
                          .end_point = proxies,
                          .first_run = static_cast<std::uint32_t>(tables.runs.size()),
                          .saves_to = node.proxies};
        std::ranges::copy(std::span(pending).subspan(first_pending), std::back_inserter(tables.runs));
        block.end_run = static_cast<std::uint32_t>(tables.runs.size());
        tables.add_block(block, stage);
        pending.resize(first_pending);
        pending.push_back({node.proxies, proxies});
        return stage + 1;
    }
};

}  // namespace

template <std::floating_point Real>
void pack_samples(const Job& job, const Plan& plan, const Space& space, std::span<const ValueScale> scales,
                  std::span<const Entry> samples, std::span<Real> sources) {
    const std::size_t size = source_size(plan, space);
    const MergedSamples* merged = job.leave_one_out ? &MergedSamples::of(job) : nullptr;
    in_parallel(samples.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t position = begin; position < end; ++position) {
            const auto& [place, row] = samples[position];
            const std::span<Real> source = sources.subspan(position * size, size);
            auto next = source.begin();
            const auto put = [&](TwoParts<Real> parts) {
                *next++ = parts.high;
                *next++ = parts.low;
            };
            for (std::size_t axis = 0; axis < space.dimensions(); ++axis)
                put(in_two_parts<Real>(place[axis]));
            if (space.is_sphere()) put(sine_and_cosine<Real>(space, place[1]));
            const MergedSamples::Totals* totals = merged != nullptr ? merged->totals(row) : nullptr;
            *next++ = totals != nullptr ? static_cast<Real>(totals->count) : 1;
            for (std::size_t column = 0; column < scales.size(); ++column) {
                const double value = job.samples.values[row * job.samples.columns + job.columns[column]];
                *next++ = static_cast<Real>(totals != nullptr ? totals->values[column]
                                                              : scales[column].to_unit(value));
            }
            std::fill(next, source.end(), 0);
        }
    });
}

template <std::floating_point Real>
Tables<Real> schedule_charges(const Plan& plan, const Space& space, const Chebyshev& chebyshev,
                              const ClusterTree& tree) {
    ChargeScheduler<Real> scheduler{plan, space, chebyshev};
    scheduler.visit(tree.root());
    // A charge costs a few pairs.
    scheduler.tables.finish(plan.pairs_per_launch / 4);
    return std::move(scheduler.tables);
}

template void pack_samples(const Job&, const Plan&, const Space&, std::span<const ValueScale>,
                           std::span<const Entry>, std::span<float>);
template void pack_samples(const Job&, const Plan&, const Space&, std::span<const ValueScale>,
                           std::span<const Entry>, std::span<double>);
template Tables<float> schedule_charges(const Plan&, const Space&, const Chebyshev&, const ClusterTree&);
template Tables<double> schedule_charges(const Plan&, const Space&, const Chebyshev&, const ClusterTree&);

}  // namespace clarion::detail::shepard::fast
