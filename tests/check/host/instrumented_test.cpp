// How the layer times and feeds the checks inside kernels.

#include <mutex>
#include <semaphore>

#include "check/host/scenario.hpp"

namespace clarion::test {

namespace {

cl_kernel kernel_from(const char* source) {
    cl_program built = new_program(source);
    EXPECT_OK(clBuildProgram(built, 0, nullptr, "", nullptr, nullptr));
    return clCreateKernel(built, "k", nullptr);
}

cl_kernel writer() {
    cl_kernel kernel = kernel_from("kernel void k(global int* out, int at) { out[at] = 1; }");
    EXPECT_OK(set(kernel, 0, new_buffer(256)));
    return kernel;
}

/// Only the last of its launches is faulty, long after those that are examined at once.
void launch_many(cl_command_queue on, bool faulty, cl_event* last) {
    cl_kernel kernel = writer();
    for (int left = 20; left > 0; --left) {
        EXPECT_OK(set(kernel, 1, faulty && left == 1 ? 64 : 0));
        EXPECT_OK(clEnqueueTask(on, kernel, 0, nullptr, left == 1 ? last : nullptr));
    }
}

LONE_SCENARIO(Instrumented, AwaitedOnlyByCallback, at_line(1, finding("out-of-bounds", "wrote element 64"))) {
    static std::binary_semaphore done(0);
    cl_event last = nullptr;
    launch_many(queue(), faulty, &last);
    EXPECT_OK(clSetEventCallback(
        last, CL_COMPLETE, [](cl_event, cl_int, void*) { done.release(); }, nullptr));
    EXPECT_OK(clFlush(queue()));
    done.acquire();
}

LONE_SCENARIO(Instrumented, QueueReleasedWithoutWaiting,
              at_line(1, finding("out-of-bounds", "wrote element 64"))) {
    cl_command_queue own = new_queue(context());
    launch_many(own, faulty, nullptr);
    EXPECT_OK(clReleaseCommandQueue(own));
    // This runs before the checker's own handler, which might find the launches ended by luck.
    std::atexit([] {
        std::fflush(nullptr);
        std::_Exit(0);
    });
}

LONE_SCENARIO(Instrumented, LaunchedUnderALockThatACallbackWants,
              at_line(1, finding("out-of-bounds", "wrote element 64"))) {
    static std::mutex mutex;
    cl_kernel kernel = writer();
    EXPECT_OK(set(kernel, 1, faulty ? 64 : 0));
    cl_event gate = clCreateUserEvent(context(), nullptr);
    cl_event filled = nullptr;
    const int zero = 0;
    EXPECT_OK(clEnqueueFillBuffer(queue(), new_buffer(), &zero, sizeof zero, 0, 256, 1, &gate, &filled));
    EXPECT_OK(clSetEventCallback(
        filled, CL_COMPLETE, [](cl_event, cl_int, void*) { const std::lock_guard lock(mutex); }, nullptr));
    {
        const std::lock_guard lock(mutex);
        EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
        EXPECT_OK(clEnqueueTask(queue(), kernel, 0, nullptr, nullptr));
    }
    EXPECT_OK(clFinish(queue()));
}

SCENARIO(Instrumented, SvmPointerAtItsEnd,
         at_line(1, finding("out-of-bounds", "wrote element 16 of 'out'"))) {
    if (has_system_svm()) GTEST_SKIP();
    cl_kernel kernel = writer();
    auto* memory = static_cast<int*>(clSVMAlloc(context(), CL_MEM_READ_WRITE, 64, 0));
    EXPECT_OK(clSetKernelArgSVMPointer(kernel, 0, memory + 16));
    EXPECT_OK(set(kernel, 1, faulty ? 0 : -16));
    EXPECT_OK(launch(kernel, 1, 1));
}

SCENARIO(Instrumented, LocalArrayTooLarge, finding("launch-size", "local memory")) {
    const std::string source = std::string("kernel void k(global int* out) { local int cells[") +
                               (faulty ? "1 << 24" : "16") +
                               "]; cells[out[0] & 15] = 1; out[1] = cells[out[1] & 15]; }";
    cl_kernel kernel = kernel_from(source.c_str());
    cl_ulong bytes = 0;
    EXPECT_OK(
        clGetKernelWorkGroupInfo(kernel, device(), CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, nullptr));
    if (faulty && bytes == 0) GTEST_SKIP();
    EXPECT_OK(set(kernel, 0, new_buffer()));
    EXPECT_STATUS(launch(kernel, 1, 1), CL_OUT_OF_RESOURCES);
}

}  // namespace

}  // namespace clarion::test
