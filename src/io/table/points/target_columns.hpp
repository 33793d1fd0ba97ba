#pragma once

#include "io/table/points/columns.hpp"

namespace clarion::io {

/// The targets' column for each of the samples' coordinates: by name, else by axis, or without a header by
/// position. A pairing that cannot be known, or names at odds with `same_units`, are an Error.
Selection target_coordinates(const Table& table, const SampleCoordinates& samples, bool same_units,
                             const Notify& notify);

}  // namespace clarion::io
