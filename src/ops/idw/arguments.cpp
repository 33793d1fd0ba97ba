#include "ops/idw/arguments.hpp"

#include <clarion/error.hpp>

#include "ops/idw/blocks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clarion::detail::shepard {
namespace {

template <class... Arguments>
[[noreturn]] void refuse(std::string_view call, fmt::format_string<Arguments...> format,
                         Arguments&&... arguments) {
    throw ArgumentError(
        fmt::format("{}(): {}", call, fmt::format(format, std::forward<Arguments>(arguments)...)));
}

bool in_range(double number) {
    return std::abs(number) <= max_idw_magnitude;
}

void check_length(std::string_view call, std::string_view owner, std::span<const double> coordinates,
                  std::size_t dimensions) {
    if (coordinates.size() % dimensions != 0) {
        refuse(call, "the {}s have {} coordinates, which is not {} for each", owner, coordinates.size(),
               dimensions);
    }
}

void check_coordinates(std::string_view call, std::string_view owner, std::span<const double> coordinates,
                       std::size_t dimensions) {
    const std::size_t index =
        find_in_blocks(coordinates.size(), [&](std::size_t at) { return !in_range(coordinates[at]); });
    if (index == coordinates.size()) return;
    refuse(call, "{} {} has {} = {}; coordinates must be finite and within +-{}", owner, index / dimensions,
           "xyz"[index % dimensions], coordinates[index], max_idw_magnitude);
}

void check_on_globe(std::string_view call, std::string_view owner, std::size_t index, const Point& place) {
    if (!is_on_globe(place[0], place[1])) {
        refuse(
            call,
            "{} {} is at longitude {}, latitude {}, but these must be degrees within +-{} and +-90; are the "
            "coordinates projected, or the wrong way round?",
            owner, index, place[0], place[1], max_idw_longitude);
    }
}

void check_on_globe(std::string_view call, std::string_view owner, std::span<const double> coordinates) {
    const std::size_t count = coordinates.size() / 2;
    const std::size_t index = find_in_blocks(
        count, [&](std::size_t at) { return !is_on_globe(coordinates[2 * at], coordinates[2 * at + 1]); });
    if (index != count) check_on_globe(call, owner, index, point_at(coordinates, 2, index));
}

/// The number of values if there is none. A missing value is within any limit.
std::size_t first_value_beyond(const Samples& samples, double limit) {
    return find_in_blocks(samples.values.size(),
                          [&](std::size_t at) { return std::abs(samples.values[at]) > limit; });
}

void check_on_globe(std::string_view call, const Samples& samples, const Places& targets) {
    if (samples.dimensions != 2) {
        refuse(call, "lonlat needs 2 dimensions, but the samples have {}", samples.dimensions);
    }
    check_on_globe(call, "sample", samples.coordinates);
    if (!targets.is_grid()) return check_on_globe(call, "target", targets.scattered());
    for (const std::size_t corner : {std::size_t{0}, targets.size() - 1})
        check_on_globe(call, "the centre of cell", corner, targets[corner]);
}

void check_samples(std::string_view call, const Samples& samples) {
    check_layout(call, samples);
    check_coordinates(call, "sample", samples.coordinates, samples.dimensions);
    if (const std::size_t index = first_value_beyond(samples, max_idw_magnitude);
        index != samples.values.size()) {
        refuse(call, "sample {} has {} in column {}; values must be within +-{}, or NaN where missing",
               index / samples.columns, samples.values[index], index % samples.columns, max_idw_magnitude);
    }
}

void check_options(std::string_view call, const IdwOptions& options) {
    check_power(call, options.power);
    if (options.smoothing < 0 || !in_range(options.smoothing)) {
        refuse(call, "smoothing is {}, but must be from 0 to {}", options.smoothing, max_idw_magnitude);
    }
    if (std::isnan(options.radius) || options.radius < 0) {
        refuse(call, "radius is {}, but must be 0 or more; infinity sets no limit", options.radius);
    }
    if (options.neighbors != 0 && options.min_points > options.neighbors) {
        refuse(call, "min_points is {} but neighbors is {}, so no target could get a value",
               options.min_points, options.neighbors);
    }
}

}  // namespace

void check_result_size(std::string_view call, std::size_t targets, std::size_t columns) {
    if (targets > max_idw_results / columns) {
        refuse(call,
               "{} targets of {} values each are more than the {} results of one call; split the targets",
               targets, columns, max_idw_results);
    }
}

void check_fits_floats(std::string_view call, const Samples& samples) {
    const std::size_t index = first_value_beyond(samples, std::numeric_limits<float>::max());
    if (index == samples.values.size()) return;
    refuse(call, "sample {} has {} in column {}, which a float32 result cannot hold; ask for float64",
           index / samples.columns, samples.values[index], index % samples.columns);
}

void check_dimensions(std::string_view call, std::size_t dimensions) {
    if (dimensions != 2 && dimensions != 3) refuse(call, "dimensions is {}, but must be 2 or 3", dimensions);
}

void check_columns(std::string_view call, std::size_t columns) {
    if (columns == 0) refuse(call, "columns is 0, but a sample needs at least one value");
}

void check_sample_count(std::string_view call, std::size_t count) {
    if (count == 0) refuse(call, "there are no samples; at least one is needed");
}

void check_layout(std::string_view call, const Samples& samples) {
    check_dimensions(call, samples.dimensions);
    check_columns(call, samples.columns);
    check_length(call, "sample", samples.coordinates, samples.dimensions);
    const std::size_t count = samples.coordinates.size() / samples.dimensions;
    check_sample_count(call, count);
    if (samples.values.size() % count != 0 || samples.values.size() / count != samples.columns) {
        refuse(call, "{} samples have {} values, which is not {} for each", count, samples.values.size(),
               samples.columns);
    }
}

Places checked_call(std::string_view call, const Samples& samples, const Targets& targets,
                    const IdwOptions& options) {
    check_options(call, options);
    check_samples(call, samples);
    check_length(call, "target", targets.coordinates, samples.dimensions);
    check_result_size(call, targets.coordinates.size() / samples.dimensions, samples.columns);
    Places places(targets, samples.dimensions);
    // The bounds are needed anyway, and spare millions of good targets a second scan.
    const Box& bounds = places.bounds();
    if (!std::ranges::all_of(bounds.low, in_range) || !std::ranges::all_of(bounds.high, in_range)) {
        check_coordinates(call, "target", targets.coordinates, samples.dimensions);
    }
    if (options.lonlat) check_on_globe(call, samples, places);
    return places;
}

void check_grid(std::string_view call, const Grid& grid) {
    if (grid.width == 0 || grid.height == 0 || grid.width > max_idw_results / grid.height) {
        refuse(call, "the grid is {}x{}, but must have 1 to {} cells", grid.width, grid.height,
               max_idw_results);
    }
    const auto ordered = [](double low, double high) {
        return in_range(low) && in_range(high) && low < high;
    };
    if (!ordered(grid.x_min, grid.x_max) || !ordered(grid.y_min, grid.y_max)) {
        refuse(call,
               "the grid's extent is x {} to {}, y {} to {}; each minimum must be below its maximum, and all "
               "finite and within +-{}",
               grid.x_min, grid.x_max, grid.y_min, grid.y_max, max_idw_magnitude);
    }
}

Places checked_call(std::string_view call, const Samples& samples, const Grid& grid,
                    const IdwOptions& options) {
    check_options(call, options);
    check_samples(call, samples);
    if (samples.dimensions != 2) {
        refuse(call, "a grid has 2 dimensions, but the samples have {}; pass Targets", samples.dimensions);
    }
    check_grid(call, grid);
    const Places places(grid);
    if (options.lonlat) check_on_globe(call, samples, places);
    return places;
}

void check_power(std::string_view call, double power) {
    if (std::isnan(power) || power < 0 || power > max_idw_power) {
        refuse(call, "power is {}, but must be from 0 to {}", power, max_idw_power);
    }
}

void check_doubles(std::string_view call, const Device& device) {
    if (!device.fp64) {
        refuse(call, "{} has no double precision (cl_khr_fp64); use single precision, or another device",
               device.label());
    }
}

}  // namespace clarion::detail::shepard
