#pragma once

#include "ops/idw/places.hpp"

#include <span>

namespace clarion::detail::shepard {

/// Reorders indices into `places` so that neighbours in the list are mostly neighbours in space.
void order_by_place(const Places& places, std::span<std::size_t> targets);

}  // namespace clarion::detail::shepard
