#pragma once

#include <cstddef>
#include <functional>

namespace clarion::detail {

/// How many threads share work on the host: the cores that the process may use, up to 16.
std::size_t host_threads();

/// Calls `task(0)` to `task(count - 1)` on this thread and the process's pool, and waits. A task may call
/// this too, but must not wait for another task. After one throws no more are begun, and it throws the same.
void for_each_task(std::size_t count, const std::function<void(std::size_t)>& task);

}  // namespace clarion::detail
