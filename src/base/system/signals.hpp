#pragma once

// Last words of a process. They may run in a signal handler, so they may neither lock nor allocate.

#include <filesystem>

namespace clarion::base {

/// Calls `clean_up` when Ctrl-C or the like is about to end the process. Call it once, before any driver
/// installs handlers of its own: those pass the signal on to ours.
void call_when_interrupted(void (*clean_up)());

/// After a bad access or an abort() in any thread, calls `explain` once, and exits with status 1.
void call_when_crashed(void (*explain)());

/// Safe in both.
void remove_file(const std::filesystem::path::value_type* name);

}  // namespace clarion::base
