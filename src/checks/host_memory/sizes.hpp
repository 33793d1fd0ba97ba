#pragma once

// Stops a call that would overrun the host's memory.

#include "checks/host_memory/spans.hpp"

namespace clarion::checks::host_memory {

void check_span(intercept::Call& call, const Span& span);

/// These two ignore a call that is no query.
void check_query(intercept::Call& call);
void check_answer(intercept::Call& call);

}  // namespace clarion::checks::host_memory
