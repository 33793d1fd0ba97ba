// What can only be seen in a process of its own. The tests run it with one scenario's name.

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <clarion/clarion.hpp>
#include <clarion/detail/threads.hpp>

#include <atomic>
#include <iostream>
#include <optional>
#include <thread>

namespace {

// Constructed before the driver starts, and so destroyed after it has gone.
struct Globals {
    std::optional<clarion::Context> context;
    std::optional<clarion::Kernel> kernel;
    clarion::Buffer<float> buffer;
    clarion::Event event;
    clarion::Pinned<float> pinned;
    std::optional<clarion::FrameStream<float>> stream;
} globals;

void leave_work_pending(const clarion::Context& context) {
    globals.context = context;
    globals.kernel =
        context
            .build(
                "kernel void spin(global float* x) {"
                "  for (int n = 0; n < 20000; ++n) x[get_global_id(0)] = sin(x[get_global_id(0)] + n);"
                "}")
            .kernel("spin");
    globals.buffer = context.upload(std::vector<float>(64));
    for (int i = 0; i < 4; ++i) globals.event = (*globals.kernel)(clarion::Range{64}, globals.buffer);
}

/// The last queue waits for the one before, and its Context is gone.
void leave_queues_busy(const clarion::Context& context) {
    globals.pinned = context.pinned<float>(63);
    leave_work_pending(context.new_queue());
    globals.event = context.new_queue().copy(globals.buffer.slice(1, 63), globals.pinned);
}

void leave_frames_in_flight(const clarion::Context& context, clarion::FrameTransfer transfer) {
    leave_work_pending(context);
    const auto work = [](auto& input, auto& output) {
        input.copy_to(output);
        globals.event = (*globals.kernel)(clarion::Range{64}, output);
    };
    auto& stream = globals.stream.emplace(context, 64, 64, work, clarion::FrameStreamOptions{2, transfer});
    while (!stream.full()) {
        std::ranges::fill(stream.next_input(), 1.0F);
        stream.push();
    }
}

void stream_a_fault(const clarion::Context& context) {
    const auto wild = context.build("kernel void wild(global int* x) { x[0] = x[1L << 40]; }").kernel("wild");
    clarion::FrameStream<int> stream(context, 1, 1,
                                     [&](auto&, auto& output) { wild(clarion::Range{3}, output); });
    stream.run([](auto) { return true; }, [](const auto&) { std::cout << "a frame"; });
}

void pipe_a_fault(const clarion::Context& context) {
    const auto wild = context.build("kernel void wild(global int* x) { x[0] = x[1L << 40]; }").kernel("wild");
    clarion::Pipeline pipeline(context, 9);
    const auto length = [](std::size_t) { return 1'000'000; };
    pipeline.add_input<int>(length, [](std::size_t, std::size_t, auto part) { std::ranges::fill(part, 1); });
    pipeline.add_output<int>(length, [](std::size_t, std::size_t, auto) {});
    pipeline.run([&](std::size_t piece, clarion::Pipeline::Buffers buffers) {
        if (piece == 5) wild(clarion::Range{3}, buffers[1].as<int>());
    });
    std::cout << "all pieces";
}

#ifndef _WIN32

/// Prints an x for each use that is refused, and for the right reason.
void use_after_fork(const clarion::Context& context) {
    std::vector<float> host(64);
    const std::vector<std::function<void()>> uses{
        [] { clarion::Context(); },
        [&] { clarion::Context::isolated(context.device()); },
        [&] { static_cast<void>(context.build("")); },
        [&] { static_cast<void>(context.borrow(std::span(host))); },
        [&] { context.finish(); },
        [&] { clarion::Profiler{context}; },
        [&] { clarion::map_into(context, host, "x", host); },
        [&] { globals.buffer.read(host); },
        [] { globals.kernel->submit(clarion::Range{64}, globals.buffer); },
        [] { clarion::Event(globals.event).wait(); },
        [] { static_cast<void>(globals.stream->pop()); },
    };
    for (const auto& use : uses) {
        try {
            use();
        } catch (const clarion::Error& error) {
            if (std::string_view(error.what()).find("was forked") != std::string_view::npos) std::cout << 'x';
        }
    }
    globals = {};
}

/// The parent's pool of threads is awake when it forks. Prints how many tasks the child did.
int fork_with_threads() {
    std::atomic<int> done = 0;
    const auto count = [&](std::size_t /*task*/) { ++done; };
    clarion::detail::for_each_task(1000, count);
    const pid_t child = fork();
    int status = 0;
    if (child != 0) return waitpid(child, &status, 0) == child ? status : 1;
    clarion::detail::for_each_task(500, count);
    std::cout << done;
    return 0;
}

int fork_while_building(const clarion::Context& context) {
    static_cast<void>(context.build_async("kernel void one(global int* x) { *x = 1; }"));
    const pid_t child = fork();
    int status = 0;
    if (child != 0) waitpid(child, &status, 0);
    if (child == 0 && context.device().platform_name == "Intel(R) OpenCL") _exit(0);
    return status;
}

int fork_with_work(const clarion::Context& context) {
    leave_frames_in_flight(context, clarion::FrameTransfer::copy);
    const pid_t child = fork();
    if (child == 0) {
        use_after_fork(context);
        std::cout.flush();
        // Intel's own destructors would wait for the parent's work.
        if (context.device().platform_name == "Intel(R) OpenCL") _exit(0);
        return 0;
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status;
}

#endif

/// Registered last, this runs before every global destructor, and so while the driver still answers.
void report_pending_work() {
    cl_int state = CL_QUEUED;
    clGetEventInfo(globals.event.handle(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
    std::cout << (state == CL_COMPLETE ? "finished" : "pending");
}

void exit_while_building(const clarion::Context& context) {
    static_cast<void>(context.build_async("kernel void one(global float* x) { *x = sin(*x); }"));
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    std::exit(0);
}

int exit_with_work(const std::string& scenario, const clarion::Context& context) {
    if (scenario == "exit") leave_work_pending(context);
    if (scenario == "exit-isolated") leave_work_pending(clarion::Context::isolated(context.device()));
    if (scenario == "exit-staged") {
        const auto staged =
            clarion::Context::isolated(context.device(), {.forced = true, .block_bytes = 1000});
        const clarion::Pipeline two_pieces(staged, 2);
        two_pieces.run([](std::size_t, clarion::Pipeline::Buffers) {});
        static_cast<void>(staged.upload(std::vector<float>(100'000)));
        leave_work_pending(staged);
    }
    if (scenario == "exit-queues") leave_queues_busy(context);
    if (scenario == "exit-copying") leave_frames_in_flight(context, clarion::FrameTransfer::copy);
    if (scenario == "exit-mapping") leave_frames_in_flight(context, clarion::FrameTransfer::map);
    return std::atexit(report_pending_work);
}

int run(const std::string& scenario, const std::string& argument) {
    if (scenario == "list") {
        for (const clarion::Device& device : clarion::devices()) std::cout << device.label() << '\n';
        return 0;
    }
#ifndef _WIN32
    if (scenario == "fork-threads") return fork_with_threads();
#endif
    const clarion::Context context;
    if (scenario == "default") std::cout << context.device().index;
    if (scenario == "pipeline-fault") pipe_a_fault(context);
    if (scenario == "stream-fault") stream_a_fault(context);
    if (scenario.starts_with("exit")) return exit_with_work(scenario, context);
#ifndef _WIN32
    if (scenario == "fork") return fork_with_work(context);
    if (scenario == "background") return fork_while_building(context);
#endif
    if (scenario == "background-in-thread") std::thread(exit_while_building, context).join();
    if (scenario == "build") {
        const auto answer = context.allocate<int>(1);
        context.build_file(argument).kernel("answer")(clarion::Range{1}, answer);
        std::cout << answer.download()[0]
                  << (context.setup_counts().programs_loaded > 0 ? " loaded" : " compiled");
    }
    if (scenario == "fault") {
        const auto program = context.build(
            "kernel void fine(global int* x) { x[0] = 1; }"
            "kernel void wild(global int* x) { x[0] = x[1L << 40]; }");
        const auto x = context.allocate<int>(1);
        program.kernel("fine")(clarion::Range{1}, x).wait();
        program.kernel("wild")(clarion::Range{3}, x);
        std::cout << x.download()[0];
    }
    return 0;
}

}  // namespace

int main(int argc, char** argv) try {
#ifndef _WIN32
    alarm(120);  // A hang is then a failure of its own test.
#endif
    return run(argc > 1 ? argv[1] : "", argc > 2 ? argv[2] : "");
} catch (const std::exception& error) {
    std::cerr << error.what();
    return 1;
}
