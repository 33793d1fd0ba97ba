#pragma once

// The words for faults between two work-items. The findings lack their kernel and their count.

#include "instrumented/offence.hpp"

namespace clarion::check {

Finding describe_race(const Offence& offence);
Finding describe_divergence(const Offence& offence);

}  // namespace clarion::check
