#pragma once

#include "check/driver.hpp"

namespace clarion::check {

/// Points each entry that `driver` has at the layer's version of it.
void install_routes(cl_icd_dispatch& table);

}  // namespace clarion::check
