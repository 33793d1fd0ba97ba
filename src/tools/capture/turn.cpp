#include "tools/capture/turn.hpp"

#include <thread>

#include "instrumented/ending.hpp"
#include "intercept/mirror/mirror.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/per_process.hpp"
#include "intercept/waiting.hpp"

namespace clarion::tools::capture {

using namespace intercept;
using namespace std::chrono_literals;

namespace {

struct Gate {
    std::recursive_mutex mutex;  ///< A release during a Turn may run the program's destructor callback.
    std::atomic<int> passes = 0;
    instrumented::Owned<cl_event> overdue;  ///< Guarded. The last that a wait gave up on.
};

/// After this long, a call that still holds its Pass is a blocking one, whose command is in its queue.
constexpr auto time_to_queue = 250ms;

}  // namespace

/// A callback runs on a thread of the driver's, which the Turn may be waiting for.
Pass::Pass() {
    Gate& gate = per_process<Gate>();
    std::unique_lock lock(gate.mutex, std::defer_lock);
    if (!is_in_callback()) lock.lock();
    ++gate.passes;
}

Pass::~Pass() {
    --per_process<Gate>().passes;
}

Turn::Turn(const Command& command)
    : queue_(*command.queue), lock_(per_process<Gate>().mutex, std::defer_lock) {
    flush_other_queues(command);
    if (is_in_callback()) return;
    lock_.lock();
    const auto deadline = std::chrono::steady_clock::now() + std::min(time_to_queue, patience());
    while (per_process<Gate>().passes > 0 && std::chrono::steady_clock::now() < deadline)
        std::this_thread::sleep_for(50us);
    if (patience() > 0ms) await_other_queues();
}

std::chrono::milliseconds Turn::patience() const {
    if (!lock_) return 0ms;
    auto& overdue = per_process<Gate>().overdue;
    if (overdue && instrumented::state_of(overdue) > CL_COMPLETE) return 0ms;
    overdue.reset();
    if (!may_wait_for_device()) return 250ms;
    // Through SVM, a kernel can wait for the host.
    return static_cast<Context&>(*known_object(ObjectType::context, queue_.context)).has_svm ? 3s : 30s;
}

bool Turn::await(std::span<const cl_event> events) const {
    driver.clFlush(static_cast<cl_command_queue>(queue_.handle));
    const std::chrono::milliseconds limit = patience();
    const auto deadline = std::chrono::steady_clock::now() + limit;
    for (cl_event event : events) {
        if (await_until(event, deadline) <= CL_COMPLETE) continue;
        if (limit > 0ms && driver.clRetainEvent(event) == CL_SUCCESS)
            per_process<Gate>().overdue.reset(event);
        return false;
    }
    return true;
}

void Turn::await_other_queues() const {
    std::vector<instrumented::Owned<cl_event>> owned;
    std::vector<cl_event> markers;
    for (const auto& object : objects_held()) {
        if (object->type != ObjectType::queue || object->context != queue_.context) continue;
        const cl_command_queue_properties properties = static_cast<const Queue&>(*object).properties;
        const bool is_in_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
        if ((object.get() == &queue_ && is_in_order) || (properties & CL_QUEUE_ON_DEVICE) != 0) continue;
        auto* handle = static_cast<cl_command_queue>(object->handle);
        cl_event marker = nullptr;
        if (driver.clEnqueueMarkerWithWaitList(handle, 0, nullptr, &marker) != CL_SUCCESS) continue;
        markers.push_back(owned.emplace_back(marker).get());
        driver.clFlush(handle);
    }
    await(markers);
}

}  // namespace clarion::tools::capture
