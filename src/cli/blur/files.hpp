#pragma once

#include <clarion/blur.hpp>

#include "cli/blur/targets.hpp"
#include "cli/common/compute.hpp"

namespace clarion::cli {

/// The filter's options that a file has its own answer to, where the command line gives them.
struct FileChoices {
    std::optional<Alpha> alpha;
    bool sets_nodata = false;  ///< Then the filter's nodata value, or its lack of one, replaces the file's.
};

/// Filters each file. In a folder a file that fails is reported and the rest go on, and the Error comes at
/// the end.
void blur_files(const BlurTargets& targets, const BlurOptions& filter, const FileChoices& choices,
                const ComputeOptions& compute);

}  // namespace clarion::cli
