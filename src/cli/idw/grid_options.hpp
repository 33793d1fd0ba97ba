#pragma once

#include <vector>

#include "cli/common/option.hpp"
#include "geo/grid.hpp"

namespace clarion::cli {

/// --size, --cell and --extent.
std::vector<Option> grid_options(geo::GridRequest& grid);

}  // namespace clarion::cli
