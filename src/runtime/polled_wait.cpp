#include "runtime/polled_wait.hpp"

#include <future>
#include <memory>
#include <thread>

namespace clarion::detail {

namespace {

/// Not valid if the driver refuses the callback, and never ready if it leaves it out for a failed command.
std::future<void> completion_of(cl_event event) {
    auto promise = std::make_unique<std::promise<void>>();
    std::future<void> completion = promise->get_future();
    const auto keep = [](cl_event, cl_int, void* made) {
        std::unique_ptr<std::promise<void>>(static_cast<std::promise<void>*>(made))->set_value();
    };
    if (clSetEventCallback(event, CL_COMPLETE, keep, promise.get()) != CL_SUCCESS) return {};
    static_cast<void>(promise.release());
    return completion;
}

}  // namespace

bool is_over(cl_event event) {
    cl_int state = CL_COMPLETE;  // If the driver will not say, the wait that follows finds out why.
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
    return state <= CL_COMPLETE;
}

void pause_after(std::chrono::nanoseconds waited) {
    if (waited < poll_interval) {
        std::this_thread::yield();
    } else {
        std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
}

void poll_until_over(cl_event event, DeviceType device, const Poll& poll) {
    using Clock = std::chrono::steady_clock;
    if (is_over(event)) return;
    // A CPU device needs the core that asking again and again would take. Elsewhere asking is quickest, since
    // a driver may take its time over a callback.
    const std::future<void> completion =
        device == DeviceType::cpu ? completion_of(event) : std::future<void>();
    const auto start = Clock::now();
    auto next_poll = start + poll_interval;
    do {
        const auto now = Clock::now();
        if (now >= next_poll) {
            poll();
            next_poll = Clock::now() + poll_interval;
        } else if (completion.valid()) {
            if (completion.wait_until(next_poll) == std::future_status::ready) return;
        } else {
            pause_after(now - start);
        }
    } while (!is_over(event));
}

}  // namespace clarion::detail
