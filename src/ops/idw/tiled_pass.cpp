#include <clarion/pipeline.hpp>

#include "ops/common/embedded_program.hpp"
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
#include <utility>

namespace clarion::detail::shepard {
namespace {

/// The targets that are on the device at one time.
struct Window : Rectangle {
    std::size_t padded_width;  ///< Whole patches.
    std::size_t padded_height;

    [[nodiscard]] std::size_t cells() const { return padded_width * padded_height; }
};

std::vector<Window> cut_into_windows(const Places& targets, const TiledPlan& plan) {
    std::vector<Window> windows;
    for (std::size_t top = 0; top < targets.height(); top += plan.window_height) {
        // The narrow window comes first, since the device is idle while that one is converted.
        std::size_t width = (targets.width() - 1) % plan.window_width + 1;
        for (std::size_t left = 0; left < targets.width(); left += std::exchange(width, plan.window_width)) {
            const std::size_t height = std::min(plan.window_height, targets.height() - top);
            windows.push_back({{left, top, width, height},
                               round_up(width, plan.patch_width),
                               round_up(height, plan.patch_height)});
        }
    }
    return windows;
}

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
        const Places& targets = batch.targets;
        const std::vector<Window> windows = cut_into_windows(targets, plan_);
        MeanStore means(job_, batch.results, plan_.columns, tiles_.value_scales);
        Pipeline pipeline(context_, windows.size());
        pipeline.add_input<TwoParts<Real>>(
            [&](std::size_t piece) {
                const Window& window = windows[piece];
                return targets.is_grid() ? window.padded_width + window.padded_height
                                         : window.padded_width * job_.samples.dimensions;
            },
            [&](std::size_t piece, std::size_t first, std::span<TwoParts<Real>> part) {
                if (targets.is_grid()) return convert_grid(targets, windows[piece], first, part);
                if (job_.samples.dimensions == 2)
                    return convert_scattered<2>(targets, windows[piece], first, part);
                convert_scattered<3>(targets, windows[piece], first, part);
            });
        pipeline.add_output<Real>([&](std::size_t piece) { return windows[piece].cells() * plan_.columns; },
                                  [&](std::size_t piece, std::size_t first, std::span<const Real> part) {
                                      means.store(first, part, targets, windows[piece],
                                                  windows[piece].padded_width);
                                  },
                                  batch.results.untouched());
        pipeline.run([&](std::size_t piece, Pipeline::Buffers buffers) {
            launch(windows[piece], buffers[0].as<Real>(), buffers[1].as<Real>(), batch.meter);
        });
        return std::move(means).unsettled();
    }

private:
    // Both fill `part` with the window's coordinates from number `first` on, as idw_tiled.cl takes them. The
    // last target repeats as padding.

    void convert_grid(const Places& grid, const Window& window, std::size_t first,
                      std::span<TwoParts<Real>> part) const {
        for (TwoParts<Real>& parts : part) {
            const std::size_t axis = first < window.padded_width ? 0 : 1;
            const std::size_t position =
                axis == 0 ? window.left + std::min(first, window.width - 1)
                          : window.top + std::min(first - window.padded_width, window.height - 1);
            parts = frame_.convert<Real>(axis, grid.centre(axis, position));
            ++first;
        }
    }

    template <std::size_t Dimensions>
    void convert_scattered(const Places& targets, const Window& window, std::size_t first,
                           std::span<TwoParts<Real>> part) const {
        const auto coordinates =
            targets.scattered().subspan(window.left * Dimensions, window.width * Dimensions);
        const Frame frame = frame_;
        const std::size_t end = first + part.size();
        std::size_t at = first;
        const auto convert_one = [&] {
            const std::size_t axis = at % Dimensions;
            part[at - first] =
                frame.convert<Real>(axis, coordinates[std::min(at, coordinates.size() - Dimensions + axis)]);
        };
        for (; at < end && at % Dimensions != 0; ++at) convert_one();
        // Whole targets, in a loop that compilers vectorise.
        const std::size_t last = std::min(end, coordinates.size());
        for (; at + Dimensions <= last; at += Dimensions) {
            for (std::size_t axis = 0; axis < Dimensions; ++axis)
                part[at - first + axis] = frame.convert<Real>(axis, coordinates[at + axis]);
        }
        for (; at < end; ++at) convert_one();
    }

    /// Stays one launch ahead of the device: enough to keep it busy, and soon over if the caller stops.
    void launch(const Window& window, const Buffer<Real>& coordinates, const Buffer<Real>& means,
                ProgressMeter& meter) const {
        const Range range =
            range_for(kernel_, window.cells() / (plan_.patch_width * plan_.patch_height), plan_.group_size);
        const auto narrow = [](std::size_t count) { return static_cast<cl_uint>(count); };
        const auto squared = [](double length) { return static_cast<Real>(length * length); };
        const std::size_t count = job_.rows.size();
        const Buffer<Real> unfinished = context_.scratch<Real>(
            "sums", count > plan_.samples_per_launch ? 2 * (plan_.columns + 1) * window.cells() : 1);
        Event previous;
        for (std::size_t first = 0; first < count; first += plan_.samples_per_launch) {
            const std::size_t end = std::min(first + plan_.samples_per_launch, count);
            const Event launched =
                kernel_(range, device_tiles_, device_samples_, device_places_, narrow(first), narrow(end),
                        narrow(count), coordinates, narrow(window.padded_width), narrow(window.padded_height),
                        static_cast<Real>(job_.options.power), squared(job_.options.smoothing * plan_.scale),
                        squared(tiles_.resolution), unfinished, means);
            context_.flush();
            previous.wait();
            previous = launched;
            meter.add(static_cast<double>(window.size()) * static_cast<double>(end - first) /
                      static_cast<double>(count));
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
