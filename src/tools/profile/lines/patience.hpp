#pragma once

// Waits that end even where what they wait for depends on the program's next step. They throw Uncheckable.

#include "instrumented/launch.hpp"

namespace clarion::tools::profile::lines {

/// The program has queued a command that may wait for the host in its own way, as a native kernel may.
void note_opaque_command();

/// Until the memory is as the launch will find it, and its queue is idle.
void await_predecessors(const intercept::Call& call);

/// For one of the profiler's own commands.
void await_own(cl_event event);

}  // namespace clarion::tools::profile::lines
