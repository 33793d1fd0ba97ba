// Moving the bytes of buffers.

#include <fmt/core.h>

#include <clarion/detail/host_memory.hpp>
#include <clarion/detail/memory.hpp>

#include <algorithm>

#include "runtime/memory/memory_state.hpp"
#include "runtime/staging/transfer.hpp"

namespace clarion::detail {

namespace {

void require_rows_inside(const char* call, Memory::Rows rows, std::size_t host_size, std::size_t size) {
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

constexpr std::array<std::size_t, 3> origin{};

/// The driver moves a little memory sooner by itself, and only it knows where a borrowed buffer's bytes lie.
bool is_worth_staging(const Memory& memory, std::size_t bytes) {
    const Queue& queue = *memory.state()->queue;
    return queue.stages() && memory.state()->whole->host == nullptr &&
           bytes >= queue.staging().block_bytes / 4;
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
Event run_flow(const Memory& memory, const Flow& flow, std::size_t first, bool writes) {
    require_unforked();
    Queue& queue = *memory.state()->queue;
    const Place place = memory.state()->place(first * flow.element_size);
    TransferJob job{.pieces = 1, .place = [place](std::size_t, std::size_t, std::size_t) { return place; }};
    (writes ? job.inputs : job.outputs) = {&flow, 1};
    const std::array uses{
        use_of(memory, writes, first * flow.element_size, flow.length(0) * flow.element_size)};
    const Ticket ticket = order(queue, uses);
    Event event = run_transfer(queue, job);
    // Its last command may be an unmap, which has no event.
    if (Queue::any_is_further()) note(queue, uses, ticket, queue.mark().handle());
    return event;
}

Event copy_apart(Queue& queue, const Memory& from, const Memory& to) {
    const Place source = from.state()->place();
    const Place target = to.state()->place();
    const std::size_t bytes = from.size();
    return queue.transfer("copy", "clEnqueueCopyBuffer", bytes,
                          {use_of(from, false), use_of(to, true, 0, bytes)}, [&](auto handle, auto event) {
                              return clEnqueueCopyBuffer(handle, source.buffer, target.buffer, source.offset,
                                                         target.offset, bytes, 0, nullptr, event);
                          });
}

}  // namespace

Event copy_on_device(Queue& queue, const Memory& from, const Memory& to) {
    const Memory target = to.first(from.size());
    if (from.coincides_with(target)) return {};
    if (!from.overlaps(target)) return copy_apart(queue, from, target);
    return queue.exclusively([&] {
        const Memory spare = spare_memory(queue, 0, from.size());
        const Event first = copy_apart(queue, from, spare);
        return first.through(copy_apart(queue, spare, target));
    });
}

Event Memory::read(void* host, std::size_t count, std::size_t first, std::size_t element_size) const {
    require_inside("Buffer::read", count, first, size() / element_size);
    if (count == 0) return {};
    const std::size_t bytes = count * element_size;
    if (is_worth_staging(*this, bytes))
        return state_->queue->as_one_command([&] {
            return read(flow_into(host, {bytes, 1, bytes}), first * element_size);
        });
    const Place place = state_->place(first * element_size);
    return state_->queue->blocking("download", "clEnqueueReadBuffer", bytes,
                                   use_of(*this, false, first * element_size, bytes), clEnqueueReadBuffer,
                                   place.buffer, place.offset, bytes, host);
}

Event Memory::write(const void* host, std::size_t count, std::size_t first, std::size_t element_size) const {
    require_inside("Buffer::write", count, first, size() / element_size);
    require_writable("Buffer::write");
    if (count == 0) return {};
    const std::size_t bytes = count * element_size;
    if (is_worth_staging(*this, bytes))
        return state_->queue->as_one_command([&] {
            return write(flow_from(host, {bytes, 1, bytes}), first * element_size);
        });
    const Place place = state_->place(first * element_size);
    return state_->queue->blocking("upload", "clEnqueueWriteBuffer", bytes,
                                   use_of(*this, true, first * element_size, bytes), clEnqueueWriteBuffer,
                                   place.buffer, place.offset, bytes, host);
}

Event Memory::read(const Flow& flow, std::size_t first) const {
    require_inside("Buffer::read", flow.length(0), first, size() / flow.element_size);
    if (flow.length(0) == 0) return {};
    return run_flow(*this, flow, first, false);
}

Event Memory::write(const Flow& flow, std::size_t first) const {
    require_inside("Buffer::write", flow.length(0), first, size() / flow.element_size);
    require_writable("Buffer::write");
    if (flow.length(0) == 0) return {};
    return run_flow(*this, flow, first, true);
}

Event Memory::read_rows(void* host, std::size_t host_size, Rows rows) const {
    if (rows.length == 0 || rows.count == 0) return {};
    require_rows_inside("read_rows", rows, host_size, size());
    const std::size_t bytes = rows.length * rows.count;
    if (rows.host_stride == rows.length) return read(host, bytes, 0, 1);
    if (is_worth_staging(*this, bytes))
        return state_->queue->as_one_command([&] { return read(flow_into(host, rows), 0); });
    const std::array<std::size_t, 3> region{rows.length, rows.count, 1};
    const Place place = state_->place();
    const std::array<std::size_t, 3> start{place.offset, 0, 0};
    return state_->queue->blocking(
        "download", "clEnqueueReadBufferRect", bytes, use_of(*this, false, 0, bytes), clEnqueueReadBufferRect,
        place.buffer, start.data(), origin.data(), region.data(), rows.length, 0, rows.host_stride, 0, host);
}

Event Memory::write_rows(const void* host, std::size_t host_size, Rows rows) const {
    if (rows.length == 0 || rows.count == 0) return {};
    require_rows_inside("write_rows", rows, host_size, size());
    require_writable("Buffer::write_rows");
    const std::size_t bytes = rows.length * rows.count;
    if (rows.host_stride == rows.length) return write(host, bytes, 0, 1);
    if (is_worth_staging(*this, bytes))
        return state_->queue->as_one_command([&] { return write(flow_from(host, rows), 0); });
    const std::array<std::size_t, 3> region{rows.length, rows.count, 1};
    const Place place = state_->place();
    const std::array<std::size_t, 3> start{place.offset, 0, 0};
    return state_->queue->blocking("upload", "clEnqueueWriteBufferRect", bytes, use_of(*this, true, 0, bytes),
                                   clEnqueueWriteBufferRect, place.buffer, start.data(), origin.data(),
                                   region.data(), rows.length, 0, rows.host_stride, 0, host);
}

Event Memory::fill(const void* element, std::size_t element_size) const {
    require_writable("Buffer::fill");
    if (size() == 0) return {};
    Queue& queue = *state_->queue;
    const Place place = state_->place();
    if (place.offset % element_size != 0) {
        // OpenCL fills only from a multiple of the element's size.
        return queue.exclusively([&] {
            const Memory spare = spare_memory(queue, 0, size());
            const Event first = spare.fill(element, element_size);
            return first.through(copy_apart(queue, spare, *this));
        });
    }
    return queue.transfer("fill", "clEnqueueFillBuffer", size(), {use_of(*this, true)},
                          [&](auto handle, auto event) {
                              return clEnqueueFillBuffer(handle, place.buffer, element, element_size,
                                                         place.offset, size(), 0, nullptr, event);
                          });
}

Event Memory::copy_to(const Memory& destination) const {
    if (size() > destination.size()) {
        throw ArgumentError(fmt::format("Buffer::copy_to(): {} bytes do not fit in a buffer of {}", size(),
                                        destination.size()),
                            CL_INVALID_VALUE);
    }
    destination.require_writable("Buffer::copy_to");
    if (size() == 0) return {};
    if (!destination.state_->whole->queue->shares_memory_with(*state_->queue)) {
        throw ArgumentError(
            "Buffer::copy_to(): the buffers belong to different Contexts; download and upload",
            CL_INVALID_CONTEXT);
    }
    return copy_on_device(*state_->queue, *this, destination);
}

void Memory::sync_to_host() const {
    if (size() == 0) return;
    if (state_->whole->host == nullptr) {
        throw ArgumentError(
            "Buffer::sync_to_host(): this buffer borrows no host memory; use download() or read()");
    }
    // Mapping is what obliges a driver to update the host's copy; where there is only one, it is free. The
    // map blocks because Rusticl 22.3 refuses to queue an unmap before then.
    Queue& queue = *state_->queue;
    const Place place = state_->place();
    void* mapped = nullptr;
    // It counts as a write, since the host may change the memory next.
    queue.transfer("sync", "clEnqueueMapBuffer", size(), {use_of(*this, true)},
                   [&](auto raw_queue, auto event) {
                       cl_int status = CL_SUCCESS;
                       mapped = clEnqueueMapBuffer(raw_queue, place.buffer, CL_TRUE, CL_MAP_READ,
                                                   place.offset, size(), 0, nullptr, event, &status);
                       return status;
                   });
    const cl_int status = clEnqueueUnmapMemObject(queue.handle(), place.buffer, mapped, 0, nullptr, nullptr);
    if (status != CL_SUCCESS) queue.fail(status, "clEnqueueUnmapMemObject", "a borrowed buffer");
    queue.finish();
}

}  // namespace clarion::detail
