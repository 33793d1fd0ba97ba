#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

namespace clarion::intercept {

/// The OpenCL functions below the layer. A tool's own calls go through these, and so stay unseen.
inline cl_icd_dispatch driver{};

}  // namespace clarion::intercept
