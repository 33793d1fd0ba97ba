#pragma once

#include <functional>

namespace clarion::detail {

/// Runs `build`, which must not throw, on a thread of its own. A compiler crashes among the global
/// destructors, so the process waits for the thread before it runs them. Throws a std::system_error if there
/// is no thread.
void build_in_background(std::function<void()> build);

void wait_for_builds();

}  // namespace clarion::detail
