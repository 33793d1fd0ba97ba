#pragma once

#include <nlohmann/json_fwd.hpp>

#include "report/profile/profile.hpp"

namespace clarion::report::profile {

/// For the terminal, with why anything was not counted. Empty where there is nothing to say.
std::string lines_table(const Kernel& kernel);

nlohmann::ordered_json lines_json(const Kernel& kernel);

}  // namespace clarion::report::profile
