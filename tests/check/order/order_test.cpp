// What orders two commands, and which bytes a transfer touches.

#include <array>
#include <future>
#include <thread>

#include "check/order/harness.hpp"

namespace clarion::test::order {

namespace {

using Triple = std::array<std::size_t, 3>;

#define RACE(suite, name, ...) ORDER_CASE(suite, name, "command-race", __VA_ARGS__)

RACE(Order, ByEvent, "clEnqueueReadBuffer reads bytes 40 to 79 of a buffer of 4096 bytes",
     "which clEnqueueWriteBuffer writes on another queue",
     "put the event of clEnqueueWriteBuffer in the wait list of clEnqueueReadBuffer",
     "called at; the other command queued at; buffer created at") {
    cl_mem buffer = stage.buffer();
    cl_event written = stage.write(stage.queue(), buffer, 0, 20);
    stage.read(stage.queue(), buffer, 10, 20, faulty ? Events{} : Events{written});
}

RACE(Order, ByAMarkerBehindIt, "writes", "which clEnqueueReadBuffer reads") {
    cl_mem buffer = stage.buffer();
    cl_command_queue first = stage.queue();
    cl_event early = stage.marker(first);
    stage.read(first, buffer);
    stage.write(stage.queue(), buffer, 0, 1, {faulty ? early : stage.marker(first)});
}

RACE(Order, ByFinishButNotByFlush, "have clEnqueueFillBuffer give an event", "call clFinish") {
    cl_mem buffer = stage.buffer();
    cl_command_queue first = stage.queue();
    cl_command_queue second = stage.queue();
    require(clEnqueueFillBuffer(first, buffer, stage.host_memory(), 4, 0, 64, 0, nullptr, nullptr));
    require(faulty ? clFlush(first) : clFinish(first));
    require(clEnqueueReadBuffer(second, buffer, CL_TRUE, 0, 64, stage.host_memory(), 0, nullptr, nullptr));
}

RACE(Order, ByABarrierButNotByAMarker, "in the same out-of-order queue", "queue a barrier") {
    cl_mem buffer = stage.buffer();
    cl_command_queue queue = stage.out_of_order_queue();
    stage.write(queue, buffer);
    faulty ? stage.marker(queue) : stage.barrier(queue);
    stage.read(queue, buffer);
}

RACE(Order, ByABlockingReadOnlyInOrder, "clEnqueueWriteBuffer writes") {
    cl_mem buffer = stage.buffer();
    cl_command_queue queue = faulty ? stage.out_of_order_queue() : stage.queue();
    stage.write(queue, buffer);
    require(
        clEnqueueReadBuffer(queue, stage.buffer(), CL_TRUE, 0, 4, stage.host_memory(), 0, nullptr, nullptr));
    stage.write(stage.queue(), buffer);
}

RACE(Order, ByPollingItsOwnEvent, "clEnqueueReadBuffer reads") {
    cl_mem buffer = stage.buffer();
    cl_command_queue first = stage.queue();
    cl_event early = stage.marker(first);
    cl_event written = stage.write(first, buffer);
    require(clFlush(first));
    for (cl_int status = CL_QUEUED; status != CL_COMPLETE; std::this_thread::yield())
        require(clGetEventInfo(faulty ? early : written, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                               &status, nullptr));
    stage.read(stage.queue(), buffer);
}

void CL_CALLBACK keep_promise(cl_event /*event*/, cl_int /*status*/, void* promise) {
    std::unique_ptr<std::promise<void>>(static_cast<std::promise<void>*>(promise))->set_value();
}

RACE(Order, ByACallback, "clEnqueueReadBuffer reads") {
    cl_mem buffer = stage.buffer();
    cl_command_queue first = stage.queue();
    cl_event early = stage.marker(first);
    cl_event written = stage.write(first, buffer);
    auto* promise = new std::promise<void>;
    const std::future<void> called = promise->get_future();
    require(clSetEventCallback(faulty ? early : written, CL_COMPLETE, keep_promise, promise));
    require(clFlush(first));
    called.wait();
    stage.read(stage.queue(), buffer);
}

// The reader is queued first, and runs last.
RACE(Order, ByAUserEventSetAfterAWait, "which clEnqueueReadBuffer reads") {
    cl_mem buffer = stage.buffer();
    cl_event gate = stage.user_event();
    stage.read(stage.queue(), buffer, 0, 1, {gate});
    cl_event written = stage.write(stage.queue(), buffer);
    if (!faulty) require(clWaitForEvents(1, &written));
    require(clSetUserEventStatus(gate, CL_COMPLETE));
}

void CL_CALLBACK open_gate(cl_event /*event*/, cl_int /*status*/, void* gate) {
    clSetUserEventStatus(static_cast<cl_event>(gate), CL_COMPLETE);
}

RACE(Order, ByAUserEventSetInACallback, "kernel 'spread' (argument 0) writes") {
    cl_mem buffer = stage.buffer();
    cl_command_queue second = stage.queue();
    cl_event gate = stage.user_event();
    stage.read(stage.queue(), buffer, 0, 1, {gate});
    cl_event early = stage.marker(second);
    cl_event written = stage.launch(second, stage.kernel("spread", buffer, 0, 1));
    require(clSetEventCallback(faulty ? early : written, CL_COMPLETE, open_gate, gate));
    // A driver may call back late, when the host has seen both commands end.
    require(clFlush(second));
    require(clWaitForEvents(1, &gate));
}

RACE(Order, ByAnotherThreadsWait, "clEnqueueReadBuffer reads") {
    cl_mem buffer = stage.buffer();
    cl_command_queue first = stage.queue();
    std::thread([&] {
        stage.write(first, buffer);
        if (!faulty) require(clFinish(first));
    }).join();
    stage.read(stage.queue(), buffer);
}

RACE(Order, OfAnUnmap, "which clEnqueueUnmapMemObject writes") {
    cl_mem buffer = stage.buffer();
    cl_command_queue first = stage.queue();
    void* mapped =
        clEnqueueMapBuffer(first, buffer, CL_TRUE, CL_MAP_WRITE, 0, 64, 0, nullptr, nullptr, nullptr);
    cl_event* unmapped = stage.new_event();
    require(clEnqueueUnmapMemObject(first, buffer, mapped, 0, nullptr, unmapped));
    stage.read(stage.queue(), buffer, 0, 1, faulty ? Events{} : Events{*unmapped});
}

RACE(Bytes, OfSubBuffers, "bytes 4096 to 4099 of a buffer of 8192 bytes") {
    cl_mem whole = stage.buffer(2048);
    stage.write(stage.queue(), stage.sub_buffer(whole, 1024, 1024));
    stage.read(stage.queue(), whole, 1000, faulty ? 25 : 24);
}

RACE(Bytes, OfRectangles, "bytes 188 to 191") {
    cl_mem buffer = stage.buffer();
    const auto write_tile = [&](std::size_t left, std::size_t top) {
        require(clEnqueueWriteBufferRect(stage.queue(), buffer, CL_FALSE, Triple{left, top, 0}.data(),
                                         Triple{}.data(), Triple{64, 8, 1}.data(), 128, 0, 0, 0,
                                         stage.host_memory(), 0, nullptr, nullptr));
    };
    write_tile(0, 0);
    write_tile(faulty ? 60 : 64, 1);
}

RACE(Bytes, OfACopysSource, "which clEnqueueCopyBuffer reads") {
    cl_mem buffer = stage.buffer();
    require(clEnqueueCopyBuffer(stage.queue(), buffer, stage.buffer(), 0, 0, 64, 0, nullptr, nullptr));
    faulty ? stage.write(stage.queue(), buffer) : stage.read(stage.queue(), buffer);
}

RACE(Bytes, OfTheHost, "clEnqueueWriteBuffer reads 4 bytes of the host's memory",
     "which clEnqueueReadBuffer writes") {
    int* staging = stage.host_memory();
    cl_command_queue second = stage.queue();
    require(
        clEnqueueReadBuffer(stage.queue(), stage.buffer(), CL_FALSE, 0, 64, staging, 0, nullptr, nullptr));
    require(clEnqueueWriteBuffer(second, stage.buffer(), CL_TRUE, 0, 64, staging + (faulty ? 15 : 16), 0,
                                 nullptr, nullptr));
}

void write_pixels(Stage& stage, cl_mem image, const Triple& origin, const Triple& region) {
    require(clEnqueueWriteImage(stage.queue(), image, CL_FALSE, origin.data(), region.data(), 0, 0,
                                stage.host_memory(), 0, nullptr, nullptr));
}

RACE(Bytes, OfImages, "pixel (15, 3, 0) of an image") {
    cl_mem image = stage.image();
    write_pixels(stage, image, {0, 0, 0}, {16, 8, 1});
    write_pixels(stage, image, {faulty ? 15U : 16U, 3, 0}, {16, 8, 1});
}

RACE(Bytes, OfAnImageOnABuffer, "bytes 60 to 63 of a buffer") {
    cl_mem buffer = stage.buffer();
    write_pixels(stage, stage.image(buffer), {0, 0, 0}, {16, 1, 1});
    stage.read(stage.queue(), buffer, faulty ? 15 : 16, 8);
}

RACE(Bytes, OfSvm, "bytes 60 to 63 of an SVM allocation") {
    int* memory = stage.svm();
    require(
        clEnqueueSVMMemcpy(stage.queue(), CL_FALSE, memory, stage.host_memory(), 64, 0, nullptr, nullptr));
    stage.launch(stage.queue(), stage.kernel("spread", memory + 8, faulty ? 7 : 8, 1), 16);
}

}  // namespace

}  // namespace clarion::test::order
