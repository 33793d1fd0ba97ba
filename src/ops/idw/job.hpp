#pragma once

// An interpolation as every pass sees it. Nothing here touches a device.
//
//   job     the samples that share their weights, with up to 8 columns of values
//   pass    one method on one device: tiled direct sums, fast summation or the neighbour search
//   batch   the targets that a pass is given at once; a window is those on the device at once
//   settle  to give a target a result within the error bound; a pass leaves the others to the next
//   hit     a target exactly on a sample

#include <clarion/device.hpp>
#include <clarion/idw.hpp>

#include "ops/common/parallel.hpp"
#include "ops/common/rounding.hpp"
#include "ops/common/vendor.hpp"
#include "ops/idw/places.hpp"
#include "ops/idw/preparations.hpp"

#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

namespace clarion::detail::shepard {

inline constexpr std::size_t max_job_columns = 8;

constexpr double error_bound(Precision precision) {
    return precision == Precision::float32 ? 1e-5 : 1e-12;
}

/// WHOLE_POWER of idw_weight.cl.
inline int whole_power(const IdwOptions& options) {
    return options.power == std::floor(options.power) ? static_cast<int>(options.power) : 0;
}

/// Never on llvmpipe, which takes minutes to compile the CPU's vectors, and then runs them at a quarter of
/// the speed.
inline bool has_cpu_shape(const Device& device, const IdwOptions& options) {
    return resolve(options.kernel_shape, device) == KernelShape::cpu && !is_llvmpipe(device);
}

/// The work of one pair of sample and target, where power 2 in floats is 1, on the GPUs slowest at it.
std::size_t pair_cost(Precision precision, bool whole, std::size_t columns);

/// The least and the greatest of a column's values, without the missing ones.
struct ValueRange {
    double low = 0;
    double high = 0;

    ValueRange(const Samples& samples, std::size_t column);
    [[nodiscard]] bool empty() const { return low > high; }
};

/// Maps a column's values onto -1 to 1, so that an offset or a unit costs no digits, and back.
class ValueScale {
public:
    explicit ValueScale(const ValueRange& range)
        : range_(range),
          middle_(std::midpoint(range.low, range.high)),
          half_(std::max(range.high - middle_, middle_ - range.low)) {}

    [[nodiscard]] double to_unit(double value) const { return half_ == 0 ? 0 : (value - middle_) / half_; }

    [[nodiscard]] double from_unit(double unit) const {
        return std::min(std::max(middle_ + unit * half_, range_.low), range_.high);
    }

private:
    ValueRange range_;
    double middle_;
    double half_;
};

/// Columns that the same samples have values for, and so the same weights.
struct ColumnSet {
    UnfilledArray<std::size_t> rows;
    std::vector<std::size_t> columns;

    [[nodiscard]] Box bounds_within(const Samples& samples) const;
};

/// The columns with no value at all make a set with no rows.
std::vector<ColumnSet> column_sets(const Samples& samples);

/// As many columns of a set as the kernels take at once, and what to do with them.
struct Job {
    const Samples& samples;
    /// Those with values in these columns. A pass gets them in rising order.
    std::span<const std::size_t> rows;
    std::span<const std::size_t> columns;
    const Places& targets;  ///< Of all batches together.
    const IdwOptions& options;
    bool leave_one_out;  ///< The targets are the places of all samples, and each ignores those there.
    Box sample_bounds;
    Preparations& preparations;
    /// No smoothed distance from a sample to a target is longer.
    double longest_distance =
        std::hypot(options.lonlat ? 180 * metres_per_degree : bounds().diagonal(), options.smoothing);

    /// Around the samples and the targets.
    [[nodiscard]] Box bounds() const {
        Box all = sample_bounds;
        all.add(targets.bounds().low);
        all.add(targets.bounds().high);
        return all;
    }

    /// Whether every sample counts for every target, and they are enough.
    [[nodiscard]] bool takes_all_samples() const;

    [[nodiscard]] Point place(std::size_t index) const {
        return point_at(samples.coordinates, samples.dimensions, rows[index]);
    }

    [[nodiscard]] double value(std::size_t index, std::size_t column) const {
        return samples.values[rows[index] * samples.columns + columns[column]];
    }

    [[nodiscard]] std::vector<ValueScale> value_scales() const;

    /// Where a target's value for one of `columns` belongs in idw()'s result.
    [[nodiscard]] std::size_t result_index(std::size_t target, std::size_t column) const {
        return target * samples.columns + columns[column];
    }
};

/// Throws where the device cannot hold even one column of the samples.
std::size_t columns_per_job(const Device& device, const Samples& samples);

/// The kernels keep weights between 2 to the minus this and 2 to this, well clear of the type's limits.
constexpr int weight_octaves(Precision precision) {
    return precision == Precision::float32 ? 96 : 300;
}

}  // namespace clarion::detail::shepard
