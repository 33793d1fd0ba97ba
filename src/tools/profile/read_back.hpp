#pragma once

#include <optional>

#include "intercept/host_spans.hpp"

namespace clarion::tools::profile {

/// Takes each command that may run a kernel, since some make a wait unsafe.
void note_work(const intercept::Command& command);

/// Whether an upload that is about to be queued will find its bytes there already. This waits for the
/// commands before it. Nothing where that could hang, or the memory cannot be read.
std::optional<bool> target_holds(const intercept::Call& call, const intercept::Command& upload,
                                 const intercept::HostSpan& source);

}  // namespace clarion::tools::profile
