// A plain OpenCL program for `clarion profile` to time. Each argument is a step.

#include "subject.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <thread>

namespace subject {

const Setup& setup() {
    static const Setup* const made = new Setup;
    return *made;
}

void launch(const char* name, cl_command_queue queue, cl_event* event, cl_event after) {
    cl_kernel kernel = clCreateKernel(setup().program.handle(), name, nullptr);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &setup().buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, after != nullptr ? 1 : 0,
                           after != nullptr ? &after : nullptr, event);
    clReleaseKernel(kernel);
}

namespace {

void transfer_and_launch() {
    std::vector<float> values(items, 1);
    cl_command_queue queue = setup().queue;
    clEnqueueFillBuffer(queue, setup().buffer, values.data(), sizeof(float), 0, bytes, 0, nullptr, nullptr);
    for (int i = 0; i < 2; ++i)
        clEnqueueWriteBuffer(queue, setup().buffer, CL_FALSE, 0, bytes, values.data(), 0, nullptr, nullptr);
    for (int i = 0; i < 3; ++i) launch("spin", queue);
    clEnqueueCopyBuffer(queue, setup().buffer, setup().buffer, 0, 64, 64, 0, nullptr, nullptr);
    clEnqueueReadBuffer(queue, setup().buffer, CL_TRUE, 0, bytes, values.data(), 0, nullptr, nullptr);
    std::printf("%.4f\n", values.back());
}

/// Prints the milliseconds that its own events give.
void time_itself() {
    cl_command_queue queue =
        clCreateCommandQueue(setup().context, setup().device, CL_QUEUE_PROFILING_ENABLE, nullptr);
    cl_ulong total = 0;
    for (int i = 0; i < 4; ++i) {
        cl_event event = nullptr;
        launch("spin", queue, &event);
        clWaitForEvents(1, &event);
        cl_ulong start = 0;
        cl_ulong end = 0;
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr);
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr);
        clReleaseEvent(event);
        total += end - start;
    }
    std::printf("%.6f\n", static_cast<double>(total) / 1e6);
}

/// Prints all that could tell it that its queues are profiled.
void look_for_the_profiler() {
    const std::array<cl_queue_properties, 3> plain{CL_QUEUE_PROPERTIES, 0, 0};
    const auto with = [](const cl_queue_properties* list) {
        return clCreateCommandQueueWithProperties(setup().context, setup().device, list, nullptr);
    };
    for (cl_command_queue queue : {setup().queue, with(nullptr), with(plain.data()), with(&plain.back())}) {
        cl_event event = nullptr;
        launch("idle", queue, &event);
        clFinish(queue);
        cl_ulong time = 0;
        std::printf("%d",
                    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr));
        for (const cl_command_queue_info name : {CL_QUEUE_PROPERTIES, CL_QUEUE_PROPERTIES_ARRAY}) {
            std::array<cl_ulong, 4> answer{};
            std::size_t size = 0;
            const cl_int status = clGetCommandQueueInfo(queue, name, sizeof answer, answer.data(), &size);
            std::printf("; %d %zu %lx %lx", status, size, answer[0], answer[1]);
        }
        std::printf("\n");
    }
}

void fill_from_threads() {
    setup();
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
        thread = std::jthread([] {
            const float zero = 0;
            for (int i = 0; i < 3000; ++i)
                clEnqueueFillBuffer(setup().queue, setup().buffer, &zero, sizeof zero, 0, sizeof zero, 0,
                                    nullptr, nullptr);
            clFinish(setup().queue);
        });
    }
}

void repeat_a_copy() {
    for (int turn = 0; turn < 2000; ++turn) {
        clEnqueueCopyBuffer(setup().queue, setup().buffer, setup().buffer, 0, 64, 64, 0, nullptr, nullptr);
        if (turn % 10 == 9) clFinish(setup().queue);
    }
}

void throttle() {
    std::array<cl_event, 10> events{};
    for (std::size_t turn = 0; turn < events.size(); ++turn) {
        launch("idle", setup().queue, &events.at(turn));
        if (turn >= 2) clWaitForEvents(1, &events.at(turn - 2));
    }
    clWaitForEvents(1, &events.back());
}

void hand_over() {
    cl_command_queue other = clCreateCommandQueue(setup().context, setup().device, 0, nullptr);
    for (int turn = 0; turn < 10; ++turn) {
        for (cl_command_queue queue : {setup().queue, other}) {
            launch("idle", queue);
            clFinish(queue);
        }
    }
}

/// Prints the references to an event whose command cannot have started.
void count_references() {
    cl_event gate = clCreateUserEvent(setup().context, nullptr);
    cl_event event = nullptr;
    launch("idle", setup().queue, &event, gate);
    cl_uint count = 0;
    clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof count, &count, nullptr);
    std::printf("%u\n", count);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(setup().queue);
}

/// Nothing tells the layer that the launch has ended.
void wait_through_a_callback() {
    static std::atomic<bool> has_ended = false;
    cl_event event = nullptr;
    launch("idle", setup().queue, &event);
    clSetEventCallback(
        event, CL_COMPLETE,
        [](cl_event ended, cl_int, void*) {
            cl_ulong time = 0;
            clGetEventProfilingInfo(ended, CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr);
            has_ended = true;
        },
        nullptr);
    clFlush(setup().queue);
    while (!has_ended) std::this_thread::yield();
}

/// Its last OpenCL call comes before the fill can end.
void abandon_a_context() {
    static std::atomic<bool> is_gone = false;
    cl_context context = clCreateContext(nullptr, 1, &setup().device, nullptr, nullptr, nullptr);
    clSetContextDestructorCallback(
        context, [](cl_context, void*) { is_gone = true; }, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, setup().device, 0, nullptr);
    constexpr std::size_t size = std::size_t{64} << 20;
    cl_mem buffer = clCreateBuffer(context, 0, size, nullptr, nullptr);
    clEnqueueFillBuffer(queue, buffer, "", 1, 0, size, 0, nullptr, nullptr);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    while (!is_gone) std::this_thread::yield();
}

void leave_a_launch_waiting() {
    launch("idle", setup().queue, nullptr, clCreateUserEvent(setup().context, nullptr));
    _exit(0);
}

void launch_with_local_memory() {
    cl_kernel kernel = clCreateKernel(setup().program.handle(), "tiled", nullptr);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &setup().buffer);
    clSetKernelArg(kernel, 1, 1024, nullptr);
    constexpr std::size_t group = 64;
    clEnqueueNDRangeKernel(setup().queue, kernel, 1, nullptr, &items, &group, 0, nullptr, nullptr);
    std::printf("%d\n", __LINE__ - 1);
    clFinish(setup().queue);
}

/// The child may not use the driver's threads, but its calls are logged.
void fork_and_ask() {
    setup();
    if (fork() == 0) {
        clCreateBuffer(setup().context, 0, bytes, nullptr, nullptr);
        _exit(0);
    }
    wait(nullptr);
}

}  // namespace

}  // namespace subject

int main(int argc, char** argv) {
    using namespace subject;
    Steps steps{
        {"work", transfer_and_launch},
        {"time", time_itself},
        {"look", look_for_the_profiler},
        {"threads", fill_from_threads},
        {"callback", wait_through_a_callback},
        {"stall", leave_a_launch_waiting},
        {"abandon", abandon_a_context},
        {"kill", [] { std::raise(SIGKILL); }},
        {"tiled", launch_with_local_memory},
        {"fork", fork_and_ask},
        {"repeat", repeat_a_copy},
        {"throttle", throttle},
        {"hand_over", hand_over},
        {"references", count_references},
        {"nothing", [] { setup(); }},
    };
    steps.merge(transfer_steps());
    alarm(120);  // A hang fails its own test.
    for (int i = 1; i < argc; ++i) steps.at(argv[i])();
}
