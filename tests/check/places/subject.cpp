// Programs for places_test.cpp to check. The first argument names one, and the second a file that it needs.

#include <sys/stat.h>
#include <unistd.h>

#include <clarion/context.hpp>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "channel/pending.hpp"

namespace {

struct Device {
    Device() {
        static const auto* owner = new clarion::Context;
        context = owner->handle();
        clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), &device, nullptr);
        queue = clCreateCommandQueue(context, device, 0, nullptr);
        int zeros[4] = {};
        buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, nullptr);
    }

    void build(std::vector<const char*> strings) {
        program = clCreateProgramWithSource(context, static_cast<cl_uint>(strings.size()), strings.data(),
                                            nullptr, nullptr);
        if (clBuildProgram(program, 1, &device, "", nullptr, nullptr) != CL_SUCCESS) std::exit(2);
    }

    void launch(const char* name, int index, cl_event* event = nullptr) const {
        cl_kernel kernel = clCreateKernel(program, name, nullptr);
        clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
        clSetKernelArg(kernel, 1, sizeof index, &index);
        const std::size_t one = 1;
        clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, 0, nullptr, event);  // the launch
        clReleaseKernel(kernel);
    }

    cl_device_id device = nullptr;
    cl_context context;
    cl_command_queue queue;
    cl_mem buffer;
    cl_program program = nullptr;
};

void join_strings(const char* file) {
    std::string from_file;
    std::getline(std::ifstream(file), from_file, '\0');
    const char* literal =
        "// Two lines\n\n"
        "kernel void in_literal(global int* p, int i) {\n"
        "    p[i] = __LINE__;\n"
        "}\n";
    Device device;
    device.build({"#define ONE 1\n", literal, from_file.c_str(), "kernel void glued(global int* p, int i) {",
                  "p[i] = ONE; }\n", "#line 70 \"made.cl\"\n",
                  "kernel void renamed(global int* p, int i) {\n p[i] = 4;\n}"});
    for (const char* kernel : {"in_literal", "in_file", "glued", "renamed"}) device.launch(kernel, 4);
    device.launch("in_literal", 0);
    int line = 0;
    clEnqueueReadBuffer(device.queue, device.buffer, CL_TRUE, 0, sizeof line, &line, 0, nullptr, nullptr);
    std::printf("%d\n", line);
}

/// 'spin' never ends if `i` is 5, and else takes `i` turns. 'stall' never ends if `i` is 3: with no
/// fault, for which the checker could make another build and wait for its first launches.
Device with_spinning_kernel() {
    Device device;
    device.build({R"(kernel void spin(volatile global int* p, int i) {
        p[i] = 0;
        while (i == 5 && p[0] == 0) {}
        for (int turn = 0; turn < i; ++turn) p[1] += 1;
    }
    kernel void brief(global int* p, int i) { p[i] = 0; }
    kernel void stall(volatile global int* p, int i) { while (i == 3 && p[0] == 0) {} })"});
    return device;
}

/// The checker waits for a kernel's first launches only.
Device past_the_first_launches() {
    const Device device = with_spinning_kernel();
    for (int launch = 0; launch < 10; ++launch) {
        device.launch("spin", 0);
        device.launch("brief", 0);
    }
    clFinish(device.queue);
    return device;
}

bool journal_mentions(std::string_view words) {
    std::string start(1 << 20, '\0');
    std::ifstream(std::getenv("CLARION_CHECK_RUN") + std::string("/journal"))
        .read(start.data(), std::ssize(start));
    return start.find(words) != std::string::npos;
}

/// Stands for a user who has waited long enough.
void signal_once_seen(int signal, std::string_view words = "element 5") {
    const pid_t program = getpid();
    if (fork() != 0) return;
    for (int attempt = 0; attempt < 3000 && !journal_mentions(words); ++attempt) usleep(20'000);
    usleep(200'000);
    kill(program, signal);
    _exit(0);
}

void interrupt_first_launch(const char*) {
    std::signal(SIGINT, SIG_DFL);
    signal_once_seen(SIGINT);
    const Device device = with_spinning_kernel();
    device.launch("spin", 5);
    clFinish(device.queue);
}

void kill_later_launch(const char*) {
    signal_once_seen(SIGKILL);
    const Device device = past_the_first_launches();
    device.launch("brief", 4);
    device.launch("spin", 5);
    clFinish(device.queue);
}

void kill_in_release(const char*) {
    signal_once_seen(SIGKILL);
    const Device device = past_the_first_launches();
    device.launch("spin", 5);
    clReleaseCommandQueue(device.queue);
    pause();
}

void end_at_once(const char*) {
    past_the_first_launches().launch("spin", 5);
    std::raise(SIGKILL);
}

/// Prints how many faulty launches it took until one was slow enough to be looked at on any device.
void outlast_slow_launches(const char*) {
    const Device device = past_the_first_launches();
    int launches = 0;
    for (int turns = 1 << 16; turns <= 1 << 29; turns *= 2) {
        const auto start = std::chrono::steady_clock::now();
        device.launch("spin", turns);
        clFinish(device.queue);
        ++launches;
        if (std::chrono::steady_clock::now() - start > std::chrono::milliseconds(700)) break;
    }
    std::printf("%d\n", launches);
    std::fflush(stdout);
    std::raise(SIGKILL);
}

void launch_both(const Device& device, int times, int index) {
    for (int launch = 0; launch < times; ++launch) {
        device.launch("stall", 0);
        device.launch("brief", index);
    }
}

/// After 16 launches. Further ones may share a marker.
Device with_short_kernels() {
    const Device device = with_spinning_kernel();
    // The checker cannot wait for the first launches then, and so does not find the kernels slow.
    cl_event unset = clCreateUserEvent(device.context, nullptr);
    launch_both(device, 8, 0);
    clSetUserEventStatus(unset, CL_COMPLETE);
    clFinish(device.queue);
    return device;
}

/// `how` is "finish" to wait for the queue.
void kill_in_series(const char* how) {
    const Device device = with_short_kernels();
    launch_both(device, 3, 0);
    device.launch("brief", 4);
    device.launch("stall", 3);
    device.launch("brief", 0);
    signal_once_seen(SIGKILL, "element 4");
    if (std::string_view(how) == "finish") clFinish(device.queue);
    pause();
}

/// It learns that the launches have ended in a way that the checker cannot see.
void exit_in_series(const char*) {
    Device device = with_short_kernels();
    alignas(4096) static volatile int words[4] = {1, 1, 1, 1};
    device.buffer =
        clCreateBuffer(device.context, CL_MEM_USE_HOST_PTR, sizeof words, const_cast<int*>(words), nullptr);
    launch_both(device, 3, 0);
    device.launch("brief", 4);
    device.launch("brief", 3);
    for (int attempt = 0; attempt < 100'000 && words[3] != 0; ++attempt) usleep(100);
}

/// Waits for short launches in each of several ways, each on a queue of its own, and dies.
void await_short_launches(const char*) {
    Device device = with_short_kernels();
    int word = 0;
    cl_event event = nullptr;
    const std::vector<std::function<void()>> waits{
        [&] { clFinish(device.queue); },
        [&] {
            clEnqueueReadBuffer(device.queue, device.buffer, CL_TRUE, 0, sizeof word, &word, 0, nullptr,
                                nullptr);
        },
        [&] {
            clEnqueueMarkerWithWaitList(device.queue, 0, nullptr, &event);
            clWaitForEvents(1, &event);
        },
        [&] {
            device.launch("brief", 0, &event);
            clWaitForEvents(1, &event);
        },
        [&] { clReleaseCommandQueue(device.queue); }};
    for (const auto& wait : waits) {
        device.queue = clCreateCommandQueue(device.context, device.device, 0, nullptr);
        launch_both(device, 20, 0);
        launch_both(device, 1, 4);
        wait();
    }
    std::raise(SIGKILL);
}

/// Until the command has written to standard error, which has to be a file.
void keep_busy(const char*) {
    clarion::channel::journal::begin();
    clarion::channel::journal::busy_with("doing something brief");
    const auto busy = clarion::channel::journal::busy_with("doing something slow");
    struct stat log {};
    for (int attempt = 0; attempt < 600 && fstat(STDERR_FILENO, &log) == 0 && log.st_size == 0; ++attempt)
        usleep(100'000);
}

}  // namespace

int main(int /*argc*/, char** argv) {
    const std::map<std::string_view, void (*)(const char*)> programs{
        {"strings", join_strings},    {"first", interrupt_first_launch}, {"later", kill_later_launch},
        {"release", kill_in_release}, {"at-once", end_at_once},          {"slow", outlast_slow_launches},
        {"busy", keep_busy},          {"short", await_short_launches},   {"series", kill_in_series},
        {"exit", exit_in_series}};
    programs.at(argv[1])(argv[2]);
}
