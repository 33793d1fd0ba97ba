#include "runtime/exit.hpp"

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <set>

#include "runtime/system.hpp"

namespace clarion::detail {

namespace {

std::atomic<bool> exiting = false;

struct LiveQueues {
    std::mutex mutex;
    std::multiset<cl_command_queue> handles;
    std::atomic<long> owner = 0;
};

LiveQueues& live_queues() {
    static auto* const queues = new LiveQueues;
    return *queues;
}

/// A thread's own objects are destroyed before any global one, which no atexit() call can promise.
struct ExitWatch {
    ~ExitWatch() {
        LiveQueues& queues = live_queues();
        // A forked child has the queues but not the driver's threads, and would wait for ever.
        if (queues.owner == process_id()) {
            const std::scoped_lock lock(queues.mutex);
            for (cl_command_queue handle : queues.handles) clFinish(handle);
        }
        // The handler registered last runs first. If only a thread is ending, it just runs later.
        static_cast<void>(std::atexit([] { exiting = true; }));
    }
};

/// Watches the thread that loads the library, which is the one that returns from main().
[[maybe_unused]] const bool watching = [] {
    thread_local const ExitWatch watch;
    return true;
}();

}  // namespace

bool process_is_exiting() noexcept {
    return exiting.load(std::memory_order_relaxed);
}

FinishAtExit::FinishAtExit(cl_command_queue queue) : queue_(queue) {
    LiveQueues& queues = live_queues();
    const std::scoped_lock lock(queues.mutex);
    queues.handles.insert(queue);
    queues.owner = process_id();
}

FinishAtExit::~FinishAtExit() {
    LiveQueues& queues = live_queues();
    const std::scoped_lock lock(queues.mutex);
    queues.handles.erase(queues.handles.find(queue_));
}

}  // namespace clarion::detail
