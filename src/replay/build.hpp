#pragma once

#include <clarion/context.hpp>

#include "replay/launch_spec.hpp"

namespace clarion::replay {

/// Compiles the source with its macros, compiles and links the units, or loads the binary.
Program build(const Context& context, const ProgramSpec& program);

}  // namespace clarion::replay
