// The host's time for one checked launch on the default device, beside the bare C calls.

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include <functional>

#include "harness.hpp"

using namespace clarion;

namespace {

constexpr int rounds = 1001;
constexpr int launches_per_round = 100;

void compare_launches(const std::vector<std::string>& /*arguments*/) {
    const Context context;
    const Kernel add =
        context
            .build(
                "kernel void add(global int* sum, global const int* term, int factor, float unused) {"
                "  *sum += *term * factor; }")
            .kernel("add");
    const auto sum = context.upload(std::array{0});
    const auto term = context.upload(std::array{1});
    const int factor = 3;
    const float unused = 0;

    cl_command_queue plain_queue =
        clCreateCommandQueue(context.handle(), context.device().handle, 0, nullptr);
    const auto bare = [&, kernel = add.handle(), buffers = std::array{sum.handle(), term.handle()}](
                          cl_command_queue queue, cl_event* event) {
        const std::size_t one = 1;
        clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers.front());
        clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffers.back());
        clSetKernelArg(kernel, 2, sizeof factor, &factor);
        clSetKernelArg(kernel, 3, sizeof unused, &unused);
        clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, 0, nullptr, event);
        if (event != nullptr) clReleaseEvent(*event);
    };
    cl_event event = nullptr;
    const std::array<std::function<void()>, 4> ways{
        [&] { add(Range{1}.in_groups_of(1), sum, term, factor, unused); },
        [&] { bare(context.queue_handle(), &event); },
        [&] { add.submit(Range{1}.in_groups_of(1), sum, term, factor, unused); },
        [&] { bare(plain_queue, nullptr); },
    };

    // The ways take turns, so that the machine's drift falls on all alike.
    std::array<std::vector<double>, ways.size()> microseconds;
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t way = 0; way < ways.size(); ++way) {
            const double ms = bench::time_once_ms([&] {
                for (int launch = 0; launch < launches_per_round; ++launch) ways[way]();
            });
            microseconds[way].push_back(1000 * ms / launches_per_round);
            context.finish();
            clFinish(plain_queue);
        }
    }
    validate(sum.download(), std::array{factor * rounds * launches_per_round * ways.size()});

    clReleaseCommandQueue(plain_queue);

    for (const std::size_t way : {0, 2}) {
        const double checked = bench::median(microseconds[way]);
        const double unchecked = bench::median(microseconds[way + 1]);
        fmt::print("{}, {}: checked {:.2f} us, bare {:.2f} us, difference {:+.2f}\n", context.device().name,
                   way == 0 ? "with a timed event" : "with no event", checked, unchecked,
                   checked - unchecked);
    }
}

}  // namespace

int main(int argc, char** argv) {
    return bench::run(argc, argv, compare_launches);
}
