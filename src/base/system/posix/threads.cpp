#include "base/system/threads.hpp"

#include <pthread.h>
#include <sched.h>

#include <cstdlib>
#include <thread>

namespace clarion::base {

std::size_t usable_cores() {
#ifdef __linux__
    if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    return std::thread::hardware_concurrency();
}

void call_after_fork(Handler handler) {
    pthread_atfork(nullptr, nullptr, handler);
}

void call_before_exit(Handler handler) {
    // A thread's own objects are destroyed before any global one, which no atexit() call can promise.
    struct Watch {
        Handler handler;
        ~Watch() { handler(); }
    };
    thread_local const Watch watch{handler};
}

void call_before_drivers_end(Handler handler) {
    // The handler registered last runs first. If only a thread is ending, it just runs later.
    static_cast<void>(std::atexit(handler));
}

}  // namespace clarion::base
