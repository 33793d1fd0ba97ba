#pragma once

#include "instrumented/plugin.hpp"

namespace clarion::checks::uninit {

/// Adds the device code, the faults and the omissions for private memory.
void add_private_memory(instrumented::Plugin& plugin);

}  // namespace clarion::checks::uninit
