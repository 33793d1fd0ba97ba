#include <clarion/blur.hpp>
#include <clarion/frame_stream.hpp>
#include <clarion/profiler.hpp>

#include <future>
#include <numeric>
#include <random>

#include "support/interpose.hpp"
#include "support/support.hpp"

namespace {
std::atomic<cl_int> next_wait_status = CL_SUCCESS;
}

// On a CPU device a faulting kernel ends the process, so the driver's late report is put in from here.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
    const cl_int status = REAL(clWaitForEvents)(count, events);
    return status != CL_SUCCESS ? status : next_wait_status.exchange(CL_SUCCESS);
}
INTERPOSE(clWaitForEvents);

namespace clarion::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr auto frame_kernels = R"(
    kernel void add_pairs(global const int* x, global long* y) {
        const size_t i = get_global_id(0);
        y[i] = (long)x[2 * i] + x[2 * i + 1];
    }
    kernel void tell_addresses(global const int* x, global long* y) { y[0] = (long)x; y[1] = (long)y; }
)";

using PairStream = FrameStream<int, std::int64_t>;

class Frames : public testing::TestWithParam<FrameTransfer> {
protected:
    static constexpr std::size_t pairs = 1001;
    static constexpr auto patience = 5min;

    Context context;
    Kernel add_pairs = context.build(frame_kernels).kernel("add_pairs");
    std::function<void()> after_launch = [] {};

    PairStream make_stream(std::size_t depth) {
        const auto work = [this](const Buffer<int>& x, const Buffer<std::int64_t>& y) {
            add_pairs(Range{pairs}.in_groups_of(7), x, y);
            after_launch();
        };
        return {context, 2 * pairs, pairs, work, {.depth = depth, .transfer = GetParam()}};
    }

    static void fill(std::span<int> input, int number) { std::iota(input.begin(), input.end(), 10 * number); }

    static void push(PairStream& stream, int number) {
        fill(stream.next_input(), number);
        stream.push();
    }

    static void expect_frame(const PairStream::Frame& frame, int number) {
        std::vector<int> input(2 * pairs);
        fill(input, number);
        std::vector<std::int64_t> sums(pairs);
        for (std::size_t i = 0; i < pairs; ++i) sums[i] = input[2 * i] + input[2 * i + 1];
        EXPECT_TRUE(std::ranges::equal(frame.input, input)) << "frame " << number;
        EXPECT_TRUE(std::ranges::equal(frame.output, sums)) << "frame " << number;
    }

    static void pop(PairStream& stream, int number) {
        expect_frame(stream.front(), number);
        stream.pop();
    }
};

INSTANTIATE_TEST_SUITE_P(, Frames, testing::Values(FrameTransfer::copy, FrameTransfer::map),
                         [](const auto& way) { return way.param == FrameTransfer::copy ? "copy" : "map"; });

TEST_P(Frames, ComeOutInOrderHoweverPushesAndPopsMix) {
    std::mt19937 random(1);
    for (const std::size_t depth : {1, 2, 3, 7}) {
        PairStream stream = make_stream(depth);
        int pushed = 0;
        for (int popped = 0; popped < 40;) {
            if (stream.empty() || (!stream.full() && random() % 2 == 0)) {
                push(stream, pushed++);
            } else {
                pop(stream, popped++);
            }
            ASSERT_EQ(stream.in_flight(), pushed - popped);
            ASSERT_EQ(stream.full(), stream.in_flight() == depth);
        }
    }
}

TEST_P(Frames, AreBlurredWithNoSetUpAfterTheFirst) {
    const ImageShape shape{37, 11, 3};
    const BlurOptions options{.radius = 2};
    FrameStream<std::uint8_t> stream(context, shape,
                                     [&](auto& in, auto& out) { blur(context, in, out, options); },
                                     {.transfer = GetParam()});
    std::mt19937 random(7);
    int sent = 0;
    int taken = 0;
    SetupCounts after_first;
    stream.run(
        [&](std::span<std::uint8_t> next) {
            if (sent == 1) after_first = context.setup_counts();
            std::ranges::generate(next, [&] { return static_cast<std::uint8_t>(random()); });
            return sent++ < 9;
        },
        [&](const auto& frame) {
            const Comparison result = compare_blur({frame.input, shape}, {frame.output, shape}, options);
            EXPECT_TRUE(result.passed()) << result.summary;
            ++taken;
        });
    EXPECT_EQ(taken, 9);
    const SetupCounts at_end = context.setup_counts();
    EXPECT_EQ(at_end.buffers_allocated, after_first.buffers_allocated);
    EXPECT_EQ(at_end.programs_compiled + at_end.programs_loaded,
              after_first.programs_compiled + after_first.programs_loaded);
}

TEST_P(Frames, MisuseIsAnErrorThatLosesNothing) {
    PairStream stream = make_stream(2);
    EXPECT_THAT(message_of<ArgumentError>([&] { return stream.front(); }),
                mentions("front()", "no frame is in flight"));
    EXPECT_THAT(message_of<ArgumentError>([&] { stream.pop(); }), mentions("pop()", "no frame is in flight"));
    EXPECT_FALSE(stream.wait_for_frame(1ms));
    push(stream, 0);
    EXPECT_THAT(message_of<ArgumentError>([&] { stream.push(); }), HasSubstr("fill next_input() first"));
    push(stream, 1);
    EXPECT_THAT(message_of<ArgumentError>([&] { return stream.next_input(); }),
                mentions("full", "depth of 2", "pop()"));
    EXPECT_FALSE(stream.wait_for_room(-1ms));

    PairStream moved = std::move(stream);
    // NOLINTNEXTLINE(bugprone-use-after-move)
    EXPECT_THAT(message_of<ArgumentError>([&] { stream.pop(); }), HasSubstr("moved from"));
    pop(moved, 0);
    pop(moved, 1);
}

TEST_P(Frames, AProducerAndAConsumerMayHaveThreadsOfTheirOwn) {
    PairStream stream = make_stream(3);
    auto producer = std::async(std::launch::async, [&] {
        for (int number = 0; number < 200 && stream.wait_for_room(patience); ++number) push(stream, number);
    });
    for (int number = 0; number < 200; ++number) {
        ASSERT_TRUE(stream.wait_for_frame(Milliseconds::max()));
        pop(stream, number);
    }
    producer.get();
}

TEST_P(Frames, RunHandsOverAFrameWithoutWaitingForTheNext) {
    std::promise<void> first_taken;
    int sent = 0;
    make_stream(4).run(
        [&](std::span<int> next) {
            fill(next, sent);
            if (sent++ == 0) return true;
            EXPECT_EQ(first_taken.get_future().wait_for(patience), std::future_status::ready);
            return false;
        },
        [&](const auto&) { first_taken.set_value(); });
}

TEST_P(Frames, RunDeliversTheFramesBeforeTheProducersError) {
    PairStream stream = make_stream(4);
    int sent = 0;
    int taken = 0;
    const auto produce = [&](std::span<int> next) {
        if (sent == 6) throw Error("the camera fell");
        fill(next, sent++);
        return true;
    };
    EXPECT_EQ(
        message_of([&] { stream.run(produce, [&](const auto& frame) { expect_frame(frame, taken++); }); }),
        "the camera fell");
    EXPECT_EQ(taken, 6);
}

TEST_P(Frames, RunStopsAnEndlessProducerAtTheConsumersError) {
    PairStream stream = make_stream(2);
    int sent = 0;
    int taken = 0;
    const auto produce = [&](std::span<int> next) {
        fill(next, sent++);
        return true;
    };
    const auto consume = [&](const auto&) {
        if (taken++ == 3) throw Error("the disk is full");
    };
    EXPECT_EQ(message_of([&] { stream.run(produce, consume); }), "the disk is full");
    pop(stream, 3);
}

TEST_P(Frames, WorkThatThrowsSendsNothingAndTheStreamGoesOn) {
    PairStream stream = make_stream(2);
    push(stream, 0);
    after_launch = [] { throw ArgumentError("no such filter"); };
    EXPECT_EQ(message_of([&] { push(stream, 1); }), "no such filter");
    EXPECT_EQ(stream.in_flight(), 1);
    after_launch = [] {};
    push(stream, 2);
    pop(stream, 0);
    pop(stream, 2);
}

TEST_P(Frames, ADeviceFailureNamesTheKernelAndEndsTheStreamOnBothSides) {
    PairStream stream = make_stream(1);
    push(stream, 0);
    auto producer = std::async(std::launch::async, [&] {
        EXPECT_TRUE(stream.wait_for_room(patience));
        return message_of([&] { push(stream, 1); });
    });
    next_wait_status = CL_OUT_OF_RESOURCES;
    const std::string failure = message_of([&] { return stream.front(); });
    EXPECT_THAT(failure, mentions("CL_OUT_OF_RESOURCES", context.device().label(), "add_pairs() over 1001"));
    EXPECT_EQ(producer.get(), failure);
    EXPECT_EQ(message_of([&] { return stream.front(); }), failure);
    EXPECT_EQ(message_of([&] { stream.run([](auto) { return true; }, [](const auto&) { FAIL(); }); }),
              failure);
}

TEST_P(Frames, PushDoesNotWaitForTheDevice) {
    PairStream stream = make_stream(3);
    cl_event gate = clCreateUserEvent(context.handle(), nullptr);
    ASSERT_EQ(clEnqueueBarrierWithWaitList(context.queue_handle(), 1, &gate, nullptr), CL_SUCCESS);
    for (int number = 0; number < 3; ++number) push(stream, number);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    for (int number = 0; number < 3; ++number) pop(stream, number);
}

TEST_P(Frames, DroppingAStreamWaitsForThoseInFlight) {
    Event last;
    const auto witness = context.allocate<int>(1);
    after_launch = [&] { last = witness.fill(1); };
    {
        PairStream stream = make_stream(4);
        for (int number = 0; number < 4; ++number) push(stream, number);
    }
    cl_int state = CL_QUEUED;
    clGetEventInfo(last.handle(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
    EXPECT_EQ(state, CL_COMPLETE);
}

TEST_P(Frames, AProfilerSeesWhatMoves) {
    PairStream stream = make_stream(2);
    const Profiler profiler(context);
    push(stream, 0);
    pop(stream, 0);
    std::vector<std::string> seen;
    for (const Timing& timing : profiler.timings())
        seen.push_back(timing.name + ' ' + std::to_string(timing.bytes));
    if (GetParam() == FrameTransfer::copy) {
        EXPECT_THAT(seen, ElementsAre("upload 8008", "add_pairs 0", "download 8008"));
    } else {
        EXPECT_THAT(seen, ElementsAre("add_pairs 0", "sync 8008", "sync 8008"));
    }
}

TEST(FrameStream, OnACpuKernelsWorkInTheVeryMemoryThatTheHostFillsAndReads) {
    const Context context;
    if (context.device().type != DeviceType::cpu) GTEST_SKIP() << "the device is no CPU";
    const Kernel tell = context.build(frame_kernels).kernel("tell_addresses");
    const auto work = [&](auto& x, auto& y) { tell(Range{1}, x, y); };
    for (const FrameTransfer transfer : {FrameTransfer::automatic, FrameTransfer::copy}) {
        PairStream stream(context, 1000, 2, work, {.depth = 2, .transfer = transfer});
        for (int number = 0; number < 5; ++number, stream.pop()) {
            const auto filled = reinterpret_cast<std::intptr_t>(stream.next_input().data());
            stream.push();
            const auto addresses = stream.front().output;
            const bool in_place = transfer == FrameTransfer::automatic;
            EXPECT_EQ(addresses[0] == filled, in_place);
            EXPECT_EQ(addresses[1] == reinterpret_cast<std::intptr_t>(addresses.data()), in_place);
        }
    }
}

TEST(FrameStream, RefusesImpossibleSizesBeforeItAllocates) {
    const Context context;
    const auto idle = [](auto&, auto&) {};
    const auto refusal = [&](const ImageShape& shape, std::size_t depth) {
        return message_of<ArgumentError>([&] { FrameStream<float>(context, shape, idle, {.depth = depth}); });
    };
    const std::size_t before = context.setup_counts().buffers_allocated;
    const std::size_t most = context.device().max_allocation / sizeof(float);
    EXPECT_THAT(refusal({4, 4}, 0), HasSubstr("the depth must be 1 to 64, but is 0"));
    EXPECT_THAT(refusal({4, 4}, 65), HasSubstr("but is 65"));
    EXPECT_THAT(refusal({0, 4}, 1), HasSubstr("input is empty"));
    EXPECT_THAT(refusal({most + 1, 1}, 1), HasSubstr("largest allocation"));
    EXPECT_THAT(refusal({most, 1}, 64), HasSubstr("lower the depth"));
    EXPECT_THAT(refusal({(std::size_t{1} << 63) + 1, 2}, 1), HasSubstr("larger than any memory"));
    EXPECT_EQ(context.setup_counts().buffers_allocated, before);
}

}  // namespace
}  // namespace clarion::test
