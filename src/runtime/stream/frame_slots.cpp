#include "runtime/stream/frame_slots.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include "runtime/memory/memory_state.hpp"

namespace clarion::detail {

namespace {

std::size_t checked_frame_bytes(const Device& device, std::string_view role, FrameRing::Array array) {
    if (array.count == 0) throw ArgumentError(fmt::format("FrameStream: a frame's {} is empty", role));
    if (array.count <= device.max_allocation / array.element_size) return array.count * array.element_size;
    throw ArgumentError(
        fmt::format("FrameStream: a frame's {} has {} elements of {} bytes, but the largest "
                    "allocation on {} is {} bytes; stream parts of frames",
                    role, array.count, array.element_size, device.label(), device.max_allocation),
        CL_INVALID_BUFFER_SIZE);
}

/// Drivers allocate at first use, and would refuse only when the stream is under way.
void check_frames_fit(const Device& device, FrameRing::Array input, FrameRing::Array output,
                      std::size_t depth) {
    if (depth < 1 || depth > max_frame_stream_depth) {
        throw ArgumentError(
            fmt::format("FrameStream: the depth must be 1 to {}, but is {}", max_frame_stream_depth, depth));
    }
    std::size_t bytes = checked_frame_bytes(device, "input", input);
    bytes += checked_frame_bytes(device, "output", output);
    if (bytes <= device.global_memory / depth) return;
    throw ArgumentError(
        fmt::format("FrameStream: {} frames in flight take {} bytes, but {} has {}; lower the depth", depth,
                    depth * bytes, device.label(), device.global_memory),
        CL_MEM_OBJECT_ALLOCATION_FAILURE);
}

/// The work may use other queues.
void claim_frame(const Queue& queue, const FrameSlots::Slot& slot) {
    claim(queue, std::array{use_of(slot.input.on_device, true), use_of(slot.output.on_device, true)});
}

}  // namespace

FrameSlots::FrameSlots(const Context& context, FrameRing::Array input, FrameRing::Array output,
                       const FrameStreamOptions& options)
    : queue_(context.queue()),
      copies_(options.transfer == FrameTransfer::automatic ? context.device().type != DeviceType::cpu
                                                           : options.transfer == FrameTransfer::copy) {
    check_frames_fit(context.device(), input, output, options.depth);
    slots_.resize(options.depth);
    try {
        for (Slot& slot : slots_) {
            slot.input = make_side(input);
            slot.output = make_side(output);
            map(slot.input).wait();
            map(slot.output).wait();
        }
    } catch (...) {
        release();
        throw;
    }
}

FrameSlots::~FrameSlots() {
    release();
}

FrameSlots::Side FrameSlots::make_side(FrameRing::Array array) {
    const Memory mappable = Memory::allocate(queue_, array.count, array.element_size, CL_MEM_ALLOC_HOST_PTR);
    return {mappable, copies_ ? Memory::allocate(queue_, array.count, array.element_size) : mappable};
}

void FrameSlots::release() noexcept {
    // No copy may be left running on memory that is unmapped.
    if (copies_) queue_->finish_copies();
    clFinish(queue_->handle());  // Rusticl 22.3 refuses to unmap what is still being mapped.
    for (Slot& slot : slots_) {
        unmap(slot.input);
        unmap(slot.output);
    }
    clFinish(queue_->handle());
}

void FrameSlots::check(cl_int status, std::string_view call) const {
    if (status != CL_SUCCESS) queue_->fail(status, call, "a stream of frames");
}

Event FrameSlots::map(Side& side) {
    const std::size_t bytes = side.mappable.size();
    return queue_->transfer("sync", "clEnqueueMapBuffer", bytes, [&](auto queue, auto event) {
        cl_int status = CL_SUCCESS;
        side.host = clEnqueueMapBuffer(queue, side.mappable.handle(), CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                       bytes, 0, nullptr, event, &status);
        return status;
    });
}

cl_int FrameSlots::unmap(Side& side) noexcept {
    if (side.host == nullptr) return CL_SUCCESS;
    return clEnqueueUnmapMemObject(queue_->handle(), side.mappable.state()->place().buffer,
                                   std::exchange(side.host, nullptr), 0, nullptr, nullptr);
}

void FrameSlots::send(Slot& slot) {
    if (!copies_) {
        check(unmap(slot.input), "clEnqueueUnmapMemObject");
        check(unmap(slot.output), "clEnqueueUnmapMemObject");
    } else {
        const Memory& target = slot.input.on_device;
        slot.input_moved = queue_->copy_queues().upload(slot.input.host, {target.handle()}, target.size());
        queue_->queue_behind(slot.input_moved.handle());
    }
    claim_frame(*queue_, slot);
}

void FrameSlots::recall(Slot& slot) {
    claim_frame(*queue_, slot);
    if (!copies_) {
        slot.input_moved = map(slot.input);
        slot.output_moved = map(slot.output);
        check(clFlush(queue_->handle()), "clFlush");
        return;
    }
    const Memory& source = slot.output.on_device;
    slot.output_moved =
        queue_->copy_queues().download({source.handle()}, slot.output.host, source.size(), queue_->mark());
}

void FrameSlots::wait(const Slot& slot) {
    slot.output_moved.wait();
    slot.input_moved.wait();  // It is over, but a driver need not pass its failure on.
}

}  // namespace clarion::detail
