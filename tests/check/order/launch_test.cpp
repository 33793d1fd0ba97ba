// What a launch really touches, and whose arguments it gets.

#include <array>
#include <thread>

#include "check/order/harness.hpp"

namespace clarion::test::order {

namespace {

constexpr const char* race = "command-race";

ORDER_CASE(Launch, HalvesByOffset, race, "kernel 'spread' (argument 0) writes bytes 2044 to 2047",
           "in the wait list of the later one", "launched at; the other command queued at") {
    cl_kernel kernel = stage.kernel("spread", stage.buffer(), 0, 1);
    cl_command_queue second = stage.queue();
    stage.launch(stage.queue(), kernel, 512);
    stage.launch(second, kernel, 512, {}, faulty ? 511 : 512);
}

ORDER_CASE(Launch, InterleavedElements, race, "writes bytes 8 to 11") {
    cl_mem buffer = stage.buffer();
    cl_command_queue queue = stage.out_of_order_queue();
    stage.launch(queue, stage.kernel("spread", buffer, 0, 2), 500);
    stage.launch(queue, stage.kernel("spread", buffer, faulty ? 2 : 1, 2), 500);
}

// Neither pointer is declared const.
ORDER_CASE(Launch, SharedInput, race, "kernel 'copy' (argument 0) writes",
           "kernel 'copy' (argument 1) reads") {
    cl_mem shared = stage.buffer();
    cl_mem own = stage.buffer();
    cl_command_queue second = stage.queue();
    stage.launch(stage.queue(), stage.kernel("copy", stage.buffer(), shared, 0, 0));
    stage.launch(second, stage.kernel("copy", faulty ? shared : own, faulty ? own : shared, 0, 0));
}

ORDER_CASE(Launch, WriteThatIsNotReached, race, "clEnqueueReadBuffer reads") {
    cl_mem buffer = stage.buffer();
    cl_command_queue second = stage.queue();
    stage.launch(stage.queue(), stage.kernel("copy", buffer, stage.buffer(), faulty ? 0 : -1, 0));
    stage.read(second, buffer);
}

void launch_modes(Stage& stage, int first, int second) {
    cl_mem buffer = stage.buffer();
    const std::array queues{stage.queue(), stage.queue()};
    stage.launch(queues[0], stage.kernel("mixed", buffer, first, stage.buffer()), 16);
    stage.launch(queues[1], stage.kernel("mixed", buffer, second, stage.buffer()), 16);
}

ORDER_CASE(Launch, Atomics, race, "atomically writes") {
    launch_modes(stage, 0, faulty ? 1 : 0);
}

ORDER_CASE(Launch, BytesOfOneElement, race, "writes byte 1 of") {
    launch_modes(stage, faulty ? 2 : 1, 2);
}

/// Beside a write of one int.
void launch_mode(Stage& stage, int mode, std::size_t written) {
    cl_mem buffer = stage.buffer();
    cl_mem other = stage.buffer();
    stage.write(stage.queue(), mode == 4 ? other : buffer, written, 1);
    stage.launch(stage.queue(), stage.kernel("mixed", buffer, mode, other), 16);
}

ORDER_CASE(Launch, VectorStores, race, "bytes 188 to 191") {
    launch_mode(stage, 3, faulty ? 47 : 48);
}

ORDER_CASE(Launch, PointerOfUnknownOrigin, race, "bytes 56 to 59") {
    cl_mem buffer = stage.buffer();
    stage.write(stage.queue(), buffer, faulty ? 14 : 16, 1);
    stage.launch(stage.queue(), stage.kernel("obscure", buffer, 0), 16);
}

ORDER_CASE(Launch, ConstantMemory, race, "(argument 2) reads bytes 60 to 63") {
    launch_mode(stage, 4, faulty ? 15 : 16);
}

ORDER_CASE(Launch, BeforeTheSecondQueueExists, race, "reads part of a buffer",
           "the other command queued at") {
    cl_mem in = stage.buffer();
    cl_mem out = stage.buffer();
    stage.launch(stage.queue(), stage.kernel("copy", out, in, 0, 0));
    stage.read(stage.queue(), faulty ? out : in);
}

ORDER_CASE(Launch, TilesOfAnImage, race, "(argument 1) writes pixel (15, 0, 0)") {
    cl_mem in = stage.image();
    cl_mem out = stage.image();
    cl_command_queue second = stage.queue();
    stage.launch(stage.queue(), stage.kernel("paint", in, out, 0, 16, 0), 512);
    stage.launch(second, stage.kernel("paint", in, out, faulty ? 15 : 16, 16, 0), 512);
}

ORDER_CASE(Launch, SampledImage, race, "(argument 0) reads part of an image") {
    cl_mem middle = stage.image();
    cl_command_queue second = stage.queue();
    cl_event painted = stage.launch(stage.queue(), stage.kernel("paint", stage.image(), middle, 0, 32, 0));
    stage.launch(second, stage.kernel("paint", middle, stage.image(), 0, 32, 1), Stage::ints,
                 faulty ? Events{} : Events{painted});
}

// The bitmaps of a large buffer are used again, and must then hold nothing of the launch before.
ORDER_CASE(Launch, FarIntoALargeBuffer, race, "bytes 6000000 to 6000003") {
    cl_mem buffer = stage.buffer(std::size_t{1} << 21U);
    cl_command_queue first = stage.queue();
    cl_command_queue second = stage.queue();
    for (const int start : {1'500'000, faulty ? 1'500'000 : 1'500'001}) {
        require(clFinish(first));
        stage.launch(first, stage.kernel("spread", buffer, start, 10'000), 16);
    }
    stage.read(second, buffer, 1'500'000, 1);
}

// Past the first few, launches are not waited for, and the footprints come later.
ORDER_CASE(Launch, LateInALongQueue, race, "bytes 1600 to 1615") {
    cl_mem buffer = stage.buffer();
    const std::array queues{stage.queue(), stage.queue()};
    cl_kernel kernel = stage.kernel("spread", buffer, 0, 1);
    for (int turn = 0; turn < 200; ++turn) {
        Stage::set(kernel, 1, 4 * (faulty && turn == 199 ? 100 : turn));
        stage.launch(queues[turn % 2], kernel, 4);
    }
}

ORDER_CASE(Restrict, OneBuffer, "arg-alias", "writes bytes 2044 to 2047", "'out' (argument 0, restrict)",
           "reads the same through 'in'") {
    cl_mem buffer = stage.buffer();
    stage.launch(stage.queue(), stage.kernel("copy", buffer, buffer, faulty ? 511 : 512, 0), 512);
}

ORDER_CASE(Restrict, SubBuffer, "arg-alias", "bytes 4096 to 4159") {
    cl_mem whole = stage.buffer(2048);
    stage.launch(stage.queue(),
                 stage.kernel("copy", stage.sub_buffer(whole, 1024, 1024), whole, 0, faulty ? 1024 : 0), 16);
}

ORDER_CASE(MappedForReading, BarsWritesToItsBytes, "api-error", "writes bytes 60 to 63", "mapped at") {
    cl_mem buffer = stage.buffer();
    cl_command_queue queue = stage.queue();
    void* mapped =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 64, 0, nullptr, nullptr, nullptr);
    stage.launch(queue, stage.kernel("spread", buffer, faulty ? 15 : 16, 1), 16);
    require(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr));
}

ORDER_CASE(MappedForReading, AllowsReads, "api-error", "'out' (argument 0)") {
    cl_mem in = stage.buffer();
    cl_mem out = stage.buffer();
    cl_command_queue queue = stage.queue();
    void* mapped = clEnqueueMapBuffer(queue, faulty ? out : in, CL_TRUE, CL_MAP_READ, 0, 64, 0, nullptr,
                                      nullptr, nullptr);
    stage.launch(queue, stage.kernel("copy", out, in, 0, 0));
    require(clEnqueueUnmapMemObject(queue, faulty ? out : in, mapped, 0, nullptr, nullptr));
}

void on_another_thread(const std::function<void()>& work) {
    std::thread(work).join();
}

ORDER_CASE(SharedKernel, SetToAnotherValue, "shared-kernel", "argument 1 'first'",
           "set by the other thread at") {
    cl_kernel kernel = stage.kernel("spread", stage.buffer(), 0, 1);
    on_another_thread([&] { Stage::set(kernel, 1, faulty ? 4 : 0); });
    stage.launch(stage.queue(), kernel, 16);
}

ORDER_CASE(SharedKernel, TakingTurns, "shared-kernel", "argument 0 'out'") {
    cl_command_queue queue = stage.queue();
    cl_kernel kernel = stage.kernel("spread", stage.buffer(), 0, 1);
    if (!faulty) stage.launch(queue, kernel, 16);
    on_another_thread([&] {
        Stage::set(kernel, 0, stage.buffer());
        stage.launch(queue, kernel, 16);
    });
    stage.launch(queue, kernel, 16);
}

ORDER_CASE(SharedKernel, HandedOn, "shared-kernel", "argument 2 'step'") {
    cl_command_queue queue = stage.queue();
    cl_kernel kernel = stage.kernel("spread", stage.buffer(), 0, 1);
    on_another_thread([&] { Stage::set(kernel, 2, 2); });
    const auto launch = [&] { stage.launch(queue, kernel, 16); };
    faulty ? launch() : on_another_thread(launch);
}

TEST(UntrackedLaunch, BesideAPartOfItsBufferIsAnOmission) {
    const auto run = play_alone([] {
        Stage stage;
        cl_mem buffer = stage.buffer();
        stage.launch(stage.queue(), stage.kernel("spread", buffer, 0, 1), 16);
        stage.read(stage.queue(), buffer, 16, 16);
    });
    if (!run) return;
    EXPECT_EQ(run->status, 1) << run->err;
    EXPECT_THAT(run->findings, testing::IsEmpty());
    EXPECT_THAT(run->err, mentions("possible race", "the order of commands not checked"));
}

/// A read races with a launch whose end the program is told of, but does not wait for. It takes one turn in
/// which the launch is still running when the read is called.
void expect_race_despite(void (*tell)(cl_event), cl_bool is_blocking) {
    const auto run = play_alone([=] {
        Stage stage;
        cl_mem buffer = stage.buffer();
        const std::array queues{stage.queue(), stage.queue()};
        cl_kernel kernel = stage.kernel("spread", buffer, 0, 0);
        for (int turn = 0; turn < 8; ++turn) {
            cl_event launched = stage.launch(queues[0], kernel, 1 << 20);
            require(clFlush(queues[0]));
            tell(launched);
            require(clEnqueueReadBuffer(queues[1], buffer, is_blocking, 0, 4, stage.host_memory(), 0, nullptr,
                                        nullptr));
            for (cl_command_queue queue : queues) require(clFinish(queue));
        }
    });
    if (run) {
        EXPECT_THAT(run->findings, testing::ElementsAre(testing::Field(&Reported::kind, race))) << run->err;
    }
}

TEST(UnusedNews, OfAStatusQueryHidesNoRace) {
    expect_race_despite(
        [](cl_event event) {
            cl_int status = 0;
            require(
                clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr));
        },
        CL_FALSE);
}

TEST(UnusedNews, OfACallbackDuringABlockingCallHidesNoRace) {
    expect_race_despite(
        [](cl_event event) {
            require(clSetEventCallback(
                event, CL_COMPLETE, [](cl_event, cl_int, void*) {}, nullptr));
        },
        CL_TRUE);
}

TEST(LongRun, OfTwoQueuesThatNeverMeetIsSilent) {
    const auto run = play_alone([] {
        Stage stage;
        cl_mem buffer = stage.buffer();
        const std::array queues{stage.queue(), stage.queue()};
        const std::array kernels{stage.kernel("spread", buffer, 0, 2), stage.kernel("spread", buffer, 1, 2)};
        for (int turn = 0; turn < 10'000; ++turn) {
            stage.launch(queues[turn % 2], kernels[turn % 2], 256);
            stage.write(queues[turn % 2], buffer, 512 + turn % 100, 1);
        }
    });
    if (!run) return;
    EXPECT_EQ(run->status, 0) << run->err;
}

}  // namespace

}  // namespace clarion::test::order
