#pragma once

// Threads, and how they end.

#include <cstddef>

namespace clarion::base {

using Handler = void (*)();

/// How many cores this process may run on; 0 if that is unknown.
std::size_t usable_cores();

/// Has each forked child call `handler`. Windows has no such children.
void call_after_fork(Handler handler);

/// Has `handler` called when the program exits, while a driver still has its threads and its globals. Only
/// the first handler counts: on POSIX that of each thread, which also calls it if it merely ends, and on
/// Windows that of the process. From then on the library stays loaded.
void call_before_exit(Handler handler);

/// From such a handler: has another called before any driver is torn down, and after the work of the first.
void call_before_drivers_end(Handler handler);

}  // namespace clarion::base
