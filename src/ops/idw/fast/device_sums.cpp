#include "ops/idw/fast/device_sums.hpp"

#include "ops/common/embedded_program.hpp"
#include "ops/common/parallel.hpp"
#include "ops/idw/merged_samples.hpp"
#include "ops/idw/passes.hpp"
#include "ops/idw/records.hpp"

#include "kernels/idw_charges.hpp"
#include "kernels/idw_chebyshev.hpp"
#include "kernels/idw_distance.hpp"
#include "kernels/idw_fast.hpp"
#include "kernels/idw_tables.hpp"
#include "kernels/idw_weight.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "base/system/memory.hpp"

namespace clarion::detail::shepard::fast {
namespace {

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
JoinedTables<Real> schedule_charges(const Setting& setting) {
    ChargeScheduler<Real> scheduler{setting};
    scheduler.visit(setting.tree.root());
    std::vector<Tables<Real>> parts;
    parts.push_back(std::move(scheduler.tables));
    // A charge costs a few pairs.
    return {std::move(parts), setting.plan.pairs_per_launch / 4};
}

/// Starts `sources` with the samples as Sources of idw_tables.cl, which have `size` numbers each.
template <std::floating_point Real>
void write_samples(const Setting& setting, std::span<const ValueScale> scales, std::size_t size,
                   const Buffer<Real>& sources) {
    const Job& job = setting.job;
    const Space& space = setting.space;
    const std::span<const Entry> samples = setting.tree.entries();
    const MergedSamples* merged = job.leave_one_out ? &MergedSamples::of(job) : nullptr;
    write_records(sources, samples.size(), size, [&](std::size_t position, Real* next) {
        // The rows are in no order, and waiting for each one's values would take most of the time.
        constexpr std::size_t ahead = 16;
        if (position + ahead < samples.size())
            base::prefetch(&job.samples.values[samples[position + ahead].index * job.samples.columns]);
        const auto& [place, row] = samples[position];
        Real* const end = next + size;
        const auto put = [&](TwoParts<Real> parts) {
            *next++ = parts.high;
            *next++ = parts.low;
        };
        for (std::size_t axis = 0; axis < space.dimensions(); ++axis) put(in_two_parts<Real>(place[axis]));
        if (space.is_sphere()) put(sine_and_cosine<Real>(space, place[1]));
        const MergedSamples::Totals* totals = merged != nullptr ? merged->totals(row) : nullptr;
        *next++ = totals != nullptr ? static_cast<Real>(totals->count) : 1;
        for (std::size_t column = 0; column < scales.size(); ++column) {
            const double value = job.samples.values[row * job.samples.columns + job.columns[column]];
            *next++ = totals != nullptr ? static_cast<Real>(totals->values[column])
                                        : static_cast<Real>(scales[column].to_unit(value));
        }
        std::fill(next, end, 0);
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
    auto scheduling = in_background([&] { return schedule_charges<Real>(setting); });
    send_samples(scales);
    const JoinedTables<Real> charges = scheduling.get();
    const Kernel kernel = program.kernel("idw_charges");
    const auto upload = [&]<class T>(const Buffer<T>& buffer) {
        buffer.write_with(buffer.size(),
                          [&](std::size_t first, std::span<T> part) { charges.copy(first, part); });
        return buffer;
    };
    const auto blocks = upload(context.allocate<Block<Real>>(charges.block_count()));
    const auto runs = upload(context.allocate<SourceRun>(charges.run_count()));
    const auto coordinates = upload(context.allocate<TwoParts<Real>>(charges.coordinate_count()));
    run(charges, meter, [&](cl_uint first_block, cl_uint count) {
        return kernel(range_for(kernel, count * (plan_.proxies / plan_.order), plan_.group_size),
                      blocks.template as<Real>(), first_block, count, runs.template as<cl_uint>(),
                      coordinates.template as<Real>(), sources_);
    });
}

template <std::floating_point Real>
void DeviceSums<Real>::send_samples(std::span<const ValueScale> scales) {
    const std::span<const Entry> samples = setting_.tree.entries();
    const Space& space = setting_.space;
    const std::size_t size =
        2 * (space.dimensions() + (space.is_sphere() ? 1 : 0)) + round_up(plan_.columns + 1, 2);
    sources_ = context_.allocate<Real>(setting_.tree.source_count() * size);
    write_samples<Real>(setting_, scales, size, sources_);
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
void DeviceSums<Real>::launch(const JoinedTables<Real>& tables, Pipeline::Buffers buffers,
                              ProgressMeter& meter) const {
    // Windows differ a little, and a rounded size seldom has to grow.
    const std::size_t tally_size = 2 * (plan_.columns + 1) + 1;
    const std::size_t points =
        round_up(tables.saved_points() + 1, std::bit_floor(tables.saved_points() / 4 + 1));
    const Buffer<Real> saved = context_.scratch<Real>("sums", points * tally_size);
    const Buffer<Real> means = buffers[4].as<Real>();
    if (plan_.defers_to_search) means.fill(std::numeric_limits<Real>::quiet_NaN());

    const double power = setting_.job.options.power;
    const double octaves =
        std::min(2.0 * plan_.weight_octaves() / power, std::numeric_limits<Real>::max_exponent - 4.0);
    const auto squared = [](double length) { return static_cast<Real>(length * length); };
    run(tables, meter, [&](cl_uint first_block, cl_uint blocks) {
        return kernel_(range_for(kernel_, blocks * plan_.team_size, plan_.group_size), buffers[0].as<Real>(),
                       first_block, blocks, buffers[1].as<cl_uint>(), buffers[2].as<Real>(), sources_,
                       static_cast<cl_uint>(setting_.tree.entries().size()), buffers[3].as<cl_uint>(),
                       static_cast<Real>(power), squared(setting_.space.smoothing()),
                       squared(setting_.space.resolution()), static_cast<Real>(std::exp2(-octaves)),
                       static_cast<Real>(std::exp2(octaves)), saved, means);
    });
}

// Keeps about one long launch ahead of the device, so that the caller can stop soon.
template <std::floating_point Real>
void DeviceSums<Real>::run(const JoinedTables<Real>& tables, ProgressMeter& meter,
                           const std::function<Event(cl_uint first_block, cl_uint blocks)>& enqueue) const {
    const std::size_t targets = tables.target_count();
    double all_pairs = 0;
    for (const Launch& next : tables.launches()) all_pairs += static_cast<double>(next.pairs);
    auto uncounted = static_cast<double>(targets);
    std::size_t queued_pairs = 0;
    std::optional<Event> previous;
    for (const Launch& next : tables.launches()) {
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
