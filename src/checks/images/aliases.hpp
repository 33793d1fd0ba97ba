#pragma once

#include "instrumented/plugin.hpp"

namespace clarion::checks::images {

/// Binds `image_uses` for the images at those positions, and reports one that the launch then reads through
/// one argument and writes through another.
void watch_aliases(instrumented::Launch& launch, instrumented::Setup& setup, std::span<const int> positions);

}  // namespace clarion::checks::images
