#pragma once

#include <functional>
#include <span>

#include "instrumented/batch.hpp"

namespace clarion::instrumented {

/// Takes what channel::journal::record() does.
using Recorder = std::function<void(const channel::Finding&, const std::vector<channel::HostPlace>&,
                                    std::string_view variant)>;

/// Gives `recorder` a finding for each site and kind of fault in a copy of the batch's report.
void describe_faults(Batch& batch, const ReportHead& head, std::span<const Tally> tallies,
                     const Recorder& recorder);

/// Records what the launches found, once they have ended. Throws Uncheckable.
void read_report(Batch& batch);

}  // namespace clarion::instrumented
