#include "ops/idw/fast/device_sums.hpp"

#include "ops/common/embedded_program.hpp"
#include "ops/common/make_room.hpp"
#include "ops/common/parallel.hpp"
#include "ops/idw/merged_samples.hpp"

#include "kernels/idw_charges.hpp"
#include "kernels/idw_chebyshev.hpp"
#include "kernels/idw_distance.hpp"
#include "kernels/idw_fast.hpp"
#include "kernels/idw_tables.hpp"
#include "kernels/idw_weight.hpp"
#include "ops/idw/passes.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace clarion::detail::shepard::fast {
namespace {

template <class T>
void send(const Context& context, Buffer<T>& buffer, const std::vector<T>& table) {
    make_room(context, buffer, table.size(), table.size() / 4);
    buffer.write(table);
}

template <std::floating_point Real>
struct ChargeScheduler {
    const Setting& setting;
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

        const auto proxies = static_cast<std::uint32_t>(setting.plan.proxies);
        Block<Real> block{.box = ProxyBox<Real>(node.region),
                          .points = tables.add_proxies(setting.space, setting.chebyshev, node.region),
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

/// A block for each node that has proxies, to make them from the sources below it.
template <std::floating_point Real>
Tables<Real> schedule_charges(const Setting& setting) {
    ChargeScheduler<Real> scheduler{setting};
    scheduler.visit(setting.tree.root());
    // A charge costs a few pairs.
    scheduler.tables.finish(setting.plan.pairs_per_launch / 4);
    return std::move(scheduler.tables);
}

/// Fills `sources` with the samples as Sources of idw_tables.cl, which have `size` numbers each.
template <std::floating_point Real>
void pack_samples(const Job& job, const Space& space, std::span<const ValueScale> scales,
                  std::span<const Entry> samples, std::size_t size, std::span<Real> sources) {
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

}  // namespace

Program build_program(const Context& context, const Plan& plan, const Chebyshev& chebyshev) {
    return embedded_program(context,
                            std::array{kernels::idw_weight, kernels::idw_tables, kernels::idw_chebyshev,
                                       kernels::idw_charges, kernels::idw_distance, kernels::idw_fast},
                            plan.build_options, chebyshev.kernel_constants());
}

template <std::floating_point Real>
DeviceSums<Real>::DeviceSums(const Context& context, const Program& program, const Setting& setting,
                             std::span<const ValueScale> scales, ProgressMeter& meter)
    : context_(context), setting_(setting), kernel_(program.kernel("idw_fast")) {
    auto charges = in_background([&] { return schedule_charges<Real>(setting); });
    send_samples(scales);
    const Kernel kernel = program.kernel("idw_charges");
    run(charges.get(), 0, meter, [&](cl_uint first_block, cl_uint blocks) {
        return kernel(range_for(kernel, blocks * (plan_.proxies / plan_.order), plan_.group_size),
                      blocks_.template as<Real>(), first_block, blocks, runs_.as<cl_uint>(),
                      coordinates_.template as<Real>(), sources_);
    });
}

template <std::floating_point Real>
void DeviceSums<Real>::send_samples(std::span<const ValueScale> scales) {
    const std::span<const Entry> samples = setting_.tree.entries();
    const Space& space = setting_.space;
    const std::size_t size =
        2 * (space.dimensions() + (space.is_sphere() ? 1 : 0)) + round_up(plan_.columns + 1, 2);
    sources_ = context_.allocate<Real>(setting_.tree.source_count() * size);
    const UnfilledArray<Real> packed(samples.size() * size);
    pack_samples<Real>(setting_.job, space, scales, samples, size, packed.all());
    sources_.write(packed.all());
    if (!setting_.job.leave_one_out) return;
    source_of_row_.assign(setting_.job.targets.size(), nowhere);
    for (std::size_t source = 0; source < samples.size(); ++source) {
        source_of_row_[samples[source].index] = static_cast<cl_uint>(source);
    }
    const MergedSamples& merged = MergedSamples::of(setting_.job);
    for (std::size_t row = 0; row < source_of_row_.size(); ++row) {
        source_of_row_[row] = source_of_row_[merged.row_for(row)];
    }
}

template <std::floating_point Real>
void DeviceSums<Real>::send_own_sources(const Patches& patches, const Patch& window) {
    std::vector<cl_uint> own_sources(setting_.job.leave_one_out ? window.size() : 0);
    for (std::size_t x = 0; x < own_sources.size(); ++x) {
        own_sources[x] = source_of_row_[patches.targets().number_of(patches.target_at(window.left + x, 0))];
    }
    send(context_, own_sources_, own_sources);
}

template <std::floating_point Real>
void DeviceSums<Real>::launch(const Patches& patches, const Patch& window, const Tables<Real>& schedule,
                              ProgressMeter& meter) {
    const std::size_t tally_size = 2 * (plan_.columns + 1) + 1;
    make_room(context_, saved_, schedule.saved_points * tally_size, schedule.saved_points * tally_size / 4);
    make_room(context_, means_, window.size() * plan_.columns);
    if (plan_.defers_to_search) means_.fill(std::numeric_limits<Real>::quiet_NaN());
    send_own_sources(patches, window);

    const double power = setting_.job.options.power;
    const double octaves =
        std::min(2.0 * plan_.weight_octaves() / power, std::numeric_limits<Real>::max_exponent - 4.0);
    const auto squared = [](double length) { return static_cast<Real>(length * length); };
    run(schedule, window.size(), meter, [&](cl_uint first_block, cl_uint blocks) {
        return kernel_(
            range_for(kernel_, blocks * plan_.team_size, plan_.group_size), blocks_.template as<Real>(),
            first_block, blocks, runs_.as<cl_uint>(), coordinates_.template as<Real>(), sources_,
            static_cast<cl_uint>(setting_.tree.entries().size()), own_sources_, static_cast<Real>(power),
            squared(setting_.space.smoothing()), squared(setting_.space.resolution()),
            static_cast<Real>(std::exp2(-octaves)), static_cast<Real>(std::exp2(octaves)), saved_, means_);
    });
}

// Keeps about one long launch ahead of the device, so that the caller can stop soon.
template <std::floating_point Real>
void DeviceSums<Real>::run(const Tables<Real>& tables, std::size_t targets, ProgressMeter& meter,
                           const std::function<Event(cl_uint first_block, cl_uint blocks)>& enqueue) {
    send(context_, blocks_, tables.blocks);
    send(context_, runs_, tables.runs);
    send(context_, coordinates_, tables.coordinates);

    double all_pairs = 0;
    for (const Launch& next : tables.launches) all_pairs += static_cast<double>(next.pairs);
    auto uncounted = static_cast<double>(targets);
    std::size_t queued_pairs = 0;
    std::optional<Event> previous;
    for (const Launch& next : tables.launches) {
        const Event launched =
            enqueue(static_cast<cl_uint>(next.first_block), static_cast<cl_uint>(next.blocks));
        queued_pairs += next.pairs;
        if (queued_pairs < plan_.pairs_per_launch) continue;
        context_.flush();
        if (previous) previous->wait();
        previous = launched;
        const double share = static_cast<double>(std::exchange(queued_pairs, 0)) / all_pairs;
        uncounted -= share * static_cast<double>(targets);
        meter.add(share * static_cast<double>(targets));
    }
    context_.flush();
    meter.add(uncounted);
}

template class DeviceSums<float>;
template class DeviceSums<double>;

}  // namespace clarion::detail::shepard::fast
