#pragma once

#include "tools/profile/log.hpp"

namespace clarion::tools::profile {

/// Equal for the commands of a site that may be expected to take equally long.
std::uint64_t hash_of_shape(const intercept::Command& command);

/// Logs the launch's range, groups and memory, unless the site's last launch had that hash too.
void log_shape_if_new(const Site& site, const intercept::Launch& launch, cl_device_id device,
                      std::uint64_t hash);

}  // namespace clarion::tools::profile
