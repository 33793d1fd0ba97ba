#pragma once

#include "ops/blur/job.hpp"

namespace clarion::detail {

/// Fills `output` with rows of the blur of `input`, and waits. The views are checked and not empty, and may
/// overlap. Only the source_rows() go to the device, in strips if they are too many for it.
/// Several devices share the rows.
void blur_rows(const DeviceGroup& group, InputImage input, OutputImage output, RowPlace place,
               const BlurOptions& options);

}  // namespace clarion::detail
