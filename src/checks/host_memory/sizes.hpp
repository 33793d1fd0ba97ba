#pragma once

// Stops a call that would overrun the host's memory.

#include "intercept/host_spans.hpp"

namespace clarion::checks::host_memory {

void check_span(intercept::Call& call, const intercept::HostSpan& span);

/// These two ignore a call that is no query.
void check_query(intercept::Call& call);
void check_answer(intercept::Call& call);

}  // namespace clarion::checks::host_memory
