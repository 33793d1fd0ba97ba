#pragma once

#include "instrumented/launched.hpp"
#include "instrumented/report.hpp"

namespace clarion::check {

/// Records a finding for each tally that counted anything.
void record_faults(std::span<Launched> launches, const report::Head& head,
                   std::span<const report::Tally> tallies);

}  // namespace clarion::check
