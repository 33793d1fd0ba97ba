#include <random>

#include "check/reach/command_buffer.hpp"
#include "check/reach/programs.hpp"

namespace small_programs {

namespace {

cl_program recorded_program() {
    static cl_program program = build(R"(kernel void store(global int* out, int at) { out[at] = 7; }
        kernel void mix_in(global uint* sum, global const uint* in) { sum[get_global_id(0)] = sum[get_global_id(0)] * 3 + in[get_global_id(0)]; })");
    return program;
}

cl_command_queue queue_with(cl_command_queue_properties bits) {
    const std::array<cl_queue_properties, 3> properties{CL_QUEUE_PROPERTIES, bits, 0};
    cl_command_queue made =
        clCreateCommandQueueWithProperties(context(), device(), properties.data(), nullptr);
    need(made != nullptr, "such a queue");
    return made;
}

std::vector<cl_uint> contents(cl_mem buffer, std::size_t count) {
    std::vector<cl_uint> values(count);
    require(clEnqueueReadBuffer(queue(), buffer, CL_TRUE, 0, count * sizeof(cl_uint), values.data(), 0,
                                nullptr, nullptr));
    return values;
}

void run_once(const CommandBuffer& commands) {
    cl_event done = nullptr;
    commands.finalize();
    require(commands.enqueue(nullptr, &done));
    require(clWaitForEvents(1, &done));
    require(clReleaseEvent(done));
}

}  // namespace

/// After the recording, the faulty one's argument is set right and the other's wrong. Neither may count.
void command_buffer_faults() {
    CommandBuffer commands;
    cl_mem stored = zeros(4);
    cl_mem sum = zeros(5);
    cl_kernel store = kernel_of(recorded_program(), "store", stored, is_faulty() ? 4 : 0);
    commands.launch(store, 1);
    const cl_int later = is_faulty() ? 0 : 4;
    require(clSetKernelArg(store, 1, sizeof later, &later));
    cl_kernel mix_in = kernel_of(recorded_program(), "mix_in", sum, stored);
    commands.launch(mix_in, is_faulty() ? 5 : 4);
    commands.finalize();
    // The command buffer keeps these alive.
    require(clReleaseKernel(mix_in));
    require(clReleaseMemObject(stored));
    for (int turn = 0; turn < 3; ++turn) {
        require(commands.enqueue());
        require(clFinish(queue()));
    }
    print_first(sum);
    require(call("clReleaseCommandBufferKHR", commands.handle));
    if (is_faulty()) commands.enqueue();
}

/// Prints what a program can learn of a command buffer's run.
void command_buffer_states() {
    cl_command_queue timed = queue_with(CL_QUEUE_PROFILING_ENABLE);
    cl_command_queue alike = queue_with(CL_QUEUE_PROFILING_ENABLE);
    CommandBuffer commands({timed});
    cl_mem out = zeros(4);
    commands.launch(kernel_of(recorded_program(), "store", out, 0), 1);
    std::cout << "early " << commands.enqueue() << '\n';
    commands.finalize();

    cl_event gate = clCreateUserEvent(context(), nullptr);
    cl_event done = nullptr;
    require(commands.enqueue(gate, &done, alike));
    cl_int status = 0;
    require(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr));
    std::cout << "waits " << (status > CL_RUNNING) << ", state " << commands.state() << ", again "
              << commands.enqueue(done) << '\n';
    require(clSetUserEventStatus(gate, CL_COMPLETE));
    require(clFinish(alike));
    require(clFinish(timed));
    print_first(out);

    cl_command_type type = 0;
    cl_command_queue owner = nullptr;
    std::array<cl_ulong, 2> times{};
    require(clGetEventInfo(done, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr));
    require(clGetEventInfo(done, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &owner, nullptr));
    require(clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_START, sizeof times[0], &times[0], nullptr));
    require(clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof times[1], &times[1], nullptr));
    std::cout << "--\ntype " << std::hex << type << ", queue " << (owner == alike) << ", took time "
              << (times[0] < times[1]) << '\n';
}

/// Sends 2 by 2 pixels through each kind of transfer, and changes what the calls pointed to before they run.
void command_buffer_transfers() {
    need(device_info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT) == CL_TRUE, "images");
    CommandBuffer commands;
    const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 2, 2};
    cl_mem first = clCreateImage(context(), 0, &format, &shape, nullptr, nullptr);
    cl_mem second = clCreateImage(context(), 0, &format, &shape, nullptr, nullptr);
    cl_mem flat = zeros(4);
    cl_mem out = zeros(6);
    std::array<std::size_t, 3> origin{};
    std::array<std::size_t, 3> whole{2, 2, 1};
    std::array<std::size_t, 3> pixel{1, 1, 1};
    std::array<std::size_t, 3> rows{8, 2, 1};
    std::array<cl_uint, 4> colour{9, 0, 0, 0};
    const std::size_t none = 0;
    commands.fill(flat, 5, 4);
    commands.record("clCommandCopyBufferToImageKHR", {}, flat, first, none, &origin, &whole);
    commands.record("clCommandFillImageKHR", {}, first, &colour, &origin, &pixel);
    commands.record("clCommandCopyImageKHR", {}, first, second, &origin, &origin, &whole);
    commands.record("clCommandCopyImageToBufferKHR", {}, second, flat, &origin, &whole, none);
    commands.record("clCommandCopyBufferRectKHR", {}, flat, out, &origin, &origin, &rows, none, none,
                    std::size_t{12}, none);
    origin = whole = pixel = rows = {99, 99, 99};
    colour = {};
    run_once(commands);
    for (const cl_uint value : contents(out, 6)) std::cout << value << ' ';
}

/// Fills, copies and launches in an out-of-order queue, with just the sync points and barriers that they
/// need.
void random_command_buffers() {
    constexpr std::size_t buffer_count = 4;
    cl_command_queue unordered = queue_with(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    std::mt19937 random(16);
    for (int round = 0; round < 10; ++round) {
        CommandBuffer commands({unordered});
        std::array<cl_mem, buffer_count> buffers{};
        std::ranges::generate(buffers, [] { return zeros(1); });
        std::array<cl_uint, buffer_count> expected{};
        std::array<SyncPoints, buffer_count> last_use;
        for (int step = 0; step < 30; ++step) {
            const std::size_t to = random() % buffer_count;
            const std::size_t from = (to + 1 + random() % (buffer_count - 1)) % buffer_count;
            SyncPoints waits = last_use[to];
            if (last_use[from] != waits)
                waits.insert(waits.end(), last_use[from].begin(), last_use[from].end());
            cl_uint point = 0;
            const auto kind = random() % 8;
            if (kind == 0) {
                commands.record("clCommandBarrierWithWaitListKHR", {});
                last_use = {};
                continue;
            }
            if (kind < 3) {
                expected[to] = static_cast<cl_uint>(random() % 100);
                point = commands.fill(buffers[to], static_cast<cl_int>(expected[to]), 1, waits);
            } else if (kind < 4) {
                expected[to] = expected[from];
                point = commands.copy(buffers[from], buffers[to], 1, waits);
            } else {
                expected[to] = expected[to] * 3 + expected[from];
                cl_kernel kernel = kernel_of(recorded_program(), "mix_in", buffers[to], buffers[from]);
                point = commands.launch(kernel, 1, waits);
                require(clReleaseKernel(kernel));
            }
            last_use[to] = last_use[from] = {point};
        }
        run_once(commands);
        for (std::size_t index = 0; index < buffer_count; ++index) {
            std::cout << (contents(buffers[index], 1)[0] == expected[index] ? "" : "wrong ");
            require(clReleaseMemObject(buffers[index]));
        }
    }
}

void command_buffer_race() {
    CommandBuffer commands({queue_with(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)});
    cl_mem in = zeros(4);
    const cl_uint filled = commands.fill(in, 1, 4);
    commands.launch(kernel_of(recorded_program(), "mix_in", zeros(4), in), 4,
                    is_faulty() ? SyncPoints{} : SyncPoints{filled});
    run_once(commands);
}

/// The host learns that the fill has ended from the command buffer's state alone, where it has such a state.
void command_buffer_polled() {
    cl_command_queue other = queue_with(0);
    CommandBuffer commands({other});
    need(commands.version < CL_MAKE_VERSION(0, 9, 8), "the pending state");
    cl_mem out = zeros(1);
    commands.fill(out, 7, 1);
    commands.finalize();
    require(commands.enqueue());
    require(clFlush(other));
    while (commands.state() != 1) usleep(100);
    print_first(out);
}

void command_buffer_unwritten() {
    CommandBuffer commands;
    cl_mem in = clCreateBuffer(context(), 0, 4 * sizeof(cl_int), nullptr, nullptr);
    commands.fill(in, 1, is_faulty() ? 3 : 4);
    commands.launch(kernel_of(recorded_program(), "mix_in", zeros(4), in), 4);
    run_once(commands);
}

void command_buffer_with_svm() {
    need(version_of("cl_khr_command_buffer") >= CL_MAKE_VERSION(0, 9, 4), "SVM in command buffers");
    need_svm(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "SVM");
    CommandBuffer commands;
    std::array<cl_int, 4> out{};
    auto* shared = static_cast<cl_int*>(clSVMAlloc(context(), CL_MEM_READ_WRITE, sizeof out, 0));
    const cl_int five = 5;
    cl_kernel store = kernel_of(recorded_program(), "store", zeros(1), is_faulty() ? 4 : 1);
    require(clSetKernelArgSVMPointer(store, 0, shared));
    commands.record("clCommandSVMMemFillKHR", {}, shared, &five, sizeof five, sizeof out);
    commands.launch(store, 1);
    commands.record("clCommandSVMMemcpyKHR", {}, out.data(), shared, sizeof out);
    run_once(commands);
    for (const cl_int value : out) std::cout << value << ' ';
}

/// It runs once as it was recorded, and once with another global size.
void mutable_command_buffer() {
    need(version_of("cl_khr_command_buffer_mutable_dispatch") >= CL_MAKE_VERSION(0, 9, 2),
         "a recent mutable dispatch");
    CommandBuffer commands({queue()}, 2);
    cl_mem in = zeros(2);
    cl_mem sum = zeros(2);
    commands.fill(in, 7, 2);
    void* command = nullptr;
    const std::array<cl_ulong, 3> sizes_may_change{0x12B1, 6, 0};
    commands.properties = sizes_may_change.data();
    commands.command_out = &command;
    commands.launch(kernel_of(recorded_program(), "mix_in", sum, in), 1);
    run_once(commands);
    const std::size_t items = 2;
    const struct {
        void* command;
        std::array<cl_uint, 4> counts;
        std::array<const void*, 4> arguments_and_offset;
        const std::size_t* global;
        const std::size_t* local;
    } change{.command = command, .global = &items};
    const cl_uint type = 0;
    const void* changes = &change;
    require(call("clUpdateMutableCommandsKHR", commands.handle, 1U, &type, &changes));
    require(commands.enqueue());
    std::cout << contents(sum, 2)[1] << '\n';
}

void command_buffer_on_two_queues() {
    need_extension("cl_khr_command_buffer_multi_device");
    CommandBuffer commands({queue(), queue_with(0)});
    commands.target = queue();
    cl_mem out = zeros(4);
    commands.launch(kernel_of(recorded_program(), "store", out, 0), 1);
    run_once(commands);
    print_first(out);
}

}  // namespace small_programs
