#include <clarion/profiler.hpp>

#include "runtime/khronos.hpp"
#include "runtime/queue.hpp"

namespace clarion {

Profiler::Profiler(const Context& context)
    : queue_(context.queue()), recording_(std::make_unique<detail::Recording>()) {
    queue_->attach(*recording_);
}

Profiler::~Profiler() {
    queue_->detach(*recording_);
}

std::vector<Timing> Profiler::timings(const Poll& poll) const {
    detail::require_unforked();
    const auto commands = [&] {
        const detail::Queue::Lock lock = queue_->lock();
        return recording_->commands;
    }();
    std::vector<Timing> timings;
    timings.reserve(commands.size());
    std::chrono::nanoseconds origin{};
    Milliseconds earliest{};  // Another queue's command may have started before the first.
    for (const auto& [event, kind, name, bytes, queue] : commands) {
        event.wait(poll);
        const Milliseconds duration = event.elapsed();
        const auto start = detail::event_time(event.handle(), CL_PROFILING_COMMAND_START);
        if (timings.empty()) origin = start;
        timings.push_back({kind, name, queue_->device().label(), bytes, start - origin, duration, queue});
        earliest = std::min(earliest, timings.back().start);
    }
    for (Timing& timing : timings) timing.start -= earliest;
    return timings;
}

Milliseconds Profiler::total(Timing::Kind kind) const {
    Milliseconds sum{};
    for (const Timing& timing : timings()) {
        if (timing.kind == kind) sum += timing.duration;
    }
    return sum;
}

}  // namespace clarion
