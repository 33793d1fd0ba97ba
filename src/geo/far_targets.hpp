#pragma once

#include "geo/inputs.hpp"

namespace clarion::geo {

/// Whether every target is over ten times as far from the samples as these are from one another, which
/// suggests another reference system or swapped axes. Never for samples that are all in one spot.
bool is_far_from(const Samples& samples, const Targets& targets, bool lonlat);

/// The same for every place within a grid's edges.
bool is_far_from(const Samples& samples, const Grid& grid, bool lonlat);

/// Tells `notify` if that is so of the listed targets, the raster of --like or the given extent.
void warn_of_far_targets(const Inputs& inputs, const std::optional<Grid>& given_extent,
                         const io::Notify& notify);

}  // namespace clarion::geo
