#include "runtime/staging/copy_queues.hpp"

#include "runtime/queue.hpp"
#include "runtime/staging/tuned.hpp"

namespace clarion::detail {

namespace {

cl::CommandQueue open_beside(const Queue& queue) {
    cl_int status = CL_SUCCESS;
    cl::CommandQueue opened(queue.context(), cl::Device(queue.device().handle, true),
                            tuned("STG_PROFILE", 1) ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
    check(status, "clCreateCommandQueue", queue.device().label());
    return opened;
}

}  // namespace

CopyQueues::CopyQueues(Queue& owner)
    : owner_(owner), uploads_(open_beside(owner)), downloads_(open_beside(owner)) {}

Event CopyQueues::upload(const void* from, Place to, std::size_t bytes) {
    cl_event event = nullptr;
    const cl_int status =
        clEnqueueWriteBuffer(uploads_(), to.buffer, CL_FALSE, to.offset, bytes, from, 0, nullptr, &event);
    Event sent = owner_.note_transfer_beside(status, event, {}, "upload", "clEnqueueWriteBuffer", bytes);
    flush(uploads_);
    return sent;
}

Event CopyQueues::download(Place from, void* to, std::size_t bytes, const Event& after) {
    cl_event awaited = after.handle();
    cl_event event = nullptr;
    const cl_int status =
        clEnqueueReadBuffer(downloads_(), from.buffer, CL_FALSE, from.offset, bytes, to, 1, &awaited, &event);
    Event asked = owner_.note_transfer_beside(status, event, after, "download", "clEnqueueReadBuffer", bytes);
    flush(downloads_);
    return asked;
}

void CopyQueues::finish() noexcept {
    clFinish(uploads_());
    clFinish(downloads_());
}

void CopyQueues::flush(const cl::CommandQueue& queue) const {
    const cl_int status = clFlush(queue());
    if (status != CL_SUCCESS) owner_.fail(status, "clFlush", "a queue for copies");
}

}  // namespace clarion::detail
