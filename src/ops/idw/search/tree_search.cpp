#include "ops/idw/search/tree_search.hpp"

#include "ops/common/embedded_program.hpp"
#include "ops/common/make_room.hpp"
#include "ops/common/parallel.hpp"
#include "ops/common/self_test.hpp"
#include "ops/idw/search/target_order.hpp"
#include "ops/idw/tiny_job.hpp"

#include "kernels/idw_measure.hpp"
#include "kernels/idw_search.hpp"
#include "kernels/idw_select.hpp"
#include "kernels/idw_walk.hpp"

#include <numeric>

namespace clarion::detail::shepard {
namespace {

/// As idw_search.cl raises them.
enum Flag { some_unfinished, some_unsettled, flag_count };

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

/// Uploads `count` records of `size` numbers, which `fill(record, numbers)` writes.
template <class T, class Fill>
Buffer<T> upload_records(const Context& context, std::size_t count, std::size_t size, const Fill& fill) {
    const UnfilledArray<T> numbers(count * size);
    in_parallel(count, [&](std::size_t begin, std::size_t end) {
        for (std::size_t record = begin; record < end; ++record) fill(record, &numbers.all()[record * size]);
    });
    return context.upload(numbers.all());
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
      multiplicities_(context.allocate<double>(0)),
      flags_(context.allocate<cl_uint>(flag_count)) {
    upload_boxes(tree);
    upload_entries(tree);
}

void TreeSearch::put(const Point& point, double scale, double* numbers) const {
    for (std::size_t axis = 0; axis < scaled_.axes; ++axis) numbers[axis] = point[axis] * scale;
}

void TreeSearch::upload_boxes(const BalancedTree& tree) {
    const std::size_t axes = scaled_.axes;
    const auto put_box = [&](const Box& box, double* numbers) {
        put(box.low, scaled_.scale, numbers);
        put(box.high, scaled_.scale, numbers + axes);
    };
    const auto put_aligned = [&](std::size_t node, double* numbers) { put_box(tree.box(node), numbers); };
    depth_ = static_cast<cl_uint>(tree.depth());
    boxes_ = upload_records<double>(context_, 2 * tree.leaf_count(), 2 * axes, put_aligned);

    std::vector<cl_uint> numbers_by_node(2 * tree.leaf_count());
    const OrientedBox unused{};
    std::vector<const OrientedBox*> oriented{&unused};
    for (std::size_t node = 2; node < numbers_by_node.size(); ++node) {
        if (tree.oriented_box(node) == nullptr) continue;
        numbers_by_node[node] = static_cast<cl_uint>(oriented.size());
        oriented.push_back(tree.oriented_box(node));
    }
    const auto put_oriented = [&](std::size_t number, double* numbers) {
        put_box(oriented[number]->box, numbers);
        for (std::size_t axis = 0; axis < axes; ++axis)
            put(oriented[number]->axes[axis], 1, numbers + (2 + axis) * axes);
    };
    oriented_box_numbers_ = context_.upload(numbers_by_node);
    oriented_boxes_ = upload_records<double>(context_, oriented.size(), (2 + axes) * axes, put_oriented);
}

void TreeSearch::upload_entries(const BalancedTree& tree) {
    const std::span<const Entry> entries = tree.entries();
    const std::size_t axes = scaled_.axes;
    const auto upload_points = [&](const auto& point_of) {
        return upload_records<double>(context_, entries.size(), axes,
                                      [&](std::size_t entry, double* numbers) {
                                          put(point_of(entries[entry]), scaled_.scale, numbers);
                                      });
    };
    const auto upload_values = [&](const auto& value_of) {
        const std::size_t columns = job_.columns.size();
        return upload_records<double>(context_, entries.size(), columns,
                                      [&](std::size_t entry, double* numbers) {
                                          for (std::size_t column = 0; column < columns; ++column) {
                                              numbers[column] = value_of(entries[entry].index, column);
                                          }
                                      });
    };

    sites_ = positions_ = upload_points([](const Entry& entry) { return entry.position; });
    if (measure_.on_sphere()) {
        sites_ = upload_points([&](const Entry& entry) { return measure_.site(job_.place(entry.index)); });
    }
    rows_ = upload_records<cl_uint>(context_, entries.size(), 1, [&](std::size_t entry, cl_uint* row) {
        *row = static_cast<cl_uint>(job_.rows[entries[entry].index]);
    });
    const auto own_value = [&](std::size_t index, std::size_t column) { return job_.value(index, column); };
    const auto site_mean = [&](std::size_t index, std::size_t column) {
        return tree.coincident().mean(index, column);
    };
    hit_means_ = values_ = tree.coincident().empty() ? upload_values(own_value) : upload_values(site_mean);
    if (tree.merges_coincident()) {
        multiplicities_ =
            upload_records<double>(context_, entries.size(), 1, [&](std::size_t entry, double* count) {
                *count = static_cast<double>(tree.coincident().count(entries[entry].index));
            });
    } else if (!tree.coincident().empty()) {
        values_ = upload_values(own_value);
    }
}

bool TreeSearch::suits_grid(const Places& targets) const {
    if (!targets.is_grid() || targets.width() < plan_.block_width || targets.height() < plan_.block_height ||
        plan_.items_per_launch * plan_.lanes < plan_.block_width * plan_.block_height) {
        return false;
    }
    for (std::size_t x = 0; x < targets.width(); ++x) {
        if (!scaled_.resolves(targets[x])) return false;
    }
    for (std::size_t y = 0; y < targets.height(); ++y) {
        if (!scaled_.resolves(targets[y * targets.width()])) return false;
    }
    return true;
}

TargetList TreeSearch::run_grid(const Batch& batch) {
    const Places& grid = batch.targets;
    const std::size_t columns = job_.columns.size();
    const std::size_t blocks =
        plan_.items_per_launch * plan_.lanes / (plan_.block_width * plan_.block_height);
    const std::size_t full_width =
        std::min(blocks * plan_.block_width, round_up(grid.width(), plan_.block_width));
    const std::size_t full_height = blocks / (full_width / plan_.block_width) * plan_.block_height;

    TargetList unsettled;
    for (std::size_t top = 0; top < grid.height(); top += full_height) {
        for (std::size_t left = 0; left < grid.width(); left += full_width) {
            const Raster raster{std::min(full_width, grid.width() - left),
                                std::min(full_height, grid.height() - top), true};
            const std::size_t cells = raster.width * raster.height;
            const auto target_at = [&](std::size_t cell) {
                return (top + cell / raster.width) * grid.width() + left + cell % raster.width;
            };
            planes_.clear();
            stage_axis(grid, 0, left, raster.width);
            stage_axis(grid, 1, top, raster.height);
            launch(raster, false);
            const std::span<double> results = batch.results.up_to(target_at(cells - 1) + 1);
            const bool doubtful = finish(raster, batch.meter);

            if (raster.width == grid.width() && columns == job_.samples.columns) {
                device_means_.read(results.subspan(target_at(0) * columns, cells * columns));
            } else {
                means_.resize(cells * columns);
                device_means_.read(means_);
                for (std::size_t cell = 0; cell < cells; ++cell) {
                    store(std::span(means_).subspan(cell * columns), target_at(cell), results);
                }
            }
            const std::size_t unsettled_before = unsettled.size();
            for (std::size_t cell = 0; doubtful && cell < cells; ++cell) {
                if (!is_settled(target_at(cell), results)) unsettled.push_back(target_at(cell));
            }
            batch.meter.add(static_cast<double>(cells - (unsettled.size() - unsettled_before)));
        }
    }
    return unsettled;
}

TargetList TreeSearch::run_list(const Batch& batch, std::span<std::size_t> targets) {
    TargetList unsettled;
    std::size_t resolved = 0;
    for (const std::size_t target : targets) {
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
        const Raster raster{part.size(), 1, false};
        stage_list(batch.targets, part);
        launch(raster, false);
        const std::span<double> results = batch.results.up_to(std::ranges::max(part) + 1);
        const bool doubtful = finish(raster, batch.meter);

        means_.resize(part.size() * columns);
        device_means_.read(means_);
        const std::size_t unsettled_before = unsettled.size();
        for (std::size_t index = 0; index < part.size(); ++index) {
            store(std::span(means_).subspan(index * columns), part[index], results);
            if (doubtful && !is_settled(part[index], results)) unsettled.push_back(part[index]);
        }
        batch.meter.add(static_cast<double>(part.size() - (unsettled.size() - unsettled_before)));
    }
    return unsettled;
}

void TreeSearch::stage_axis(const Places& grid, std::size_t axis, std::size_t first, std::size_t count) {
    planes_.resize(planes_.size() + count);
    const std::span<double> coordinates = std::span(planes_).last(count);
    grid.read_axis(axis, first, coordinates);
    for (double& coordinate : coordinates) coordinate = staged(axis, coordinate);
}

void TreeSearch::stage_list(const Places& places, std::span<const std::size_t> targets) {
    const std::size_t dimensions = job_.samples.dimensions;
    planes_.resize(dimensions * targets.size());
    in_parallel(targets.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            const Point place = places[targets[index]];
            for (std::size_t axis = 0; axis < dimensions; ++axis) {
                planes_[axis * targets.size() + index] = staged(axis, place[axis]);
            }
        }
    });
}

double TreeSearch::staged(std::size_t axis, double coordinate) const {
    return measure_.on_sphere() && axis == 0 ? wrapped_longitude(coordinate) : coordinate * scaled_.scale;
}

void TreeSearch::launch(const Raster& raster, bool resumes) {
    const std::size_t slots = raster.is_grid ? round_up(raster.width, plan_.block_width) *
                                                   round_up(raster.height, plan_.block_height)
                                             : round_up(raster.width, plan_.lanes);
    const std::size_t items = slots / plan_.lanes;
    if (!resumes) {
        make_room(context_, device_planes_, planes_.size());
        make_room(context_, device_means_, slots * job_.columns.size());
        make_room(context_, stages_, items);
        make_room(context_, saved_, items * plan_.saved_per_item);
        device_planes_.write(planes_);
    }
    flags_.fill(0);
    const auto narrow = [](std::size_t count) { return static_cast<cl_uint>(count); };
    const std::size_t fewest = std::clamp<std::size_t>(job_.options.min_points, 1, job_.rows.size() + 1);
    kernel_.submit(range_for(kernel_, items, plan_.group_size), boxes_, oriented_box_numbers_,
                   oriented_boxes_, sites_, positions_, rows_, narrow(rows_.size()), depth_, values_,
                   hit_means_, multiplicities_, narrow(job_.columns.size()), narrow(neighbour_limit(job_)),
                   scaled_.outside, narrow(fewest), job_.options.power, scaled_.squared_smoothing,
                   cl_uint{scaled_.smoothed}, negligible_ratio(job_), cl_uint{job_.leave_one_out},
                   device_planes_, narrow(raster.width), narrow(raster.height), cl_uint{raster.is_grid},
                   cl_uint{resumes}, static_cast<cl_int>(plan_.steps_for(items)), stages_, saved_, flags_,
                   device_means_);
    context_.flush();
}

bool TreeSearch::finish(const Raster& raster, ProgressMeter& meter) {
    bool doubtful = false;
    while (true) {
        std::array<cl_uint, flag_count> flags{};
        flags_.read(flags);
        doubtful = doubtful || flags[some_unsettled] != 0;
        if (flags[some_unfinished] == 0) return doubtful;
        meter.add(0);
        launch(raster, true);
    }
}

void TreeSearch::store(std::span<const double> means, std::size_t target, std::span<double> results) const {
    for (std::size_t column = 0; column < job_.columns.size(); ++column) {
        results[job_.result_index(target, column)] = means[column];
    }
}

bool TreeSearch::is_settled(std::size_t target, std::span<const double> results) const {
    for (std::size_t column = 0; column < job_.columns.size(); ++column) {
        if (std::isinf(results[job_.result_index(target, column)])) return false;
    }
    return true;
}

}  // namespace clarion::detail::shepard
