#include "ops/common/embedded_program.hpp"
#include "ops/common/parallel.hpp"
#include "ops/common/self_test.hpp"
#include "ops/idw/passes.hpp"
#include "ops/idw/tiles.hpp"
#include "ops/idw/tiny_job.hpp"

#include "kernels/idw_tiled.hpp"
#include "kernels/idw_weight.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

namespace clarion::detail::shepard {
namespace {

constexpr std::size_t block_size = 256;

/// The rectangle of targets that is on the device at one time.
struct Window {
    std::size_t left;
    std::size_t top;
    std::size_t width;
    std::size_t height;
    std::size_t padded_width;  ///< Whole patches.
    std::size_t padded_height;

    [[nodiscard]] std::size_t cells() const { return padded_width * padded_height; }
    [[nodiscard]] std::size_t plane_size() const { return std::max(padded_width, padded_height); }
};

std::vector<Window> cut_into_windows(const Places& targets, const TiledPlan& plan) {
    std::vector<Window> windows;
    for (std::size_t top = 0; top < targets.height(); top += plan.window_height) {
        for (std::size_t left = 0; left < targets.width(); left += plan.window_width) {
            const std::size_t width = std::min(plan.window_width, targets.width() - left);
            const std::size_t height = std::min(plan.window_height, targets.height() - top);
            windows.push_back({left, top, width, height, round_up(width, plan.patch_width),
                               round_up(height, plan.patch_height)});
        }
    }
    return windows;
}

/// The memory that windows pass through. Fresh memory costs more than the kernel's time on a fast GPU.
template <std::floating_point Real>
struct Scratch {
    std::shared_ptr<Real> planes;
    std::shared_ptr<Real> means;
    Buffer<Real> device_planes;
    Buffer<Real> device_means;
    Buffer<Real> device_unfinished;
};

/// The same job with its rows in the order of the tiles.
Job with_rows(Job job, std::span<const std::size_t> rows) {
    job.rows = rows;
    return job;
}

/// What every device's pass needs of the samples.
template <std::floating_point Real>
struct TiledSamples {
    TiledSamples(const Job& unsorted, const TiledPlan& plan)
        : rows(sort_into_tiles(unsorted.samples, unsorted.rows)),
          job(with_rows(unsorted, rows)),
          frame(job, plan.scale),
          tiles(job, frame, plan.columns) {}

    std::vector<std::size_t> rows;
    Job job;
    Frame frame;
    Tiles<Real> tiles;
};

template <std::floating_point Real>
class TiledPass final : public SumPass {
public:
    TiledPass(const Context& context, const Job& job, const TiledPlan& plan, const Program& program)
        : context_(context),
          samples_(job.preparations.get<TiledSamples<Real>>({}, job, plan)),
          plan_(plan),
          kernel_(program.kernel("idw_tiled")),
          device_tiles_(context.upload(tiles_.tiles)),
          device_samples_(context.upload(tiles_.samples)),
          device_places_(context.upload(tiles_.places)) {}

    TargetList run(const Batch& batch) override {
        const std::vector<Window> windows = cut_into_windows(batch.targets, plan_);
        scratch_ = scratch_for(windows.front());
        TargetList unsettled = run_windows(batch, windows);
        scratch_ = {};
        return unsettled;
    }

private:
    /// While the device works on one window, the host stores the last and prepares the next.
    TargetList run_windows(const Batch& batch, std::span<const Window> windows) {
        TargetList unsettled;
        prepare(batch.targets, windows.front());
        for (std::size_t index = 0; index < windows.size(); ++index) {
            launch(windows[index], batch.meter);
            if (index > 0) store(batch, windows[index - 1], unsettled);
            if (index + 1 < windows.size()) prepare(batch.targets, windows[index + 1]);
            scratch_.device_means.read({scratch_.means.get(), job_.columns.size() * windows[index].cells()});
        }
        store(batch, windows.back(), unsettled);
        return unsettled;
    }

    [[nodiscard]] Scratch<Real> scratch_for(const Window& largest) const {
        const std::size_t planes = 2 * job_.samples.dimensions * largest.plane_size();
        const std::size_t means = plan_.columns * largest.cells();
        const bool several_launches = job_.rows.size() > plan_.samples_per_launch;
        return {
            context_.host_scratch<Real>("input", planes), context_.host_scratch<Real>("output", means),
            context_.scratch<Real>("input", planes), context_.scratch<Real>("output", means),
            context_.scratch<Real>("sums", several_launches ? 2 * (plan_.columns + 1) * largest.cells() : 1)};
    }

    /// Fills a plane of high parts and a plane of low parts for each axis. Going block by block reads
    /// scattered targets from memory only once.
    void prepare(const Places& targets, const Window& window) {
        in_parallel(window.plane_size(), [&](std::size_t begin, std::size_t end) {
            for (std::size_t start = begin; start < end; start += block_size) {
                for (std::size_t axis = 0; axis < job_.samples.dimensions; ++axis) {
                    prepare_block(targets, window, axis, start, std::min(block_size, end - start));
                }
            }
        });
    }

    void prepare_block(const Places& targets, const Window& window, std::size_t axis, std::size_t start,
                       std::size_t count) {
        std::array<double, block_size> block;
        const auto coordinates = std::span(block).first(count);
        const bool down = targets.is_grid() && axis == 1;
        targets.read_axis(axis, (down ? window.top : window.left) + start, coordinates);

        Real* high = &scratch_.planes.get()[2 * axis * window.plane_size() + start];
        Real* low = high + window.plane_size();
        for (std::size_t index = 0; index < coordinates.size(); ++index) {
            const TwoParts<Real> parts = frame_.convert<Real>(axis, coordinates[index]);
            high[index] = parts.high;
            low[index] = parts.low;
        }
    }

    /// Stays one launch ahead of the device: enough to keep it busy, and soon over if the caller stops.
    void launch(const Window& window, ProgressMeter& meter) {
        scratch_.device_planes.write(
            {scratch_.planes.get(), 2 * job_.samples.dimensions * window.plane_size()});
        const Range range =
            range_for(kernel_, window.cells() / (plan_.patch_width * plan_.patch_height), plan_.group_size);
        const auto narrow = [](std::size_t count) { return static_cast<cl_uint>(count); };
        const auto squared = [](double length) { return static_cast<Real>(length * length); };
        const std::size_t count = job_.rows.size();
        Event previous;
        for (std::size_t first = 0; first < count; first += plan_.samples_per_launch) {
            const std::size_t end = std::min(first + plan_.samples_per_launch, count);
            const Event launched =
                kernel_(range, device_tiles_, device_samples_, device_places_, narrow(first), narrow(end),
                        narrow(count), scratch_.device_planes, narrow(window.plane_size()),
                        narrow(window.padded_width), narrow(window.padded_height),
                        static_cast<Real>(job_.options.power), squared(job_.options.smoothing * plan_.scale),
                        squared(tiles_.resolution), scratch_.device_unfinished, scratch_.device_means);
            context_.flush();
            if (first != 0) previous.wait();
            previous = launched;
            meter.add(static_cast<double>(window.width * window.height) * static_cast<double>(end - first) /
                      static_cast<double>(count));
        }
    }

    void store(const Batch& batch, const Window& window, TargetList& unsettled) const {
        const auto target_at = [&](std::size_t x, std::size_t y) {
            return (window.top + y) * batch.targets.width() + window.left + x;
        };
        const std::span<double> values = batch.results.up_to(target_at(window.width, window.height - 1));
        collect_in_parallel(window.width * window.height, unsettled,
                            [&](std::size_t cell, std::size_t end, TargetList& found) {
                                while (cell < end) {
                                    const std::size_t x = cell % window.width;
                                    const std::size_t y = cell / window.width;
                                    const std::size_t count = std::min(window.width - x, end - cell);
                                    store_run(&scratch_.means.get()[y * window.padded_width + x],
                                              window.cells(), target_at(x, y), count, values, found);
                                    cell += count;
                                }
                            });
    }

    /// Stores `count` neighbours in a row, whose means for each column lie `column_stride` apart.
    void store_run(const Real* means, std::size_t column_stride, std::size_t first_target, std::size_t count,
                   std::span<double> values, TargetList& unsettled) const {
        for (std::size_t index = 0; index < count; ++index) {
            if (std::isnan(means[index])) unsettled.push_back(first_target + index);
            for (std::size_t column = 0; column < job_.columns.size(); ++column) {
                values[job_.result_index(first_target + index, column)] =
                    tiles_.value_scales[column].from_unit(means[column * column_stride + index]);
            }
        }
    }

    const Context& context_;
    const TiledSamples<Real>& samples_;
    const Job& job_ = samples_.job;
    const Frame& frame_ = samples_.frame;
    const Tiles<Real>& tiles_ = samples_.tiles;
    TiledPlan plan_;
    Kernel kernel_;
    Buffer<Real> device_tiles_;
    Buffer<Real> device_samples_;
    Buffer<Real> device_places_;
    Scratch<Real> scratch_;
};

std::unique_ptr<SumPass> tiled_pass(const Context& context, const Job& job, const TiledPlan& plan,
                                    const Program& program) {
    if (job.options.precision == Precision::float32) {
        return std::make_unique<TiledPass<float>>(context, job, plan, program);
    }
    return std::make_unique<TiledPass<double>>(context, job, plan, program);
}

}  // namespace

std::unique_ptr<SumPass> make_tiled_pass(const Context& context, const Device& device, const Job& job) {
    const std::optional<TiledPlan> plan = plan_tiled_pass(device, job);
    if (!plan) return nullptr;
    const Program program =
        embedded_program(context, std::array{kernels::idw_weight, kernels::idw_tiled}, plan->build_options);
    self_test_once(context, program, "interpolation's direct sum", [&] {
        TinyJob::like(job).check([&](const Job& tiny, const Batch& batch) {
            TiledPlan in_two_launches = plan_tiled_pass(device, tiny).value();
            in_two_launches.samples_per_launch = 2 * tile_size;
            return tiled_pass(context, tiny, in_two_launches, program)->run(batch);
        });
    });
    return tiled_pass(context, job, *plan, program);
}

}  // namespace clarion::detail::shepard
