#include "ops/idw/tiles.hpp"

#include "ops/idw/blocks.hpp"
#include "ops/idw/kd_tree.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clarion::detail::shepard {
namespace {

/// At the median, rounded to whole tiles.
std::size_t split_into_tiles(const KdSubtree& tree, KdNode&) {
    if (tree.entries.size() <= tile_size) return 0;
    return move_lowest_first(tree.entries, bounds_of(tree.entries).longest_axis(),
                             round_up(tree.entries.size() / 2, tile_size));
}

template <class Real>
constexpr double rounding = std::numeric_limits<Real>::epsilon() / 2;

/// The shortest distance at which an error of this length changes a weight by no more than the error bound.
/// A mean moves by at most half that share of the range, which leaves the other half to the arithmetic.
double shortest_safe_distance(double error, const IdwOptions& options) {
    return error * std::max(options.power, 1.0) / error_bound(options.precision);
}

/// The distance below which rounding the offsets of a sample and a target from a tile's origin is unsafe.
template <class Real>
double too_near_for_offsets(const Point& half_sides, const IdwOptions& options) {
    const double at_most = shortest_safe_distance(2 * rounding<Real> * length(half_sides), options);
    // Within that, an offset is rounded only as coarsely as the power of two below it.
    Point floors{};
    std::ranges::transform(half_sides, floors.begin(),
                           [&](double half_side) { return std::exp2(std::logb(half_side + at_most)); });
    return std::min(at_most, shortest_safe_distance(2 * rounding<Real> * length(floors), options));
}

}  // namespace

std::vector<std::size_t> sort_into_tiles(const Samples& samples, std::span<const std::size_t> rows) {
    const Entries entries(rows.size());
    in_blocks(rows.size(), [&](std::size_t index, std::size_t end) {
        for (; index < end; ++index)
            entries.all()[index] = {point_at(samples.coordinates, samples.dimensions, rows[index]),
                                    rows[index]};
    });
    build_kd_tree<KdNode>(entries.all(), split_into_tiles);
    std::vector<std::size_t> sorted(rows.size());
    std::ranges::transform(entries.all(), sorted.begin(), &Entry::index);
    return sorted;
}

Frame::Frame(const Job& job, double scale) : scale_(scale) {
    const Box& box = job.sample_bounds;
    extent_ = box.side(box.longest_axis());
    for (std::size_t axis = 0; axis < zero_.size(); ++axis) zero_[axis] = box.low[axis] - 2 * extent_;
}

template <std::floating_point Real>
Tiles<Real>::Tiles(const Job& job, const Frame& frame, std::size_t padded_columns)
    : tiles(divide_up(job.rows.size(), tile_size) * numbers_per_tile),
      samples(job.rows.size() * (job.samples.dimensions + padded_columns)),
      places(job.rows.size() * 2 * job.samples.dimensions),
      value_scales(job.value_scales()) {
    // Two low parts and their difference are each rounded, on up to three axes, at three times the extent.
    const double two_part_error = 20 * rounding<Real> * rounding<Real> * frame.sample_extent();
    const double overflow =
        std::exp2(-weight_octaves(job.options.precision) / std::max(job.options.power, 4.0));
    resolution = std::max(shortest_safe_distance(two_part_error, job.options), overflow);

    const auto fill_tiles = [&](std::size_t first, std::size_t end) {
        for (; first < end; first += tile_size) fill_tile(job, frame, first, padded_columns);
    };
    in_blocks(job.rows.size(), fill_tiles, 32 * tile_size);
}

template <std::floating_point Real>
void Tiles<Real>::fill_tile(const Job& job, const Frame& frame, std::size_t first,
                            std::size_t padded_columns) {
    const std::size_t end = std::min(first + tile_size, job.rows.size());
    const std::size_t dimensions = job.samples.dimensions;
    Box box;
    for (std::size_t index = first; index < end; ++index) box.add(job.place(index));
    std::array<Real, 3> origin{};
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
        origin[axis] = frame.convert<Real>(axis, std::midpoint(box.low[axis], box.high[axis])).high;
    }

    Point half_sides{};
    for (std::size_t index = first; index < end; ++index) {
        Real* place = &places[index * 2 * dimensions];
        Real* sample = &samples[index * (dimensions + padded_columns)];
        for (std::size_t axis = 0; axis < dimensions; ++axis) {
            const auto [high, low] = frame.convert<Real>(axis, job.place(index)[axis]);
            place[2 * axis] = high;
            place[2 * axis + 1] = low;
            sample[axis] = (high - origin[axis]) + low;
            half_sides[axis] = std::max<double>(half_sides[axis], std::abs(sample[axis]));
        }
        for (std::size_t column = 0; column < job.columns.size(); ++column)
            sample[dimensions + column] =
                static_cast<Real>(value_scales[column].to_unit(job.value(index, column)));
    }

    // Twice the resolution makes sure that no rounding hides a distance below it.
    const double too_near = std::max(too_near_for_offsets<Real>(half_sides, job.options), 2 * resolution);
    const double reach = length(half_sides) + too_near;
    // A hair less, because at powers near 0 one rounding of a weight is a great change of distance.
    const double weight_limit = 0.999 * std::pow(too_near, -job.options.power);
    const std::array<Real, numbers_per_tile> tile{
        origin[0], origin[1], origin[2], static_cast<Real>(weight_limit), static_cast<Real>(reach * reach)};
    std::ranges::copy(tile, &tiles[first / tile_size * numbers_per_tile]);
}

template struct Tiles<float>;
template struct Tiles<double>;

}  // namespace clarion::detail::shepard
