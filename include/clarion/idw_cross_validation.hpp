#pragma once

#include <clarion/idw.hpp>

#include <cstddef>
#include <limits>
#include <vector>

namespace clarion {

/// The least power that idw_best_power() tries.
inline constexpr double min_chosen_idw_power = 0.5;
/// The greatest power that idw_best_power() tries.
inline constexpr double max_chosen_idw_power = 16;

/// How far one column's predictions are from its values, in its own units; NaN where `count` is 0.
struct ColumnErrors {
    double rmse = std::numeric_limits<double>::quiet_NaN();
    double mae = std::numeric_limits<double>::quiet_NaN();
    double bias = std::numeric_limits<double>::quiet_NaN();  ///< The mean of predicted minus observed.
    std::size_t count = 0;                                   ///< Samples with a value and a prediction.
    std::size_t skipped = 0;                                 ///< Samples with a value but no prediction.
};

/// The errors of idw_leave_one_out(), for each column.
std::vector<ColumnErrors> idw_cross_validate(const DeviceGroup& group, const Samples& samples,
                                             const IdwOptions& options = {}, const Progress& progress = {});

/// The result of idw_best_power().
struct PowerChoice {
    double power = 2;
    std::vector<ColumnErrors> errors;  ///< For each column, at that power.
    bool at_limit = false;             ///< The power is an end of the range, so one beyond may do better.
};

/// The one power, to two decimals, with the least leave-one-out error over all columns, each relative to its
/// standard deviation; 2 where the power makes no difference. `options.power` is not used. Throws an
/// ArgumentError for fewer than 3 samples, or if none can be predicted from the others.
PowerChoice idw_best_power(const DeviceGroup& group, const Samples& samples, const IdwOptions& options = {},
                           const Progress& progress = {});

}  // namespace clarion
