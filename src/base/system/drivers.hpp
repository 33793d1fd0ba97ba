#pragma once

// Why a driver is missing from the loader's list. The loader itself says nothing.

#include <string>
#include <string_view>
#include <vector>

namespace clarion::base {

/// A sentence for each driver that is broken or not registered. Ask the loader for its platforms first.
std::vector<std::string> find_driver_problems(bool has_platform);

/// What to install on a machine with no driver.
std::string_view how_to_get_a_driver();

}  // namespace clarion::base
