#include "ops/idw/fast/schedule.hpp"
#include "ops/idw/fast/sources.hpp"
#include "ops/idw/parallel.hpp"
#include "ops/idw/passes.hpp"

#include "kernels/idw_charges.hpp"
#include "kernels/idw_chebyshev.hpp"
#include "kernels/idw_distance.hpp"
#include "kernels/idw_fast.hpp"
#include "kernels/idw_tables.hpp"
#include "kernels/idw_weight.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <mutex>

namespace clarion::detail::shepard {
namespace fast {
namespace {

Program build_program(const Context& context, const Plan& plan, const Chebyshev& chebyshev) {
    std::string source = chebyshev.kernel_constants();
    for (const std::string_view file : {kernels::idw_weight, kernels::idw_tables, kernels::idw_chebyshev,
                                        kernels::idw_charges, kernels::idw_distance, kernels::idw_fast}) {
        source += file;
    }
    return context.build(source, plan.build_options);
}

/// Leaves room to spare, since the next window needs about as much.
template <class T>
void make_room(const Context& context, Buffer<T>& buffer, std::size_t size) {
    if (buffer.size() >= std::max<std::size_t>(size, 1)) return;
    const std::size_t most = context.device().max_allocation / sizeof(T);
    buffer = context.allocate<T>(std::max(size, std::min(size + size / 4 + 1, most)));
}

template <class T>
void send(const Context& context, Buffer<T>& buffer, const std::vector<T>& table) {
    make_room(context, buffer, table.size());
    buffer.write(table);
}

template <std::floating_point Real>
class FastPass final : public SumPass {
public:
    FastPass(const Context& context, const Job& job, Plan plan)
        : context_(context), job_(job), plan_(std::move(plan)), space_(job, plan_.floats) {}

    TargetList run(const Batch& batch) override {
        // Touching the results' memory, sorting the targets and sorting the samples take about as long.
        auto results = in_background([&] { return batch.results.all(); }).share();
        auto sorted = in_background([&] {
            Patches patches(batch.targets, space_);
            std::vector<Patch> windows = patches.windows(plan_.window_targets);
            return std::pair(std::move(patches), std::move(windows));
        });
        if (!tree_) prepare(batch.meter);
        const auto [patches, windows] = sorted.get();
        return run_windows(patches, windows, results, batch.meter);
    }

private:
    void prepare(ProgressMeter& meter) {
        auto built = in_background([this] {
            for (const std::size_t column : job_.columns)
                scales_.emplace_back(ValueRange(job_.samples, column));
            chebyshev_.emplace(plan_, job_.options.power, allowed_weight_error(job_.options.precision));
            return build_program(context_, plan_, *chebyshev_);
        });
        tree_.emplace(job_, plan_, space_);
        const Program program = built.get();
        sum_kernel_ = program.kernel("idw_fast");
        meter.add(0);

        auto charges =
            in_background([this] { return schedule_charges<Real>(plan_, space_, *chebyshev_, *tree_); });
        send_samples();
        const Tables<Real> tables = charges.get();
        send_tables(tables);
        const Kernel kernel = program.kernel("idw_charges");
        launch_all(tables, 0, meter, [&](const Launch& launch) {
            return kernel(range_for(kernel, launch.blocks * (plan_.proxies / plan_.order)),
                          blocks_.template as<Real>(), static_cast<cl_uint>(launch.first_block),
                          static_cast<cl_uint>(launch.blocks), runs_.as<cl_uint>(),
                          coordinates_.template as<Real>(), sources_);
        });
    }

    void send_samples() {
        const std::span<const Entry> samples = tree_->entries();
        const std::size_t size = source_size(plan_, space_);
        sources_ = context_.allocate<Real>(tree_->source_count() * size);
        const UnfilledArray<Real> packed(samples.size() * size);
        pack_samples<Real>(job_, plan_, space_, scales_, samples, packed.all());
        sources_.write(packed.all());
        if (!job_.leave_one_out) return;
        source_of_row_.assign(job_.targets.size(), nowhere);
        for (std::size_t source = 0; source < samples.size(); ++source) {
            source_of_row_[samples[source].index] = static_cast<cl_uint>(source);
        }
    }

    /// Other threads schedule the next windows while the device takes one, and this thread stores the last.
    TargetList run_windows(const Patches& patches, std::span<const Patch> windows,
                           const std::shared_future<std::span<double>>& results, ProgressMeter& meter) {
        const Setting setting{job_, plan_, space_, *chebyshev_, *tree_};
        std::deque<std::future<Schedule<Real>>> schedules;
        TargetList unsettled;
        for (std::size_t index = 0; index < windows.size(); ++index) {
            while (schedules.size() < std::min(host_threads(), windows.size() - index)) {
                schedules.push_back(in_background([&, window = windows[index + schedules.size()]] {
                    return schedule_window<Real>(setting, patches, window);
                }));
            }
            const Schedule<Real> schedule = schedules.front().get();
            schedules.pop_front();
            launch_window(patches, windows[index], schedule, meter);
            if (index > 0) store(patches, windows[index - 1], results.get(), unsettled);
            host_means_.resize(windows[index].size() * plan_.columns);
            means_.read(host_means_);
        }
        store(patches, windows.back(), results.get(), unsettled);
        std::ranges::sort(unsettled);
        return unsettled;
    }

    void launch_window(const Patches& patches, const Patch& window, const Schedule<Real>& schedule,
                       ProgressMeter& meter) {
        send_tables(schedule.tables);
        make_room(context_, saved_, schedule.saved_points * (2 * (plan_.columns + 1) + 1));
        make_room(context_, means_, window.size() * plan_.columns);
        if (plan_.hand_over) means_.fill(std::numeric_limits<Real>::quiet_NaN());
        std::vector<cl_uint> own_sources(job_.leave_one_out ? window.size() : 0);
        for (std::size_t x = 0; x < own_sources.size(); ++x) {
            own_sources[x] = source_of_row_[patches.target_at(window.left + x, 0)];
        }
        send(context_, own_sources_, own_sources);

        const auto squared = [](double length) { return static_cast<Real>(length * length); };
        const double octaves = std::min(2.0 * plan_.weight_octaves() / job_.options.power,
                                        std::numeric_limits<Real>::max_exponent - 4.0);
        launch_all(schedule.tables, window.size(), meter, [&](const Launch& launch) {
            return (*sum_kernel_)(range_for(*sum_kernel_, launch.blocks * plan_.team_size),
                                  blocks_.template as<Real>(), static_cast<cl_uint>(launch.first_block),
                                  static_cast<cl_uint>(launch.blocks), runs_.as<cl_uint>(),
                                  coordinates_.template as<Real>(), sources_,
                                  static_cast<cl_uint>(job_.rows.size()), own_sources_,
                                  static_cast<Real>(job_.options.power), squared(space_.smoothing()),
                                  squared(space_.resolution()), static_cast<Real>(std::exp2(-octaves)),
                                  static_cast<Real>(std::exp2(octaves)), saved_, means_);
        });
    }

    void send_tables(const Tables<Real>& tables) {
        send(context_, blocks_, tables.blocks);
        send(context_, runs_, tables.runs);
        send(context_, coordinates_, tables.coordinates);
    }

    [[nodiscard]] Range range_for(const Kernel& kernel, std::size_t items) const {
        return Range{items}.rounded_up_to(std::min(plan_.group_size, kernel.max_group_size()));
    }

    /// Keeps about one long launch ahead of the device, so that the caller can stop soon.
    template <class Enqueue>
    void launch_all(const Tables<Real>& tables, std::size_t targets, ProgressMeter& meter,
                    const Enqueue& enqueue) const {
        double all_pairs = 0;
        for (const Launch& launch : tables.launches) all_pairs += static_cast<double>(launch.pairs);
        auto uncounted = static_cast<double>(targets);
        std::size_t queued_pairs = 0;
        std::optional<Event> previous;
        for (const Launch& launch : tables.launches) {
            const Event launched = enqueue(launch);
            queued_pairs += launch.pairs;
            if (queued_pairs < plan_.pairs_per_launch) continue;
            context_.flush();
            if (previous) previous->wait();
            previous = launched;
            const double done = static_cast<double>(targets) *
                                static_cast<double>(std::exchange(queued_pairs, 0)) / all_pairs;
            uncounted -= done;
            meter.add(done);
        }
        context_.flush();
        meter.add(uncounted);
    }

    void store(const Patches& patches, const Patch& window, std::span<double> results,
               TargetList& unsettled) const {
        std::mutex unsettled_mutex;
        in_parallel(window.size(), [&](std::size_t begin, std::size_t end) {
            TargetList found;
            std::size_t x = begin % window.width;
            std::size_t y = begin / window.width;
            for (std::size_t cell = begin; cell < end; ++cell) {
                const std::size_t target = patches.target_at(window.left + x, window.top + y);
                const Real* means = &host_means_[cell * plan_.columns];
                if (std::isnan(means[0])) found.push_back(target);
                for (std::size_t column = 0; column < scales_.size(); ++column) {
                    results[job_.result_index(target, column)] = scales_[column].from_unit(means[column]);
                }
                if (++x == window.width) {
                    x = 0;
                    ++y;
                }
            }
            const std::scoped_lock lock(unsettled_mutex);
            unsettled.insert(unsettled.end(), found.begin(), found.end());
        });
    }

    const Context& context_;
    const Job& job_;
    Plan plan_;
    Space space_;
    std::vector<ValueScale> scales_;
    std::optional<Chebyshev> chebyshev_;
    std::optional<SampleTree> tree_;
    std::optional<Kernel> sum_kernel_;
    std::vector<cl_uint> source_of_row_;
    std::vector<Real> host_means_;

    Buffer<Real> sources_;
    Buffer<Block<Real>> blocks_;
    Buffer<SourceRun> runs_;
    Buffer<TwoParts<Real>> coordinates_;
    Buffer<cl_uint> own_sources_;
    Buffer<Real> saved_;
    Buffer<Real> means_;
};

}  // namespace
}  // namespace fast

std::unique_ptr<SumPass> make_fast_pass(const Context& context, const Device& device, const Job& job,
                                        bool approximate) {
    std::optional<fast::Plan> plan = fast::make_plan(device, job, approximate);
    if (!plan) return nullptr;
    if (plan->floats) return std::make_unique<fast::FastPass<float>>(context, job, std::move(*plan));
    return std::make_unique<fast::FastPass<double>>(context, job, std::move(*plan));
}

bool fast_pass_is_quicker(const Device& device, const Job& job) {
    const std::optional<fast::Plan> plan = fast::make_plan(device, job, true);
    return plan && fast::beats_direct_sums(device, job, *plan);
}

}  // namespace clarion::detail::shepard
