#pragma once

#include "instrumented/launch.hpp"

namespace clarion::checks::bounds {

/// Lines of source that take out guards which cannot fail in this launch. Each answer is a build, so a
/// program gets few: one for its first launch, one with every guard, and more only for kernels that run long.
std::string definitions_without_proved_guards(const instrumented::Launch& launch);

}  // namespace clarion::checks::bounds
