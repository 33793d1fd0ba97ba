#include "ops/idw/arguments.hpp"

#include <clarion/error.hpp>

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
    const auto bad = std::ranges::find_if(coordinates, [](double number) { return !in_range(number); });
    if (bad == coordinates.end()) return;
    const auto index = static_cast<std::size_t>(bad - coordinates.begin());
    refuse(call, "{} {} has {} = {}; coordinates must be finite and within +-{}", owner, index / dimensions,
           "xyz"[index % dimensions], *bad, max_idw_magnitude);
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

void check_on_globe(std::string_view call, const Samples& samples, const Places& targets) {
    if (samples.dimensions != 2) {
        refuse(call, "lonlat needs 2 dimensions, but the samples have {}", samples.dimensions);
    }
    for (std::size_t index = 0; index < samples.coordinates.size() / 2; ++index) {
        check_on_globe(call, "sample", index, point_at(samples.coordinates, 2, index));
    }
    const std::size_t step = targets.is_grid() ? std::max<std::size_t>(1, targets.size() - 1) : 1;
    for (std::size_t index = 0; index < targets.size(); index += step) {
        check_on_globe(call, targets.is_grid() ? "the centre of cell" : "target", index, targets[index]);
    }
}

void check_samples(std::string_view call, const Samples& samples) {
    check_layout(call, samples);
    check_coordinates(call, "sample", samples.coordinates, samples.dimensions);
    for (std::size_t index = 0; index < samples.values.size(); ++index) {
        const double value = samples.values[index];
        if (!std::isnan(value) && !in_range(value)) {
            refuse(call, "sample {} has {} in column {}; values must be within +-{}, or NaN where missing",
                   index / samples.columns, value, index % samples.columns, max_idw_magnitude);
        }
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
