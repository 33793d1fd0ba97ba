#pragma once

#include "intercept/call.hpp"
#include "tools/capture/sources.hpp"

namespace clarion::tools::capture {

/// Gives a well-formed launch to the driver, between two snapshots of its memory. It throws an exception that
/// completes "not captured, because ...", and may or may not have forwarded the call by then.
void take(intercept::Call& call, std::shared_ptr<const Sources> sources);

/// For every launch that was queued. It lets a read's event that take() gave the program pass for the
/// launch's event.
void disguise_event(const intercept::Call& call);

}  // namespace clarion::tools::capture
