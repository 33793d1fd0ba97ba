#include <fmt/core.h>

#include <clarion/detail/host_memory.hpp>
#include <clarion/detail/memory.hpp>

#include <algorithm>

#include "runtime/khronos.hpp"
#include "runtime/queue.hpp"
#include "runtime/staging/transfer.hpp"

namespace clarion::detail {

namespace {

cl_mem create_buffer(const Queue& queue, cl_mem_flags flags, std::size_t count, std::size_t element_size,
                     const void* host) {
    require_unforked();
    if (count == 0) return nullptr;  // OpenCL has no empty buffers.
    const Device& device = queue.device();
    if (count > device.max_allocation / element_size) {
        const std::string cause = fmt::format("the largest allocation on {} is {} bytes; work in pieces",
                                              device.label(), device.max_allocation);
        throw ArgumentError(
            base::describe_failure(CL_INVALID_BUFFER_SIZE, "clCreateBuffer",
                                   fmt::format("{} elements of {} bytes", count, element_size), cause),
            CL_INVALID_BUFFER_SIZE);
    }
    cl_int status = CL_SUCCESS;
    cl_mem handle =
        clCreateBuffer(queue.context()(), flags, count * element_size, const_cast<void*>(host), &status);
    if (status != CL_SUCCESS)
        queue.fail(status, "clCreateBuffer", fmt::format("{} bytes", count * element_size));
    return handle;
}

void require_inside(const char* call, std::size_t count, std::size_t first, std::size_t size) {
    if (first <= size && count <= size - first) return;
    throw ArgumentError(fmt::format("Buffer::{}(): {} elements from index {} do not fit in a buffer of {}",
                                    call, count, first, size),
                        CL_INVALID_VALUE);
}

void require_inside(const char* call, Memory::Rows rows, std::size_t host_size, std::size_t size) {
    if (rows.host_stride >= rows.length && rows.count <= size / rows.length && rows.length <= host_size &&
        rows.count - 1 <= (host_size - rows.length) / rows.host_stride) {
        return;
    }
    throw ArgumentError(
        fmt::format("Buffer::{}(): {} rows of {} bytes, {} apart on the host, overlap or do not "
                    "fit in {} bytes of buffer and {} of host memory",
                    call, rows.count, rows.length, rows.host_stride, size, host_size),
        CL_INVALID_VALUE);
}

/// Calls one of OpenCL's blocking transfers, with `arguments` between its `blocking` and its wait list.
template <class Call, class... Arguments>
Event blocking(Queue& queue, const char* name, const char* call_name, std::size_t bytes, Call call,
               cl_mem buffer, Arguments... arguments) {
    Event event = queue.transfer(name, call_name, bytes, [&](cl_command_queue handle, cl_event* made) {
        return call(handle, buffer, CL_TRUE, arguments..., 0, nullptr, made);
    });
    event.wait();  // That costs nothing, and learns of a failure that the call did not pass on.
    return event;
}

constexpr std::array<std::size_t, 3> origin{};

/// The driver moves a little memory sooner by itself, and only it knows where a borrowed buffer's bytes lie.
bool is_worth_staging(const Memory& memory, std::size_t bytes) {
    const Queue& queue = *memory.queue();
    return queue.stages() && memory.host_address() == 0 && bytes >= queue.staging().block_bytes / 4;
}

Flow flow_from(const void* host, Memory::Rows rows) {
    const HostRows<const std::byte> source{static_cast<const std::byte*>(host), rows.length,
                                           rows.host_stride};
    return Flow::whole<std::byte>(
        rows.length * rows.count,
        [source](std::size_t first, std::span<std::byte> part) { gather(source, first, part); });
}

Flow flow_into(void* host, Memory::Rows rows) {
    const HostRows<std::byte> target{static_cast<std::byte*>(host), rows.length, rows.host_stride};
    return Flow::whole<const std::byte>(
        rows.length * rows.count,
        [target](std::size_t first, std::span<const std::byte> part) { scatter(part, target, first); },
        target.if_packed(rows.count));
}

/// A job of one piece, with one array and no work.
TransferJob job_at(const Place& place) {
    return {.pieces = 1, .place = [place](std::size_t, std::size_t, std::size_t) { return place; }};
}

}  // namespace

Memory::Memory(State state, std::size_t size)
    : state_(new State(std::move(state)),
             [](const State* dropped) {
                 if (driver_is_gone()) return;
                 // The lender may free the memory next, as when an exception unwinds.
                 if (dropped->host != nullptr && !dropped->adopted) clFinish(dropped->queue->handle());
                 if (dropped->handle != nullptr) clReleaseMemObject(dropped->handle);
                 delete dropped;
             }),
      size_(size) {}

Memory Memory::first(std::size_t size) const {
    Memory part = *this;
    part.size_ = std::min(size, size_);
    return part;
}

Memory Memory::allocate(std::shared_ptr<Queue> queue, std::size_t count, std::size_t element_size,
                        cl_mem_flags flags) {
    cl_mem handle = create_buffer(*queue, CL_MEM_READ_WRITE | flags, count, element_size, nullptr);
    if (handle != nullptr) ++queue->buffers_allocated;
    return Memory({std::move(queue), handle, true, nullptr}, count * element_size);
}

Memory Memory::borrow(std::shared_ptr<Queue> queue, const void* host, std::size_t size, bool writable) {
    const cl_mem_flags access = writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    cl_mem handle = create_buffer(*queue, access | CL_MEM_USE_HOST_PTR, size, 1, host);
    return Memory({std::move(queue), handle, writable, host}, size);
}

Memory Memory::adopt(std::shared_ptr<Queue> queue, cl_mem handle) {
    require_unforked();
    constexpr std::string_view call = "clGetMemObjectInfo";
    constexpr std::string_view what = "an adopted buffer";
    const cl::Buffer buffer(handle, true);
    if (info<CL_MEM_CONTEXT>(buffer, call, what)() != queue->context()()) {
        throw ArgumentError(
            "adopt_buffer(): the buffer belongs to another OpenCL context; use Context::adopt() "
            "on a queue of that context",
            CL_INVALID_CONTEXT);
    }
    if (info<CL_MEM_TYPE>(buffer, call, what) != CL_MEM_OBJECT_BUFFER) {
        throw ArgumentError(
            "adopt_buffer(): this is an image or a pipe; pass its cl_mem straight to the kernel",
            CL_INVALID_MEM_OBJECT);
    }
    const std::size_t size = info<CL_MEM_SIZE>(buffer, call, what);
    const void* host = info<CL_MEM_HOST_PTR>(buffer, call, what);
    check(clRetainMemObject(handle), "clRetainMemObject", what);
    // CL_MEM_READ_ONLY binds kernels only, and most of those that honour it never say const.
    return Memory({std::move(queue), handle, true, host, true}, size);
}

void Memory::require_multiple_of(std::size_t element_size) const {
    if (size() % element_size == 0) return;
    throw ArgumentError(fmt::format("a buffer of {} bytes does not hold a whole number of {}-byte elements",
                                    size(), element_size));
}

void Memory::require_writable(const char* call) const {
    if (writable()) return;
    throw ArgumentError(fmt::format("Buffer::{}(): the destination borrows const memory", call),
                        CL_INVALID_OPERATION);
}

Event Memory::read(void* host, std::size_t count, std::size_t first, std::size_t element_size) const {
    require_inside("read", count, first, size() / element_size);
    if (count == 0) return {};
    const std::size_t bytes = count * element_size;
    if (is_worth_staging(*this, bytes))
        return state_->queue->as_one_command([&] {
            return read(flow_into(host, {bytes, 1, bytes}), first * element_size);
        });
    return blocking(*state_->queue, "download", "clEnqueueReadBuffer", bytes, clEnqueueReadBuffer, handle(),
                    first * element_size, bytes, host);
}

Event Memory::write(const void* host, std::size_t count, std::size_t first, std::size_t element_size) const {
    require_inside("write", count, first, size() / element_size);
    require_writable("write");
    if (count == 0) return {};
    const std::size_t bytes = count * element_size;
    if (is_worth_staging(*this, bytes))
        return state_->queue->as_one_command([&] {
            return write(flow_from(host, {bytes, 1, bytes}), first * element_size);
        });
    return blocking(*state_->queue, "upload", "clEnqueueWriteBuffer", bytes, clEnqueueWriteBuffer, handle(),
                    first * element_size, bytes, host);
}

Event Memory::read(const Flow& flow, std::size_t first) const {
    require_inside("read", flow.length(0), first, size() / flow.element_size);
    if (flow.length(0) == 0) return {};
    TransferJob job = job_at({handle(), first * flow.element_size});
    job.outputs = {&flow, 1};
    return run_transfer(*state_->queue, job);
}

Event Memory::write(const Flow& flow, std::size_t first) const {
    require_inside("write", flow.length(0), first, size() / flow.element_size);
    require_writable("write");
    if (flow.length(0) == 0) return {};
    TransferJob job = job_at({handle(), first * flow.element_size});
    job.inputs = {&flow, 1};
    return run_transfer(*state_->queue, job);
}

Event Memory::read_rows(void* host, std::size_t host_size, Rows rows) const {
    if (rows.length == 0 || rows.count == 0) return {};
    require_inside("read_rows", rows, host_size, size());
    const std::size_t bytes = rows.length * rows.count;
    if (rows.host_stride == rows.length) return read(host, bytes, 0, 1);
    if (is_worth_staging(*this, bytes))
        return state_->queue->as_one_command([&] { return read(flow_into(host, rows), 0); });
    const std::array<std::size_t, 3> region{rows.length, rows.count, 1};
    return blocking(*state_->queue, "download", "clEnqueueReadBufferRect", bytes, clEnqueueReadBufferRect,
                    handle(), origin.data(), origin.data(), region.data(), rows.length, 0, rows.host_stride,
                    0, host);
}

Event Memory::write_rows(const void* host, std::size_t host_size, Rows rows) const {
    if (rows.length == 0 || rows.count == 0) return {};
    require_inside("write_rows", rows, host_size, size());
    require_writable("write_rows");
    const std::size_t bytes = rows.length * rows.count;
    if (rows.host_stride == rows.length) return write(host, bytes, 0, 1);
    if (is_worth_staging(*this, bytes))
        return state_->queue->as_one_command([&] { return write(flow_from(host, rows), 0); });
    const std::array<std::size_t, 3> region{rows.length, rows.count, 1};
    return blocking(*state_->queue, "upload", "clEnqueueWriteBufferRect", bytes, clEnqueueWriteBufferRect,
                    handle(), origin.data(), origin.data(), region.data(), rows.length, 0, rows.host_stride,
                    0, host);
}

Event Memory::fill(const void* element, std::size_t element_size) const {
    require_writable("fill");
    if (size() == 0) return {};
    return state_->queue->transfer("fill", "clEnqueueFillBuffer", size(), [&](auto queue, auto event) {
        return clEnqueueFillBuffer(queue, handle(), element, element_size, 0, size(), 0, nullptr, event);
    });
}

Event Memory::copy_to(const Memory& destination) const {
    if (size() > destination.size()) {
        throw ArgumentError(fmt::format("Buffer::copy_to(): {} bytes do not fit in a buffer of {}", size(),
                                        destination.size()),
                            CL_INVALID_VALUE);
    }
    destination.require_writable("copy_to");
    if (size() == 0 || handle() == destination.handle()) return {};
    if (queue()->handle() != destination.queue()->handle()) {
        throw ArgumentError(
            "Buffer::copy_to(): the buffers belong to different Contexts; download and upload",
            CL_INVALID_CONTEXT);
    }
    return state_->queue->transfer("copy", "clEnqueueCopyBuffer", size(), [&](auto queue, auto event) {
        return clEnqueueCopyBuffer(queue, handle(), destination.handle(), 0, 0, size(), 0, nullptr, event);
    });
}

void Memory::sync_to_host() const {
    if (size() == 0) return;
    if (state_->host == nullptr) {
        throw ArgumentError(
            "Buffer::sync_to_host(): this buffer borrows no host memory; use download() or read()");
    }
    // Mapping is what obliges a driver to update the host's copy; where there is only one, it is free. The
    // map blocks because Rusticl 22.3 refuses to queue an unmap before then.
    Queue& queue = *state_->queue;
    void* mapped = nullptr;
    queue.transfer("sync", "clEnqueueMapBuffer", size(), [&](auto raw_queue, auto event) {
        cl_int status = CL_SUCCESS;
        mapped = clEnqueueMapBuffer(raw_queue, handle(), CL_TRUE, CL_MAP_READ, 0, size(), 0, nullptr, event,
                                    &status);
        return status;
    });
    const cl_int status = clEnqueueUnmapMemObject(queue.handle(), handle(), mapped, 0, nullptr, nullptr);
    if (status != CL_SUCCESS) queue.fail(status, "clEnqueueUnmapMemObject", "a borrowed buffer");
    queue.finish();
}

}  // namespace clarion::detail
