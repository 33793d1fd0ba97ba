#include "ops/idw/passes.hpp"
#include "ops/idw/tiles.hpp"

#include "kernels/idw_tiled.hpp"
#include "kernels/idw_weight.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>

namespace clarion::detail::shepard {
namespace {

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

Kernel build_kernel(const Context& context, const TiledPlan& plan) {
    const std::string source = std::string(kernels::idw_weight) + std::string(kernels::idw_tiled);
    return context.build(source, plan.build_options).kernel("idw_tiled");
}

template <std::floating_point Real>
class TiledPass {
public:
    TiledPass(const Context& context, const Job& job, const TiledPlan& plan)
        : context_(context),
          job_(job),
          plan_(plan),
          kernel_(build_kernel(context, plan)),
          windows_(cut_into_windows(job.targets, plan)),
          frame_(job, plan.scale),
          tiles_(job, frame_, plan.columns),
          planes_(2 * job.samples.dimensions * windows_.front().plane_size()),
          means_(plan.columns * windows_.front().cells()),
          device_tiles_(context.upload(tiles_.tiles)),
          device_samples_(context.upload(tiles_.samples)),
          device_places_(context.upload(tiles_.places)),
          device_planes_(context.allocate<Real>(planes_.size())),
          device_means_(context.allocate<Real>(means_.size())),
          device_unfinished_(context.allocate<Real>(job.rows.size() > plan.samples_per_launch
                                                        ? 2 * (plan.columns + 1) * windows_.front().cells()
                                                        : 1)) {}

    /// While the device works on one window, the host stores the last and prepares the next.
    TargetList run(std::span<double> results) {
        TargetList unsettled;
        prepare(windows_.front());
        for (std::size_t index = 0; index < windows_.size(); ++index) {
            launch(windows_[index]);
            if (index > 0) store(windows_[index - 1], results, unsettled);
            if (index + 1 < windows_.size()) prepare(windows_[index + 1]);
            device_means_.read(std::span(means_).first(job_.columns.size() * windows_[index].cells()));
        }
        store(windows_.back(), results, unsettled);
        return unsettled;
    }

private:
    /// Fills a plane of high parts and a plane of low parts for each axis.
    void prepare(const Window& window) {
        std::array<double, 1024> block{};
        for (std::size_t axis = 0; axis < job_.samples.dimensions; ++axis) {
            const bool down = job_.targets.is_grid() && axis == 1;
            const std::size_t first = down ? window.top : window.left;
            const std::size_t count = down ? window.height : window.width;
            Real* high = &planes_[2 * axis * window.plane_size()];
            Real* low = high + window.plane_size();
            for (std::size_t done = 0; done < count; done += block.size()) {
                const auto coordinates = std::span(block).first(std::min(block.size(), count - done));
                job_.targets.read_axis(axis, first + done, coordinates);
                for (std::size_t index = 0; index < coordinates.size(); ++index) {
                    const TwoParts<Real> parts = frame_.convert<Real>(axis, coordinates[index]);
                    high[done + index] = parts.high;
                    low[done + index] = parts.low;
                }
            }
            std::fill(high + count, high + window.plane_size(), high[count - 1]);
            std::fill(low + count, low + window.plane_size(), low[count - 1]);
        }
    }

    void launch(const Window& window) {
        device_planes_.write(std::span(planes_).first(2 * job_.samples.dimensions * window.plane_size()));
        const Range range = Range{window.cells() / (plan_.patch_width * plan_.patch_height)}.rounded_up_to(
            std::min(plan_.group_size, kernel_.max_group_size()));
        const auto narrow = [](std::size_t count) { return static_cast<cl_uint>(count); };
        const auto squared = [](double length) { return static_cast<Real>(length * length); };
        const std::size_t count = job_.rows.size();
        for (std::size_t first = 0; first < count; first += plan_.samples_per_launch) {
            kernel_(range, device_tiles_, device_samples_, device_places_, narrow(first),
                    narrow(std::min(first + plan_.samples_per_launch, count)), narrow(count), device_planes_,
                    narrow(window.plane_size()), narrow(window.padded_width), narrow(window.padded_height),
                    static_cast<Real>(job_.options.power), squared(job_.options.smoothing * plan_.scale),
                    squared(tiles_.resolution), device_unfinished_, device_means_);
        }
        // Only a hint to start now: the read that follows reports any failure.
        clFlush(context_.queue_handle());
    }

    void store(const Window& window, std::span<double> results, TargetList& unsettled) const {
        for (std::size_t y = 0; y < window.height; ++y) {
            const std::size_t first_target = (window.top + y) * job_.targets.width() + window.left;
            const Real* row = &means_[y * window.padded_width];
            for (std::size_t column = 0; column < job_.columns.size(); ++column) {
                const ValueScale scale = tiles_.value_scales[column];
                const Real* means = row + column * window.cells();
                for (std::size_t x = 0; x < window.width; ++x) {
                    results[job_.result_index(first_target + x, column)] = scale.from_unit(means[x]);
                }
            }
            for (std::size_t x = 0; x < window.width; ++x) {
                if (std::isnan(row[x])) unsettled.push_back(first_target + x);
            }
        }
    }

    const Context& context_;
    const Job& job_;
    const TiledPlan& plan_;
    Kernel kernel_;
    std::vector<Window> windows_;  // None is larger than the first.
    Frame frame_;
    Tiles<Real> tiles_;
    std::vector<Real> planes_;
    std::vector<Real> means_;
    Buffer<Real> device_tiles_;
    Buffer<Real> device_samples_;
    Buffer<Real> device_places_;
    Buffer<Real> device_planes_;
    Buffer<Real> device_means_;
    Buffer<Real> device_unfinished_;
};

}  // namespace

TargetList run_tiled_pass(const Context& context, const Job& job, const TiledPlan& plan,
                          std::span<double> results) {
    if (job.options.precision == Precision::float32) return TiledPass<float>(context, job, plan).run(results);
    return TiledPass<double>(context, job, plan).run(results);
}

}  // namespace clarion::detail::shepard
