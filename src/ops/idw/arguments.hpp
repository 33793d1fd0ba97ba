#pragma once

#include <clarion/idw.hpp>

#include "ops/idw/places.hpp"

#include <string_view>

namespace clarion::detail::shepard {

// Each throws an ArgumentError that starts with the name of `call`.
void check_layout(std::string_view call, const Samples& samples);
void check_grid(std::string_view call, const Grid& grid);
void check_dimensions(std::string_view call, std::size_t dimensions);
void check_columns(std::string_view call, std::size_t columns);
void check_sample_count(std::string_view call, std::size_t count);
void check_power(std::string_view call, double power);
void check_doubles(std::string_view call, const Device& device);
void check_fits_floats(std::string_view call, const Samples& samples);
void check_result_size(std::string_view call, std::size_t targets, std::size_t columns);

// Everything that a call is given, but for the size of a grid's result.
Places checked_call(std::string_view call, const Samples& samples, const Targets& targets,
                    const IdwOptions& options);
Places checked_call(std::string_view call, const Samples& samples, const Grid& grid,
                    const IdwOptions& options);

}  // namespace clarion::detail::shepard
