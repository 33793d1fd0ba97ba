#pragma once

// What one launch can get wrong by itself: its arguments may overlap one another, or a mapping.

#include "checks/order/queueing.hpp"
#include "checks/order/tracker.hpp"

namespace clarion::checks::order {

// These two tell beforehand whether there is anything to look for. A pair counts in one order only.
bool may_break_restrict(const Argument& first, const Argument& second);
bool may_write(const Argument& argument, const ReadMapping& mapping);

// These two need the footprints.
void check_restrict(const instrumented::Launch& launch, const Argument& first, const Argument& second);
void check_mapping(const instrumented::Launch& launch, const Argument& argument, const ReadMapping& mapping);

}  // namespace clarion::checks::order
