// A transfer on a device that shares the host's memory.

#include <clarion/detail/threads.hpp>

#include "runtime/staging/transfer.hpp"

namespace clarion::detail {

namespace {

/// Has the threads fill or take a stretch in the device's own buffer.
Event visit_mapped(Queue& queue, const Stretch& stretch, cl_map_flags access) {
    const Place& place = stretch.place;
    void* host = nullptr;
    // The map blocks because Rusticl 22.3 refuses to queue an unmap before then.
    Event mapped =
        queue.transfer("sync", "clEnqueueMapBuffer", stretch.bytes(), [&](auto handle, auto event) {
            cl_int status = CL_SUCCESS;
            host = clEnqueueMapBuffer(handle, place.buffer, CL_TRUE, access, place.offset, stretch.bytes(), 0,
                                      nullptr, event, &status);
            return status;
        });
    const auto unmap = [&] {
        return clEnqueueUnmapMemObject(queue.handle(), place.buffer, host, 0, nullptr, nullptr);
    };
    try {
        mapped.wait();
        // Each thread has a run of its own, so that they seldom meet in a page that is yet to be faulted in.
        const std::size_t bytes = task_bytes(queue);
        const std::size_t parts = stretch.parts(bytes);
        const std::size_t threads = std::min(parts, host_threads());
        for_each_task(threads, [&](std::size_t thread) {
            for (std::size_t part = parts * thread / threads; part < parts * (thread + 1) / threads; ++part)
                stretch.visit_part(part, bytes, static_cast<std::byte*>(host));
        });
    } catch (...) {
        unmap();
        throw;
    }
    if (const cl_int status = unmap(); status != CL_SUCCESS)
        queue.fail(status, "clEnqueueUnmapMemObject", "a buffer");
    return mapped;
}

Event run_pieces_mapped(Queue& queue, const TransferJob& job) {
    Event all;
    const auto fill = [&](std::size_t piece) {
        PieceArrays arrays(job, piece);
        for (const Stretch& input : arrays.inputs)
            all = all.through(visit_mapped(queue, input, CL_MAP_WRITE_INVALIDATE_REGION));
        return std::move(arrays.outputs);
    };
    std::vector<Stretch> outputs = fill(0);
    for (std::size_t piece = 0; piece < job.pieces; ++piece) {
        if (job.work) job.work(piece);
        if (job.work && (job.hooks.poll || outputs.empty())) queue.mark().wait(job.hooks.poll);
        std::vector<Stretch> next = piece + 1 < job.pieces ? fill(piece + 1) : std::vector<Stretch>();
        for (const Stretch& output : outputs) all = all.through(visit_mapped(queue, output, CL_MAP_READ));
        outputs = std::move(next);
        if (job.hooks.done) job.hooks.done(piece);
    }
    return all;
}

}  // namespace

Event run_mapped(Queue& queue, const TransferJob& job) {
    try {
        return run_pieces_mapped(queue, job);
    } catch (...) {
        clFinish(queue.handle());
        throw;
    }
}

}  // namespace clarion::detail
