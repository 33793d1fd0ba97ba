#pragma once

#include <clarion/device_array.hpp>
#include <clarion/idw.hpp>

#include <cstddef>
#include <span>
#include <variant>

namespace clarion {

/// Doubles or floats, on the host or on any device. A vector, a span and a Buffer all convert to these.
using IdwInput = std::variant<std::span<const double>, std::span<const float>, DeviceArray>;
/// Where idw_into() writes: doubles or floats, on the host or on any device.
using IdwOutput = std::variant<std::span<double>, std::span<float>, DeviceArray>;

/// Samples whose arrays may hold floats, or be on a device.
struct SampleArrays {
    IdwInput coordinates;
    IdwInput values;
    std::size_t dimensions = 2;
    std::size_t columns = 1;
};

/// How many results there are. Throws the ArgumentError that idw() would for the grid, or for so many.
std::size_t idw_result_size(const Grid& grid, std::size_t columns = 1);
/// The same for scattered targets.
std::size_t idw_result_size(std::size_t targets, std::size_t columns = 1);

/// idw(), into the caller's memory, which spares a large job the making of a vector. `results` has exactly
/// `samples.columns` numbers for each target, and on the host does not overlap an input. Floats that come in
/// are taken exactly; floats that go out are the doubles of idw(), rounded.
void idw_into(const DeviceGroup& group, const SampleArrays& samples, const IdwInput& targets,
              const IdwOutput& results, const IdwOptions& options = {}, const Progress& progress = {});
/// The same for a grid.
void idw_into(const DeviceGroup& group, const SampleArrays& samples, const Grid& grid,
              const IdwOutput& results, const IdwOptions& options = {}, const Progress& progress = {});

}  // namespace clarion
