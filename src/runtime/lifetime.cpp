#include "runtime/lifetime.hpp"

#include <clarion/error.hpp>

#include <atomic>
#include <mutex>
#include <set>

#include "base/system/threads.hpp"
#include "runtime/program/background.hpp"

namespace clarion::detail {

namespace {

std::atomic<bool> exiting = false;
std::atomic<bool> forked = false;

struct LiveQueues {
    std::mutex mutex;
    std::multiset<cl_command_queue> handles;
};

LiveQueues& live_queues() {
    static auto* const queues = new LiveQueues;
    return *queues;
}

void finish_work() {
    wait_for_builds();
    LiveQueues& queues = live_queues();
    if (!driver_was_forked()) {
        const std::scoped_lock lock(queues.mutex);
        for (cl_command_queue handle : queues.handles) clFinish(handle);
    }
    base::call_before_drivers_end([] { exiting = true; });
}

/// Watches the thread that loads the library, which is the one that returns from main().
[[maybe_unused]] const bool watching = [] {
    base::call_before_exit(finish_work);
    return true;
}();

}  // namespace

void watch_for_forks() {
    base::call_after_fork([] { forked = true; });
}

bool driver_was_forked() noexcept {
    return forked.load(std::memory_order_relaxed);
}

void require_unforked() {
    if (!driver_was_forked()) return;
    throw Error(
        "this process was forked after its parent had started OpenCL, and a driver does not survive a fork; "
        "fork before the first use of OpenCL, or start a new program (in Python's multiprocessing, use the "
        "\"spawn\" start method)");
}

bool driver_is_gone() noexcept {
    return exiting.load(std::memory_order_relaxed) || driver_was_forked();
}

FinishAtExit::FinishAtExit(cl_command_queue queue) : queue_(queue) {
    LiveQueues& queues = live_queues();
    const std::scoped_lock lock(queues.mutex);
    queues.handles.insert(queue);
}

FinishAtExit::~FinishAtExit() {
    LiveQueues& queues = live_queues();
    const std::scoped_lock lock(queues.mutex);
    queues.handles.erase(queues.handles.find(queue_));
}

}  // namespace clarion::detail
