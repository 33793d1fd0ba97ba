#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "geo/inputs.hpp"

namespace clarion::geo {

/// What --crs or --at-crs says.
struct GivenCrs {
    std::string option;
    bool is_given = false;
    std::optional<io::Crs> crs;  ///< Nothing for "none".
};

/// Throws a RequestError for a system that is unknown, or in which no distances can be measured.
io::Crs measurable_crs(const std::string& option, const std::string& definition);

struct CrsOptions {
    GivenCrs for_samples;
    GivenCrs for_targets;
    bool planar = false;
    bool has_grid = false;
};

/// Decides the job's system and whether it is on the sphere, brings the targets into it, and checks that
/// degrees are degrees. `notify` hears whatever it assumes.
void settle_crs(Inputs& inputs, const CrsOptions& options, const io::Notify& notify);

/// Throws an Error unless the samples' names or --coords say which is x. `reason` is why that matters.
void check_order_is_known(const io::Points& known, std::string_view reason);

/// What degrees without a system are taken to be.
io::Crs wgs84();

}  // namespace clarion::geo
