#pragma once

// `clarion check --ctest`. A test's properties may turn any exit status into a pass or a skip, but CTest
// fails every test that a signal ends.

#include "session/check.hpp"

namespace clarion::cli {

/// Ends this process by SIGABRT if the run is not clean, and otherwise as the program ended. Prints nothing
/// if all was checked and is clean, since a test's output may be matched against a pattern.
int check_for_ctest(session::CheckRequest request);

/// Leaves no core file.
[[noreturn]] void end_by_signal(int signal);

}  // namespace clarion::cli
