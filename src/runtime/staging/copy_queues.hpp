#pragma once

#include <clarion/event.hpp>
#include <clarion/kernel.hpp>

#include "runtime/khronos.hpp"
#include "runtime/lifetime.hpp"

namespace clarion::detail {

/// Where some bytes start on a device.
struct Place {
    cl_mem buffer = nullptr;
    std::size_t offset = 0;
};

/// A queue for each direction beside a Context's own, since a queue runs one command at a time. Their events
/// count as the Context's. Each copy is flushed, and none blocks.
class CopyQueues {
public:
    /// Only the copies of a timed pair reach a Profiler.
    CopyQueues(Queue& owner, Timed timed);

    /// It waits for nothing in the Context's queue.
    Event upload(const void* from, Place to, std::size_t bytes);

    /// It starts once `after` has ended.
    Event download(Place from, void* to, std::size_t bytes, const Event& after);

    /// Waits for both, and reports nothing.
    void finish() noexcept;

private:
    Event flushed(const cl::CommandQueue& queue, Event copy) const;

    Queue& owner_;
    Timed timed_;
    cl::CommandQueue uploads_;
    cl::CommandQueue downloads_;
    FinishAtExit finish_uploads_{uploads_()};
    FinishAtExit finish_downloads_{downloads_()};
};

}  // namespace clarion::detail
