#pragma once

#include <clarion/device_group.hpp>
#include <clarion/kernel_shape.hpp>
#include <clarion/progress.hpp>
#include <clarion/validate.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

namespace clarion {

/// The largest size of a coordinate, a value or the smoothing.
inline constexpr double max_idw_magnitude = 1e300;
/// The largest IdwOptions::power.
inline constexpr double max_idw_power = 1e6;
/// The most targets times columns in one call.
inline constexpr std::uint64_t max_idw_results = std::uint64_t{1} << 32;

/// The sphere that IdwOptions::lonlat measures on: the mean radius of WGS 84, in metres.
inline constexpr double earth_radius = 6'371'008.8;
/// The largest size of a longitude, in degrees.
inline constexpr double max_idw_longitude = 720;

/// Whether IdwOptions::lonlat takes this place.
constexpr bool is_on_globe(double longitude, double latitude) {
    return longitude >= -max_idw_longitude && longitude <= max_idw_longitude && latitude >= -90 &&
           latitude <= 90;
}

/// Known values at scattered places. Both arrays are the caller's, and hold one sample after another.
struct Samples {
    std::span<const double> coordinates;  ///< x, y[, z] of each sample.
    std::span<const double> values;       ///< `columns` for each sample; NaN where one is missing.
    std::size_t dimensions = 2;
    std::size_t columns = 1;
};

/// Scattered places to interpolate at, with as many dimensions as the samples.
struct Targets {
    std::span<const double> coordinates;
};

/// A north-up raster over this extent, evaluated at its cell centres, top row first.
struct Grid {
    double x_min = 0;
    double y_min = 0;
    double x_max = 0;
    double y_max = 0;
    std::size_t width = 0;
    std::size_t height = 0;
};

/// The error bound, as a share of a column's range: 1e-5 for float32, 1e-12 for float64.
enum class Precision { float32, float64 };

/// How all samples are summed; the error bound is the same. A neighbourhood is always searched and summed
/// directly.
enum class IdwMethod {
    automatic,  ///< Whichever promises to be quicker.
    direct,     ///< Every pair of a sample and a target.
    fast        ///< Far samples through a tree, in about O(samples + targets).
};

/// The options of idw().
struct IdwOptions {
    double power = 2;
    double smoothing = 0;
    Precision precision = Precision::float32;
    KernelShape kernel_shape = KernelShape::automatic;
    /// Only so many of the nearest samples count; ties go to the earlier one. 0 sets no limit.
    std::size_t neighbors = 0;
    /// Only samples at this distance or nearer count.
    double radius = std::numeric_limits<double>::infinity();
    /// A target for which fewer samples count gets NaN.
    std::size_t min_points = 1;
    /// x and y are longitude and latitude in degrees; distances, radius and smoothing are great-circle
    /// metres.
    bool lonlat = false;
    IdwMethod method = IdwMethod::automatic;
};

/// Whole rows of a grid's result, laid out as idw() gives them.
struct GridRows {
    std::size_t top = 0;
    std::size_t height = 0;
    std::span<const double> values;  ///< Valid only while the function that was given them runs.
};

/// Shepard interpolation, with weight (distance^2 + smoothing^2)^(-power / 2). Without
/// smoothing a target on a sample gets its value, and on several their mean. Gives `samples.columns`
/// values for one target after another; a column with no value at all gives NaN. Input that is
/// not finite or passes the limits above throws an ArgumentError before any work is done.
/// `group` may be one Context; several devices share the targets.
std::vector<double> idw(const DeviceGroup& group, const Samples& samples, const Targets& targets,
                        const IdwOptions& options = {});
/// As above, at the cell centres of a grid.
std::vector<double> idw(const DeviceGroup& group, const Samples& samples, const Grid& grid,
                        const IdwOptions& options = {});

/// The same with a Progress, which can also stop the call.
std::vector<double> idw(const DeviceGroup& group, const Samples& samples, const Targets& targets,
                        const IdwOptions& options, const Progress& progress);
/// For a grid, with a Progress.
std::vector<double> idw(const DeviceGroup& group, const Samples& samples, const Grid& grid,
                        const IdwOptions& options, const Progress& progress);

/// For a grid too large to hold: hands `take` its rows from the top down, at most 2^23 values or one row at a
/// time. The samples are prepared only once, and max_idw_results limits only the number of cells.
void idw_in_rows(const DeviceGroup& group, const Samples& samples, const Grid& grid,
                 const IdwOptions& options, const std::function<void(const GridRows&)>& take,
                 const Progress& progress = {});

/// The result at the place of each sample from the samples at all other places.
std::vector<double> idw_leave_one_out(const DeviceGroup& group, const Samples& samples,
                                      const IdwOptions& options = {}, const Progress& progress = {});

/// The error that idw() promises for one column, to give to validate().
Tolerance idw_tolerance(const Samples& samples, std::size_t column, Precision precision);

/// The coordinates of a grid's cells, in the order of idw()'s result.
std::vector<double> cell_centres(const Grid& grid);

/// One of the cell_centres(), bit for bit. Rows count from the top.
std::array<double, 2> cell_centre(const Grid& grid, std::size_t column, std::size_t row);

namespace reference {

/// The result of clarion::idw() in plain C++ and extended precision, to validate against.
std::vector<double> idw(const Samples& samples, const Targets& targets, const IdwOptions& options = {});
/// The result of clarion::idw_leave_one_out(), computed in the same way.
std::vector<double> idw_leave_one_out(const Samples& samples, const IdwOptions& options = {});

}  // namespace reference

}  // namespace clarion
