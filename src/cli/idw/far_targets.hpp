#pragma once

#include <clarion/idw.hpp>

namespace clarion::cli {

/// Whether every target is over ten times as far from the samples as these are from one another, which
/// suggests another reference system or swapped axes. Never for samples that are all in one spot.
bool is_far_from(const Samples& samples, const Targets& targets, bool lonlat);

/// The same for every place within a grid's edges.
bool is_far_from(const Samples& samples, const Grid& grid, bool lonlat);

}  // namespace clarion::cli
