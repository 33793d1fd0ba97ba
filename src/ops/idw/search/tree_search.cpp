#include "ops/idw/search/tree_search.hpp"

#include <clarion/pipeline.hpp>

#include "ops/common/embedded_program.hpp"
#include "ops/common/make_room.hpp"
#include "ops/common/self_test.hpp"
#include "ops/idw/blocks.hpp"
#include "ops/idw/search/target_order.hpp"
#include "ops/idw/tiny_job.hpp"

#include "kernels/idw_measure.hpp"
#include "kernels/idw_search.hpp"
#include "kernels/idw_select.hpp"
#include "kernels/idw_walk.hpp"

#include <numeric>

namespace clarion::detail::shepard {
namespace {

void self_test_tree_search(const Context& context, const Program& program, const Job& job,
                           const SearchPlan& plan) {
    const auto run = [&](const Job& tiny, const Batch& batch) {
        SearchPlan interrupted = plan;
        interrupted.steps_per_launch = 100 * batch.targets.size() / plan.lanes;
        const Measure measure(tiny.options);
        const DeviceMeasure scaled = plan_device_measure(context.device(), tiny, measure).value();
        TreeSearch search(context, interrupted, tiny, measure, scaled, BalancedTree(tiny, measure));
        if (search.suits_grid(batch.targets)) return search.run_grid(batch);
        TargetList targets(batch.targets.size());
        std::iota(targets.begin(), targets.end(), 0);
        return search.run_list(batch, targets);
    };
    self_test_once(context, program, "interpolation's neighbour search", [&] {
        TinyJob::for_search(job, {.neighbors = 3}).check(run);
        TinyJob::for_search(job, {.power = 3, .radius = 0.6, .min_points = 3}, /*leave_one_out=*/true)
            .check(run);
        TinyJob many = TinyJob::for_search(job, {.power = 2.5, .smoothing = 0.1, .neighbors = 40});
        many.grid = many.dimensions == 2;
        many.check(run);
    });
}

Kernel build_search_kernel(const Context& context, const Job& job, const SearchPlan& plan) {
    const Program program = embedded_program(
        context,
        std::array{kernels::idw_measure, kernels::idw_walk, kernels::idw_select, kernels::idw_search},
        plan.build_options);
    self_test_tree_search(context, program, job, plan);
    return program.kernel("idw_search");
}

/// Adds the unsettled ones among `count` targets to `all`, and counts the others as done.
void conclude(MeanStore& means, std::size_t count, TargetList& all, ProgressMeter& meter) {
    const TargetList unsettled = std::move(means).unsettled();
    all.insert(all.end(), unsettled.begin(), unsettled.end());
    meter.add(static_cast<double>(count - unsettled.size()));
}

}  // namespace

TreeSearch::TreeSearch(const Context& context, SearchPlan plan, const Job& job, const Measure& measure,
                       const DeviceMeasure& scaled, const BalancedTree& tree)
    : context_(context),
      job_(job),
      measure_(measure),
      scaled_(scaled),
      plan_(std::move(plan)),
      kernel_(build_search_kernel(context, job, plan_)),
      tree_(upload_tree(context, job, measure, scaled, tree)),
      some_unfinished_(context.allocate<cl_uint>(1)) {}

bool TreeSearch::suits_grid(const Places& targets) const {
    if (!targets.is_grid() || targets.width() < plan_.block_width || targets.height() < plan_.block_height ||
        plan_.items_per_launch * plan_.lanes < plan_.block_width * plan_.block_height) {
        return false;
    }
    for (std::size_t x = 0; x < targets.width(); ++x) {
        if (!scaled_.resolves(targets.centre(0, x))) return false;
    }
    for (std::size_t y = 0; y < targets.height(); ++y) {
        if (!scaled_.resolves(targets.centre(1, y))) return false;
    }
    return true;
}

std::vector<Rectangle> TreeSearch::windows_of(const Places& grid) const {
    const std::size_t blocks =
        plan_.items_per_launch * plan_.lanes / (plan_.block_width * plan_.block_height);
    const std::size_t width = std::min(blocks * plan_.block_width, round_up(grid.width(), plan_.block_width));
    const std::size_t height = blocks / (width / plan_.block_width) * plan_.block_height;
    std::vector<Rectangle> windows;
    for (std::size_t top = 0; top < grid.height(); top += height) {
        for (std::size_t left = 0; left < grid.width(); left += width)
            windows.push_back(
                {left, top, std::min(width, grid.width() - left), std::min(height, grid.height() - top)});
    }
    return windows;
}

// Whether a window needs another launch is known only by waiting, and a GPU would be idle for as long as it
// works. So once one window has needed no other, the rest are taken to need none, and the targets that do
// start again.
TargetList TreeSearch::run_grid(const Batch& batch) {
    const std::vector<Rectangle> windows = windows_of(batch.targets);
    TargetList unsettled;
    std::size_t done = 0;
    for (bool skims = false; done < windows.size() && !skims; ++done)
        skims = run_window(batch, windows[done], unsettled) && context_.stages();
    TargetList left = skim_windows(batch, std::span(windows).subspan(done));
    std::ranges::copy(run_list(batch, left), std::back_inserter(unsettled));
    return unsettled;
}

bool TreeSearch::run_window(const Batch& batch, const Rectangle& cells, TargetList& unsettled) {
    const Places& grid = batch.targets;
    const auto planes = context_.scratch<double>("input", cells.width + cells.height);
    const auto means = context_.scratch<double>("output", cells.size() * job_.columns.size());
    planes.write_with(planes.size(),
                      [&](std::size_t first, std::span<double> part) { put_grid(grid, cells, first, part); });
    const bool at_once = search({cells.width, cells.height, true}, planes, means, batch.meter);
    MeanStore store(job_, batch.results);
    const auto take = [&](std::size_t first, std::span<const double> part) {
        store.store(first, part, grid, cells, cells.width);
    };
    const std::size_t stride = job_.samples.columns;
    means.read_with(
        means.size(), take,
        batch.results.untouched((cells.top * grid.width() + cells.left) * stride, cells.size() * stride));
    conclude(store, cells.size(), unsettled, batch.meter);
    return at_once;
}

TargetList TreeSearch::skim_windows(const Batch& batch, std::span<const Rectangle> windows) {
    if (windows.empty()) return {};
    const Places& grid = batch.targets;
    const std::size_t stride = job_.samples.columns;
    const std::size_t start = windows.front().top * grid.width();
    MeanStore store(job_, batch.results);
    Pipeline pipeline(context_, windows.size());
    pipeline.add_input<double>(
        [&](std::size_t piece) { return windows[piece].width + windows[piece].height; },
        [&](std::size_t piece, std::size_t first, std::span<double> part) {
            put_grid(grid, windows[piece], first, part);
        });
    pipeline.add_output<double>(
        [&](std::size_t piece) { return windows[piece].size() * job_.columns.size(); },
        [&](std::size_t piece, std::size_t first, std::span<const double> part) {
            store.store(first, part, grid, windows[piece], windows[piece].width);
        },
        batch.results.untouched(start * stride, (grid.size() - start) * stride));
    const auto launch_once = [&](std::size_t piece, Pipeline::Buffers buffers) {
        const Buffer<double> means = buffers[1].as<double>();
        means.fill(std::numeric_limits<double>::infinity());
        launch({windows[piece].width, windows[piece].height, true}, buffers[0].as<double>(), means,
               /*resumes=*/false);
    };
    pipeline.run(launch_once, {.done = [&](std::size_t piece) {
                     batch.meter.add(static_cast<double>(windows[piece].size()));
                 }});
    TargetList left = std::move(store).unsettled();
    batch.meter.add(-static_cast<double>(left.size()));
    return left;
}

TargetList TreeSearch::run_list(const Batch& batch, std::span<std::size_t> targets) {
    TargetList unsettled;
    std::size_t resolved = find_in_blocks(
        targets.size(), [&](std::size_t index) { return !scaled_.resolves(batch.targets[targets[index]]); });
    for (const std::size_t target : targets.subspan(resolved)) {
        if (scaled_.resolves(batch.targets[target])) {
            targets[resolved++] = target;
        } else {
            unsettled.push_back(target);
        }
    }
    targets = targets.first(resolved);
    // The lanes of a work-item share one walk. A GPU would gain less than the host takes to sort.
    if (plan_.lanes > 1) order_by_place(batch.targets, targets);

    const std::size_t columns = job_.columns.size();
    const std::size_t per_launch = plan_.items_per_launch * plan_.lanes;
    for (std::size_t first = 0; first < targets.size(); first += per_launch) {
        const auto part = targets.subspan(first, std::min(per_launch, targets.size() - first));
        const auto planes = context_.scratch<double>("input", part.size() * job_.samples.dimensions);
        const auto means = context_.scratch<double>("output", part.size() * columns);
        planes.write_with(planes.size(), [&](std::size_t at, std::span<double> some) {
            put_list(batch.targets, part, at, some);
        });
        search({part.size(), 1, false}, planes, means, batch.meter);
        MeanStore store(job_, batch.results);
        means.read_with(means.size(), [&](std::size_t at, std::span<const double> some) {
            store.store(at, some, [&](std::size_t index) { return part[index]; });
        });
        conclude(store, part.size(), unsettled, batch.meter);
    }
    return unsettled;
}

void TreeSearch::put_grid(const Places& grid, const Rectangle& cells, std::size_t first,
                          std::span<double> part) const {
    for (double& number : part) {
        number = first < cells.width ? scaled(0, grid.centre(0, cells.left + first))
                                     : scaled(1, grid.centre(1, cells.top + first - cells.width));
        ++first;
    }
}

void TreeSearch::put_list(const Places& places, std::span<const std::size_t> targets, std::size_t first,
                          std::span<double> part) const {
    std::size_t axis = first / targets.size();
    std::size_t index = first % targets.size();
    for (double& number : part) {
        number = scaled(axis, places[targets[index]][axis]);
        if (++index == targets.size()) {
            index = 0;
            ++axis;
        }
    }
}

double TreeSearch::scaled(std::size_t axis, double coordinate) const {
    return measure_.on_sphere() && axis == 0 ? wrapped_longitude(coordinate) : coordinate * scaled_.scale;
}

void TreeSearch::launch(const Raster& raster, const Buffer<double>& planes, const Buffer<double>& means,
                        bool resumes) {
    const std::size_t slots = raster.is_grid ? round_up(raster.width, plan_.block_width) *
                                                   round_up(raster.height, plan_.block_height)
                                             : round_up(raster.width, plan_.lanes);
    const std::size_t items = slots / plan_.lanes;
    make_room(context_, stages_, items);
    make_room(context_, saved_, items * plan_.saved_per_item);
    const auto narrow = [](std::size_t count) { return static_cast<cl_uint>(count); };
    const std::size_t fewest = std::clamp<std::size_t>(job_.options.min_points, 1, job_.rows.size() + 1);
    kernel_.submit(range_for(kernel_, items, plan_.group_size), tree_.boxes, tree_.oriented_box_numbers,
                   tree_.oriented_boxes, tree_.sites, tree_.positions, tree_.rows, narrow(tree_.rows.size()),
                   tree_.depth, tree_.values, tree_.hit_means, tree_.multiplicities,
                   narrow(job_.columns.size()), narrow(neighbour_limit(job_)), scaled_.outside,
                   narrow(fewest), job_.options.power, scaled_.squared_smoothing, cl_uint{scaled_.smoothed},
                   negligible_ratio(job_), cl_uint{job_.leave_one_out}, planes, narrow(raster.width),
                   narrow(raster.height), cl_uint{raster.is_grid}, cl_uint{resumes},
                   static_cast<cl_int>(plan_.steps_for(items)), stages_, saved_, some_unfinished_, means);
}

bool TreeSearch::search(const Raster& raster, const Buffer<double>& planes, const Buffer<double>& means,
                        ProgressMeter& meter) {
    for (bool resumes = false;; resumes = true) {
        some_unfinished_.fill(0);
        launch(raster, planes, means, resumes);
        if (some_unfinished_.download().front() == 0) return !resumes;
        meter.add(0);
    }
}

}  // namespace clarion::detail::shepard
