#include "instrumented/ending.hpp"

#include <utility>

namespace clarion::instrumented {

namespace {

struct SeriesOfQueue {
    explicit SeriesOfQueue(const intercept::Queue& queue) {
        if ((queue.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0 &&
            !intercept::is_cpu(queue.device) &&
            ask_text(driver.clGetDeviceInfo, queue.device, CL_DEVICE_VERSION) >= "OpenCL 1.2")
            series = std::make_shared<Series>(static_cast<cl_command_queue>(queue.handle));
    }

    std::shared_ptr<Series> series;
};

}  // namespace

cl_int state_of(const Owned<cl_event>& event) {
    cl_int state = CL_INVALID_EVENT;
    driver.clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
    return state;
}

cl_int Ending::state() const {
    if (const cl_int known = state_; known != ask_driver) return known;
    const cl_int state = state_of(event_);
    if (state <= CL_COMPLETE) state_ = state;
    return state;
}

void Ending::hasten() const {
    const std::shared_ptr<Series> series = series_.lock();
    if (!series) return;
    const std::unique_lock lock(series->mutex_, std::try_to_lock);
    if (!lock || series->open_.get() != this) return;
    series->mark_end();
    driver.clFlush(series->queue_);
}

void Ending::wait() const {
    if (const std::shared_ptr<Series> series = state_ == CL_QUEUED ? series_.lock() : nullptr)
        series->close();
    // Seeing that an event has ended is no point of synchronisation, so that does not spare the wait.
    if (state_ == CL_QUEUED || !event_) return;
    cl_event event = event_.get();
    driver.clWaitForEvents(1, &event);
}

Series* Series::of(const intercept::Queue& queue) {
    return queue.state<SeriesOfQueue>(queue).series.get();
}

void Series::close() {
    const std::lock_guard lock(mutex_);
    mark_end();
    follows_launch_ = false;
}

void Series::mark_end() {
    if (!open_) return;
    cl_event marker = nullptr;
    const cl_int status = driver.clEnqueueMarkerWithWaitList(queue_, 0, nullptr, &marker);
    open_->event_.reset(marker);
    open_->state_ = status == CL_SUCCESS ? Ending::ask_driver : status;
    open_.reset();
    length_ = 0;
}

}  // namespace clarion::instrumented
