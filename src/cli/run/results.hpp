#pragma once

// What becomes of a launch's buffers.

#include "cli/run/launch_request.hpp"
#include "replay/bound_launch.hpp"

namespace clarion::cli {

/// Throws if a result or the trace would replace another of the request's files, or cannot be written.
void check_destinations(const LaunchRequest& request, const std::optional<std::filesystem::path>& trace);

/// Throws an Error if a result does not suit the format of its file.
void check_formats(const replay::BoundLaunch& launch, const ArrayArguments& arrays);

/// Tells of each --expect, and throws an Error if one is not met.
void check_expectations(const replay::BoundLaunch& launch, const Tolerance& tolerance);

/// No file is replaced until all are written.
void save_results(const replay::BoundLaunch& launch, const ArrayArguments& arrays);

/// The name of an earlier result, without out:, is read like any other file.
void warn_if_nothing_is_kept(const replay::BoundLaunch& launch, const ArrayArguments& arrays);

}  // namespace clarion::cli
