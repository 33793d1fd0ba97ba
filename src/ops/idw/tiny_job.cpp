#include "ops/idw/tiny_job.hpp"

#include <fmt/core.h>

#include <bit>
#include <random>

namespace clarion::detail::shepard {
namespace {

/// Above it, weights overflow for so many targets that a pass may rightly leave them all.
constexpr double highest_settling_power = 16;

/// The places and values of a TinyJob.
class TinyScene {
public:
    static constexpr double value_range = 2;

    explicit TinyScene(const TinyJob& job)
        : job_(job),
          unit_(job.options.lonlat && job.worldwide ? 7 : 1),
          corner_(unit_ == 1 ? Point{10, 20, 30} : Point{100, -85, 0}) {
        for (int sample = 0; sample < 90; ++sample) add_sample(within({0, 0, 0}, 2), 0);
        for (int sample = 0; sample < 60; ++sample) add_sample(within({22, 0, 5}, 2), 1);
        for (int sample = 0; sample < 55; ++sample) add_sample(on_lattice(sample % 49, 0), 0.5);
        // Only coordinates with all their digits tell how near a target between these two is to each.
        add_sample({0.7, 1.3, 1}, 0);
        add_sample({0.7003, 1.3003, 1}, 1);

        add(targets, {0.7001, 1.3001, 1});
        for (int target = 0; target < 36; ++target) add(targets, within({0, 0, 0}, 2));
        for (int target = 0; target < 27; ++target) add(targets, within({15, 15, 9}, 0.25));
        for (int target = 0; target < 6; ++target) {
            for (const double offset : {0.125, target % 2 * 1e-4})
                add(targets, on_lattice(5 * target, offset));
        }
        if (!job.leave_one_out) return;
        // A sample without values is only a target.
        coordinates.insert(coordinates.end(), targets.begin(), targets.end());
        values.resize(coordinates.size() / job.dimensions * job.columns, std::nan(""));
        targets = coordinates;
    }

    [[nodiscard]] Grid grid() const {
        return {corner_[0], corner_[1], corner_[0] + 4 * unit_, corner_[1] + 3 * unit_, 11, 9};
    }

    [[nodiscard]] IdwOptions options() const {
        IdwOptions options = job_.options;
        const double length = unit_ * (options.lonlat ? metres_per_degree : 1);
        options.radius *= length;
        options.smoothing *= length;
        return options;
    }

    std::vector<double> coordinates;
    std::vector<double> values;
    std::vector<double> targets;

private:
    static Point on_lattice(int index, double offset) {
        const int row = index / 7;
        return {index % 7 / 4.0 + offset, 22 + row / 4.0 + offset, 2};
    }

    double share() { return static_cast<double>(random_()) / std::minstd_rand::max(); }

    Point within(Point low, double side) {
        for (double& coordinate : low) coordinate += side * share();
        return low;
    }

    void add(std::vector<double>& places, const Point& place) const {
        for (std::size_t axis = 0; axis < job_.dimensions; ++axis)
            places.push_back(corner_[axis] + place[axis] * unit_);
    }

    void add_sample(const Point& place, double least_value) {
        add(coordinates, place);
        for (std::size_t column = 0; column < job_.columns; ++column) values.push_back(least_value + share());
    }

    const TinyJob& job_;
    double unit_;
    Point corner_;
    std::minstd_rand random_;
};

}  // namespace

TinyJob TinyJob::like(const Job& job) {
    return {.options = {.power = whole_power(job.options) != 0 ? job.options.power : 2.5,
                        .smoothing = 1e-4,
                        .precision = job.options.precision,
                        .kernel_shape = job.options.kernel_shape,
                        .lonlat = job.options.lonlat},
            .dimensions = job.samples.dimensions,
            .columns = std::bit_ceil(job.columns.size()),
            .grid = job.targets.is_grid(),
            .leave_one_out = job.leave_one_out};
}

TinyJob TinyJob::for_search(const Job& job, IdwOptions options, bool leave_one_out) {
    options.precision = Precision::float64;
    options.kernel_shape = job.options.kernel_shape;
    options.lonlat = job.options.lonlat;
    return {.options = options,
            .dimensions = job.samples.dimensions,
            .columns = 2,
            .leave_one_out = leave_one_out,
            .worldwide = true};
}

void TinyJob::check(const std::function<TargetList(const Job&, const Batch&)>& run) const {
    const TinyScene scene(*this);
    const Samples samples{scene.coordinates, scene.values, dimensions, columns};
    const IdwOptions scaled = scene.options();
    const Places targets = grid ? Places(scene.grid()) : Places({scene.targets}, dimensions);
    const ColumnSet set = std::move(column_sets(samples).front());
    Preparations preparations;
    const Job job{
        samples,     set.rows.all(), set.columns, targets, scaled, leave_one_out, set.bounds_within(samples),
        preparations};

    ResultStore store(targets.size() * columns);
    const Results results(store, 0, targets.size() * columns);
    ProgressMeter meter({}, 1);
    const TargetList unsettled = run(job, {targets, results, meter});
    if (2 * unsettled.size() > targets.size() && options.power <= highest_settling_power) {
        throw ValidationError(
            {.summary = fmt::format("{} of {} targets got no value", unsettled.size(), targets.size())});
    }

    const std::vector<double> expected =
        leave_one_out ? reference::idw_leave_one_out(samples, scaled)
                      : reference::idw(samples, {grid ? cell_centres(scene.grid()) : scene.targets}, scaled);
    std::vector<double> actual = std::move(store).take();
    for (const std::size_t target : unsettled)
        std::copy_n(&expected[target * columns], columns, &actual[target * columns]);
    validate(actual, expected,
             {.absolute = error_bound(options.precision) * TinyScene::value_range, .nan_matches_nan = true});
}

}  // namespace clarion::detail::shepard
