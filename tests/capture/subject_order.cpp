// Launches that other queues, threads and events bear on.

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <future>
#include <thread>

#include "subject.hpp"

namespace subject {

namespace {

/// Its input comes only after it was queued, and another queue overwrites its result as soon as it has ended.
void launch_behind_user_event() {
    cl_mem out = counting(0);
    cl_mem in = counting(0);
    cl_command_queue queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event start = clCreateUserEvent(setup().context, nullptr);
    cl_event launched = launch(mixing(out, in, 0), queue, {start});
    must(clFlush(queue));
    const std::vector<int> tens(items, 10);
    must(clEnqueueWriteBuffer(setup().queue, in, CL_TRUE, 0, bytes, tens.data(), 0, nullptr, nullptr));
    must(clEnqueueWriteBuffer(setup().queue, out, CL_FALSE, 0, bytes, tens.data(), 1, &launched, nullptr));
    must(clSetUserEventStatus(start, CL_COMPLETE));
    print_sum(out);
    cl_command_type type = 0;
    must(clGetEventInfo(launched, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr));
    cl_ulong time = 0;
    must(clGetEventProfilingInfo(launched, CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr));
    std::printf("%x\n", type);
}

/// On an out-of-order queue, it waits for a later launch before it lets the earlier start.
void overtake_a_launch() {
    cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem out = counting(0);
    cl_event start = clCreateUserEvent(setup().context, nullptr);
    launch(mixing(out, nullptr, 1), queue != nullptr ? queue : setup().queue, {start});
    cl_event later = launch(mixing(counting(0), nullptr, 2), queue != nullptr ? queue : new_queue());
    must(clWaitForEvents(1, &later));
    must(clSetUserEventStatus(start, CL_COMPLETE));
    must(clFinish(queue != nullptr ? queue : setup().queue));
    print_sum(out);
}

/// A driver that keeps such a queue in order would wait for ever.
void try_overtaking() {
    launch(mixing(counting(0), nullptr, 0));
    must(clFinish(setup().queue));
    alarm(2);
    overtake_a_launch();
}

void launch_and_never_start() {
    launch(mixing(counting(0), nullptr, 0), setup().queue, {clCreateUserEvent(setup().context, nullptr)});
    std::_Exit(0);
}

/// Four threads each add their number to a quarter of their own. Two share a queue.
void launch_from_threads() {
    cl_mem out = counting(0, 4 * items);
    const std::vector<cl_command_queue> queues{setup().queue, setup().queue, new_queue(), new_queue()};
    std::vector<std::jthread> threads;
    threads.reserve(queues.size());
    for (std::size_t part = 0; part < queues.size(); ++part) {
        threads.emplace_back([&, part, kernel = mixing(out, nullptr, static_cast<int>(part) + 1)] {
            for (int turn = 0; turn < 8; ++turn) launch(kernel, queues[part], {}, part * items);
            must(clFinish(queues[part]));
        });
    }
}

void launch_from_callback() {
    static cl_mem out = counting(0);
    static cl_kernel kernel = mixing(out, nullptr, 4);
    static std::promise<void> queued;
    cl_event start = clCreateUserEvent(setup().context, nullptr);
    const auto callback = [](cl_event, cl_int, void*) {
        launch(kernel);
        queued.set_value();
    };
    must(clSetEventCallback(start, CL_COMPLETE, callback, nullptr));
    must(clSetUserEventStatus(start, CL_COMPLETE));
    queued.get_future().wait();
    print_sum(out);
}

}  // namespace

Steps order_steps() {
    return {{"user_event", launch_behind_user_event}, {"never_started", launch_and_never_start},
            {"overtaking", overtake_a_launch},        {"try_overtaking", try_overtaking},
            {"threads", launch_from_threads},         {"callback", launch_from_callback}};
}

}  // namespace subject
