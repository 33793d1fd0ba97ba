#pragma once

// A kernel may ask for its position in a dimension that its launch lacks, and gets 0. That is legal, so it
// is a note, unless the host then reads a buffer of which such launches wrote half or less, and nothing else
// wrote any.

#include "instrumented/launched.hpp"
#include "instrumented/report.hpp"

namespace clarion::check {

/// Null if the launch has every dimension that its kernel uses.
const DimensionUse* missing_dimension(const KernelFacts& kernel, std::size_t dimensions);

/// For a launch that lacked a dimension, and so had its writes counted.
void record_partial_writes(const Launched& launch, const report::Head& head);

/// For any other launch.
void record_possible_writes(const Launched& launch);

}  // namespace clarion::check
