#include "runtime/staging/copy_queues.hpp"

#include "runtime/queue.hpp"

namespace clarion::detail {

CopyQueues::CopyQueues(Queue& owner, Timed timed)
    : owner_(owner),
      timed_(timed),
      uploads_(open_queue(owner.context(), owner.device(), timed)),
      downloads_(open_queue(owner.context(), owner.device(), timed)) {}

Event CopyQueues::upload(const void* from, Place to, std::size_t bytes) {
    cl_event event = nullptr;
    const cl_int status =
        clEnqueueWriteBuffer(uploads_(), to.buffer, CL_FALSE, to.offset, bytes, from, 0, nullptr, &event);
    return flushed(uploads_, owner_.note_transfer_beside(status, event, {}, timed_, "upload",
                                                         "clEnqueueWriteBuffer", bytes));
}

Event CopyQueues::download(Place from, void* to, std::size_t bytes, const Event& after) {
    cl_event awaited = after.handle();
    cl_event event = nullptr;
    const cl_int status =
        clEnqueueReadBuffer(downloads_(), from.buffer, CL_FALSE, from.offset, bytes, to, 1, &awaited, &event);
    return flushed(downloads_, owner_.note_transfer_beside(status, event, after, timed_, "download",
                                                           "clEnqueueReadBuffer", bytes));
}

void CopyQueues::finish() noexcept {
    clFinish(uploads_());
    clFinish(downloads_());
}

Event CopyQueues::flushed(const cl::CommandQueue& queue, Event copy) const {
    const cl_int status = clFlush(queue());
    if (status != CL_SUCCESS) owner_.fail(status, "clFlush", "a queue for copies");
    return copy;
}

}  // namespace clarion::detail
