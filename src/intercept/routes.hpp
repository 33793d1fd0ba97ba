#pragma once

#include "intercept/driver.hpp"

namespace clarion::intercept {

/// Points each entry that `driver` has at the layer's version of it.
void install_routes(cl_icd_dispatch& table);

}  // namespace clarion::intercept
