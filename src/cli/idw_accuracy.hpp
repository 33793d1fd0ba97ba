#pragma once

#include <clarion/idw.hpp>

#include <span>
#include <string>

namespace clarion::cli {

/// Validates each column of `result` against the reference, and says so on standard error. Since the
/// reference is slow, a large job is checked at evenly spread targets only.
void validate_idw(const Samples& samples, std::span<const std::string> column_names, const Targets& targets,
                  const IdwOptions& options, std::span<const double> result);

/// The narrower type in which a raster keeps the error bound that `precision` promises.
Precision storage_for(const Samples& samples, Precision precision, std::span<const double> result);

}  // namespace clarion::cli
