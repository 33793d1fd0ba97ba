#pragma once

#include "instrumented/launch.hpp"

namespace clarion::checks::races {

/// Reads the log of a launch that has ended, and confirms the suspects that its events leave unordered.
/// Throws Uncheckable.
void judge_suspects(instrumented::Launch& launch, cl_mem buffer);

}  // namespace clarion::checks::races
