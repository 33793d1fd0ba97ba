#pragma once

#include <optional>
#include <string>

#include "cli/idw/inputs.hpp"

namespace clarion::cli {

/// What --crs or --at-crs says.
struct GivenCrs {
    std::string option;
    bool is_given = false;
    std::optional<io::Crs> crs;  ///< Nothing for "none".
};

/// Throws a UsageError for a system that is unknown, or in which no distances can be measured.
GivenCrs given_crs(const std::string& option, const std::optional<std::string>& definition);

struct CrsOptions {
    GivenCrs for_samples;
    GivenCrs for_targets;
    bool planar = false;
    bool has_grid = false;
};

/// Decides the job's system and whether it is on the sphere, brings the targets into it, and checks that
/// degrees are degrees. It says whatever it assumes.
void settle_crs(IdwInputs& inputs, const CrsOptions& options);

/// Throws an Error unless the samples' names or --coords say which is x. `reason` is why that matters.
void check_order_is_known(const io::Points& known, std::string_view reason);

/// What degrees without a system are taken to be.
io::Crs wgs84();

}  // namespace clarion::cli
