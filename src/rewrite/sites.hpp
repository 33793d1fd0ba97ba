#pragma once

#include <fmt/core.h>

#include "rewrite/unit.hpp"

namespace clarion::check {

/// Gives OpenCL C for the number by which a report names the site.
inline std::string add_site(Unit& unit, Site site) {
    unit.sites.push_back(std::move(site));
    return fmt::format("__CLARION_SITE({})", unit.sites.size() - 1);
}

}  // namespace clarion::check
