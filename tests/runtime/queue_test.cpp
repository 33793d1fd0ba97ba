// Slices, offsets, further queues and pinned memory.

#include <clarion/blur.hpp>
#include <clarion/frame_stream.hpp>
#include <clarion/pipeline.hpp>
#include <clarion/profiler.hpp>

#include <numeric>
#include <random>
#include <thread>

#include "support/support.hpp"

namespace clarion::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using Words = std::vector<cl_uint>;

/// `churn` dawdles between its read and its write, so that a command out of order shows.
Program queue_program(const Context& context) {
    return context.build(R"(
        kernel void churn(global uint* to, global const uint* from, uint turns) {
            const size_t i = get_global_id(0);
            uint value = to[i] + from[i];
            for (uint turn = 0; turn < turns; ++turn) value = value * 1664525u + 1013904223u;
            to[i] = value;
        }
        kernel void ids(global uint* out) {
            const size_t x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
            out[y * get_global_size(0) + x] = 100 * get_global_id(1) + get_global_id(0);
        })");
}

cl_uint churned(cl_uint to, cl_uint from, cl_uint turns) {
    cl_uint value = to + from;
    for (cl_uint turn = 0; turn < turns; ++turn) value = value * 1664525U + 1013904223U;
    return value;
}

/// One size of group spares PoCL a compilation for each range.
Range each_of(std::size_t count) {
    return Range{count}.in_groups_of(1);
}

Words counting(std::size_t count) {
    Words words(count);
    std::iota(words.begin(), words.end(), 0);
    return words;
}

/// Holds a queue back until it is opened or dropped.
class Gate {
public:
    explicit Gate(const Context& queue) : event_(clCreateUserEvent(queue.handle(), nullptr)) {
        clEnqueueBarrierWithWaitList(queue.queue_handle(), 1, &event_, nullptr);
    }
    Gate(const Gate&) = delete;
    Gate& operator=(const Gate&) = delete;
    ~Gate() { open(); }

    void open() {
        if (event_ == nullptr) return;
        clSetUserEventStatus(event_, CL_COMPLETE);
        clReleaseEvent(std::exchange(event_, nullptr));
    }

private:
    cl_event event_;
};

/// Random commands on random slices in random queues. The model does each at once, on the host.
class RandomCommands {
public:
    RandomCommands(const Context& context, unsigned seed)
        : random_(seed),
          queues_{context, context.new_queue(), context.new_queue()},
          churn_(queue_program(context).kernel("churn")),
          grain_(context.device().buffer_alignment / sizeof(cl_uint)),
          size_(8 * grain_),
          pinned_(context.pinned<cl_uint>(size_)),
          pinned_model_(counting(size_)),
          models_{pinned_model_, pinned_model_},
          buffers_{context.upload(pinned_model_), queues_[1].upload(pinned_model_)} {
        std::ranges::copy(pinned_model_, pinned_.host().begin());
    }

    void step() {
        const Context& queue = queues_.at(below(queues_.size()));
        const std::size_t count = below(3 * grain_);
        const Part to = part(count);
        const Part from = below(6) == 0 ? to : part(count);
        const std::size_t first = below(size_ - count);
        const Pinned<cl_uint> pinned = pinned_.slice(first, count);
        const std::span pinned_model = std::span(pinned_model_).subspan(first, count);
        const auto number = static_cast<cl_uint>(random_());
        switch (below(12)) {
            case 0: to.buffer.on(queue).fill(number); return assign(to.model, Words(count, number));
            case 1: queue.copy(from.buffer, to.buffer); return assign(to.model, from.model);
            case 2: queue.copy(pinned, to.buffer); return assign(to.model, pinned_model);
            case 3: queue.copy(from.buffer, pinned); return assign(pinned_model, from.model);
            case 4:
                ASSERT_TRUE(std::ranges::equal(pinned.host(), pinned_model));
                std::iota(pinned_model.begin(), pinned_model.end(), number);
                return assign(pinned.host(), pinned_model);
            case 5: return transfer(to.buffer.on(queue), to.model, number);
            default: return launch(queue, to, from);
        }
    }

    void check_all() {
        EXPECT_TRUE(std::ranges::equal(pinned_.host(), pinned_model_));
        EXPECT_EQ(buffers_[0].download(), models_[0]);
        EXPECT_EQ(buffers_[1].download(), models_[1]);
    }

private:
    struct Part {
        Buffer<cl_uint> buffer;
        std::span<cl_uint> model;
        std::size_t which;
    };

    std::size_t below(std::size_t limit) { return random_() % limit; }

    static void assign(std::span<cl_uint> to, std::span<const cl_uint> from) {
        std::ranges::copy(Words(from.begin(), from.end()), to.begin());
    }

    /// A slice of a slice, which the device can align half of the time.
    Part part(std::size_t count) {
        const std::size_t which = below(2);
        std::size_t first = below(size_ - count + 1);
        if (below(2) == 0) first -= first % grain_;
        const std::size_t outer = below(first + 1);
        return {buffers_.at(which).slice(outer, size_ - outer).slice(first - outer, count),
                std::span(models_.at(which)).subspan(first, count), which};
    }

    void transfer(const Buffer<cl_uint>& buffer, std::span<cl_uint> model, cl_uint number) {
        const std::size_t way = below(3);
        const std::size_t count = model.size();
        Words seen(count);
        Words spread(2 * count);
        if (way == 0) buffer.read(seen);
        if (way == 1)
            buffer.read_with(count, [&](std::size_t at, auto part) { std::ranges::copy(part, &seen[at]); });
        if (way == 2) buffer.read_rows(spread, 1, count, 2);
        for (std::size_t i = 0; way == 2 && i < count; ++i) seen[i] = spread[2 * i];
        ASSERT_TRUE(std::ranges::equal(seen, model)) << "way " << way;

        for (std::size_t i = 0; i < count; ++i) spread[2 * i] = model[i] = number++;
        if (way == 0) buffer.write(model);
        if (way == 1)
            buffer.write_with(
                count, [&](std::size_t at, auto part) { assign(part, model.subspan(at, part.size())); });
        if (way == 2) buffer.write_rows(spread, 1, count, 2);
    }

    void launch(const Context& queue, const Part& to, const Part& from) {
        const std::size_t count = to.model.size();
        const std::size_t begin = std::min(to.buffer.offset_bytes(), from.buffer.offset_bytes());
        const std::size_t distance = (to.buffer.offset_bytes() + from.buffer.offset_bytes() - 2 * begin) / 4;
        const bool shares = to.which == from.which && distance < count;
        ASSERT_EQ(to.buffer.overlaps(from.buffer), shares);
        if (shares && distance != 0) return;  // The kernel would race with itself.
        const auto turns = static_cast<cl_uint>(below(2) * 500);
        const std::array<Argument, 3> arguments{to.buffer, from.buffer, turns};
        churn_.on(queue).launch(each_of(count), arguments, below(2) == 0 ? Timed::yes : Timed::no);
        for (std::size_t i = 0; i < count; ++i) to.model[i] = churned(to.model[i], from.model[i], turns);
    }

    std::mt19937 random_;
    std::array<Context, 3> queues_;
    Kernel churn_;
    std::size_t grain_;
    std::size_t size_;
    Pinned<cl_uint> pinned_;
    Words pinned_model_;
    std::array<Words, 2> models_;
    std::array<Buffer<cl_uint>, 2> buffers_;
};

TEST(Queues, RunRandomCommandsOnSlicesAsIfInOrder) {
    const Context staged = Context::isolated(default_device(), {.forced = true, .block_bytes = 200});
    for (unsigned seed = 0; seed < 4; ++seed) {
        RandomCommands commands(seed == 0 ? staged : Context(), seed);
        for (int step = 0; step < 300; ++step)
            ASSERT_NO_FATAL_FAILURE(commands.step()) << seed << ", " << step;
        commands.check_all();
    }
}

TEST(Queues, WaitOnlyForWhatTheyConflictWith) {
    const Context context;
    const Context held = context.new_queue();
    const Context free = context.new_queue();
    const auto table = context.upload(Words{1, 2});
    const auto first = context.upload(Words{0, 0});
    const auto second = context.upload(Words{0, 0});
    const auto result = context.pinned<cl_uint>(2);
    Gate gate(held);
    const Event blocked = held.copy(table, first);
    free.copy(table, second).wait();  // Both only read the table.
    const Event download = free.copy(first, result);
    context.wait_for(blocked);
    const Event marker = context.mark();
    EXPECT_FALSE(download.is_done());
    EXPECT_FALSE(marker.is_done());
    EXPECT_THROW(static_cast<void>(result.host([] { throw Error("enough"); })), Error);
    gate.open();
    EXPECT_THAT(result.host(), ElementsAre(1, 2));
    marker.wait();
    EXPECT_TRUE(blocked.is_done());
}

TEST(Queues, FollowEarlierWorkRawCommandsAndLongLogs) {
    const Context context = Context::isolated(default_device());
    const auto words = context.upload(Words(600));
    const auto result = context.pinned<cl_uint>(600);
    Gate before(context);
    words.fill(1);
    const Context other = context.new_queue();
    EXPECT_FALSE(other.copy(words, result).is_done());
    before.open();
    EXPECT_THAT(result.host(), Each(1));

    Gate gate(other);
    other.wait_for(words);
    const cl_uint two = 2;
    clEnqueueFillBuffer(other.queue_handle(), words.handle(), &two, sizeof two, 0, sizeof two, 0, nullptr,
                        nullptr);
    for (cl_uint i = 1; i < words.size(); ++i) words.slice(i, 1).on(other).fill(i + 2);
    EXPECT_FALSE(context.copy(words.slice(0, 2), result.slice(0, 2)).is_done());
    gate.open();
    EXPECT_THAT(result.slice(0, 2).host(), ElementsAre(2, 3));
    EXPECT_EQ(words.download().back(), 601);
}

TEST(Queues, ShareProgramsAndProfilersButNotScratchMemory) {
    const Context context;
    const Context other = context.new_queue();
    const auto make = [&] { return queue_program(other); };
    EXPECT_EQ(other.program("churn", make).handle(), queue_program(context).handle());
    const auto words = context.upload(Words{1, 2});
    const Profiler profiler(context);
    other.program("churn", make).kernel("churn").submit(each_of(2), words, words, 0U);
    context.program("churn", make).kernel("churn").submit(each_of(2), words, words, 0U);
    const std::vector<Timing> timings = profiler.timings();
    ASSERT_EQ(timings.size(), 2);
    EXPECT_NE(timings[0].queue, 0);
    EXPECT_EQ(timings[1].queue, 0);
    EXPECT_THAT(words.download(), ElementsAre(4, 8));

    cl_mem ours = context.scratch<int>("queues", 100).handle();
    EXPECT_NE(other.scratch<int>("queues", 100).handle(), ours);
    const auto part = context.scratch<int>("queues", 100).slice(1, 2);
    EXPECT_FALSE(context.scratch<int>("queues", 100).overlaps(part));
}

TEST(Queues, TakeLaunchesFromManyThreads) {
    const Context context;
    const Kernel churn = queue_program(context).kernel("churn");
    const auto ones = context.upload(Words(8, 1));
    const auto sums = context.upload(Words(36));
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (std::size_t number = 0; number < 4; ++number) {
        threads.emplace_back([&, number] {
            for (int turn = 0; turn < 50; ++turn) {
                churn.on(number % 2 == 0 ? context : context.new_queue())
                    .submit(each_of(8), sums.slice(1 + 8 * number, 8), ones, 0U);
            }
        });
    }
    threads.clear();
    EXPECT_THAT(sums.slice(1, 32).download(), Each(50));
}

// PoCL 5 aborts at this unless the launches take turns.
TEST(Queues, RunOneKernelOverANarrowAndAWideRangeAtOnce) {
    const Context context;
    const Context other = context.new_queue();
    const Kernel churn = queue_program(context).kernel("churn");
    const auto narrow = context.upload(Words{0});
    const auto wide = context.upload(Words(70'000, 1));
    const cl_uint turns =
        context.device().platform_name == "Portable Computing Language" ? 100'000'000 : 1000;
    churn(each_of(1), narrow, narrow, 0U).wait();
    churn(each_of(1), narrow, narrow, turns);
    context.flush();
    churn.on(other)(each_of(wide.size()), wide, wide, 0U).wait();
    EXPECT_EQ(narrow.download()[0], churned(0, 0, turns));
    EXPECT_EQ(wide.download(), Words(70'000, 2));
}

TEST(Queues, MayDoTheWorkOfPipelinesAndStreams) {
    const Context context = Context::isolated(default_device(), {.forced = true, .block_bytes = 200});
    const Kernel churn = queue_program(context.new_queue()).kernel("churn");
    const auto work = [&](const Buffer<cl_uint>& input, const Buffer<cl_uint>& output) {
        output.fill(0);
        churn.submit(each_of(64), output, input, 5000U);
    };
    Words results(std::size_t{6} * 64);
    Pipeline pipeline(context, 6);
    const auto length = [](std::size_t) { return 64; };
    pipeline.add_input<cl_uint>(length,
                                [](std::size_t, std::size_t, auto part) { std::ranges::fill(part, 7); });
    pipeline.add_output<cl_uint>(length, [&](std::size_t piece, std::size_t first, auto part) {
        std::ranges::copy(part, &results[64 * piece + first]);
    });
    pipeline.run([&](std::size_t, Pipeline::Buffers buffers) {
        work(buffers[0].as<cl_uint>(), buffers[1].as<cl_uint>());
    });
    EXPECT_THAT(results, Each(churned(0, 7, 5000)));

    for (const FrameTransfer transfer : {FrameTransfer::copy, FrameTransfer::map}) {
        FrameStream<cl_uint> stream(context, 64, 64, work, {2, transfer});
        std::ranges::fill(stream.next_input(), 9);
        stream.push();
        EXPECT_THAT(stream.front().output, Each(churned(0, 9, 5000)));
    }
}

TEST(Queues, RefuseWhatAnotherContextHas) {
    const Context context;
    const Context foreign = Context::isolated(context.device());
    const auto words = context.upload(Words{1, 2});
    EXPECT_TRUE(context.new_queue().new_queue().shares_memory_with(context));
    EXPECT_FALSE(foreign.shares_memory_with(context));
    const auto refusal = mentions("another Context");
    EXPECT_THAT(message_of([&] { return words.on(foreign); }), refusal);
    EXPECT_THAT(message_of([&] { return queue_program(context).kernel("churn").on(foreign); }), refusal);
    EXPECT_THAT(message_of([&] { context.copy(words, foreign.pinned<cl_uint>(2)); }), refusal);
    EXPECT_THAT(message_of([&] { foreign.wait_for(context.mark()); }), refusal);
    EXPECT_THAT(message_of([&] { context.copy(words, context.pinned<cl_uint>(3)); }),
                mentions("8 bytes", "12", "slice()"));
    EXPECT_THAT(message_of([&] { return context.pinned<char>(9).slice(1, 8).as<int>(); }),
                mentions("aligned to 4"));
}

TEST(Slices, OutliveTheirBufferAndBorrowedMemoryOutlivesItsCommands) {
    const Context context;
    const Kernel churn = queue_program(context.new_queue()).kernel("churn");
    const auto tail = context.upload(counting(9)).slice(6, 3);
    Words host = counting(5);
    const auto lent = context.borrow(std::span(host)).slice(1, 3);
    EXPECT_TRUE(lent.overlaps(context.borrow(std::span(host).subspan(3))));
    EXPECT_FALSE(lent.overlaps(context.borrow(std::span(host).subspan(4))));
    churn.submit(each_of(3), lent, tail, 0U);
    lent.sync_to_host();
    EXPECT_THAT(host, ElementsAre(0, 7, 9, 11, 4));

    churn.submit(each_of(3), tail, context.borrow(std::span<const cl_uint>(host)), 500'000U);
    std::ranges::fill(host, 0);
    EXPECT_EQ(tail.download()[2], churned(8, 9, 500'000));
}

// PoCL 7 aborts if the end of a launch frees its sub-buffer.
TEST(Slices, MayBeDroppedWhileTheirLaunchIsPending) {
    const Context context;
    const Kernel churn = queue_program(context).kernel("churn");
    const std::size_t grain = context.device().buffer_alignment / sizeof(cl_uint);
    const auto one = context.upload(Words{1});
    const auto words = context.upload(Words(100 * grain));
    for (std::size_t turn = 0; turn < 3000; ++turn) {
        churn.submit(each_of(1), words.slice(turn % 100 * grain, 1), one, 0U);
        words.slice(1, 1).fill(0);
        if (turn % 20 == 0) context.finish();
    }
    const Words sums = words.download();
    EXPECT_EQ(std::ranges::count(sums, 30), 100);
}

// NVIDIA 580 crashes at this order of releases, unless the parent was on the device first.
TEST(Slices, MayOverlapInOneLaunch) {
    const Context context;
    const std::size_t grain = context.device().buffer_alignment / sizeof(cl_uint);
    const auto words = context.allocate<cl_uint>(3 * grain);
    Buffer<cl_uint> low = words.slice(0, 2 * grain);
    const Buffer<cl_uint> high = words.slice(grain, 2 * grain);
    cl_mem first = low.handle();
    ASSERT_NE(high.handle(), first);
    words.write(counting(3 * grain));
    queue_program(context).kernel("churn")(each_of(2), low, high, 0U);
    EXPECT_EQ(words.download()[1], grain + 2);
    low = {};
}

TEST(Slices, OfBytesArraysAndSubBuffers) {
    const Context context;
    const auto bytes = context.upload(std::vector<cl_uchar>(6));
    bytes.slice(1, 4).as<cl_ushort>().fill(0x0101);
    EXPECT_THAT(bytes.download(), ElementsAre(0, 1, 1, 1, 1, 0));

    const DeviceArray matrix(context.upload(counting(12)).as<std::byte>(), dtype_of<cl_uint>, {4, 3});
    EXPECT_THAT(matrix.slice(1, 2).shape(), ElementsAre(2, 3));
    EXPECT_THAT(matrix.slice(1, 2).slice(1, 1).as<cl_uint>().download(), ElementsAre(6, 7, 8));
    EXPECT_THAT(message_of([&] { return matrix.slice(3, 2); }), mentions("index 3", "axis of 4"));
    EXPECT_THAT(message_of([&] { return bytes.slice(2, SIZE_MAX); }), mentions("index 2", "buffer of 6"));

    const std::size_t grain = context.device().buffer_alignment / sizeof(cl_uint);
    const auto words = context.upload(counting(3 * grain));
    const auto adopted = context.adopt_buffer<cl_uint>(words.slice(grain, 2 * grain).handle());
    EXPECT_TRUE(adopted.slice(grain, 1).coincides_with(words.slice(2 * grain, 1)));
    queue_program(context).kernel("churn")(each_of(1), adopted.slice(grain, 1), adopted.slice(0, 1), 0U);
    EXPECT_EQ(words.download()[2 * grain], 3 * grain);
}

TEST(Slices, ThatTheDeviceCannotAlignAreNeverMistakenForTheirCopy) {
    const Context context;
    const auto words = context.upload(counting(9));
    const Kernel churn = queue_program(context).kernel("churn");
    EXPECT_THAT(message_of([&] { churn(each_of(1), words.slice(1, 4), words, 0U); }),
                mentions("'to'", "byte 4", "overlaps argument 1 'from'"));
    EXPECT_THAT(message_of([&] { return words.slice(1, 4).handle(); }), mentions("byte 4", "whole()"));
    EXPECT_EQ(words.download(), counting(9));
}

TEST(Slices, ThatOverlapAreSeenByOperatorsInAnyQueue) {
    const Context context;
    const Context other = context.new_queue();
    const ImageShape shape{.width = 40, .height = 30};
    std::vector<cl_uchar> samples(shape.size() + 300);
    std::ranges::generate(samples, std::minstd_rand());
    const BlurOptions options{.radius = 2};
    const auto expected =
        reference::blur({std::span(samples).subspan(3, shape.size()), shape}, options).samples;
    const auto all = context.upload(samples);
    const DeviceImage<cl_uchar> input{shape, all.slice(3, shape.size())};
    const DeviceImage<cl_uchar> output{shape, all.slice(256, shape.size())};
    blur(other, input, output, options);
    EXPECT_EQ(output.samples.download(), expected);
}

TEST(Range, StartsAtAnOffset) {
    const Context context;
    const auto out = context.allocate<cl_uint>(4);
    const Range range = Range{2, 2}.starting_at(5, 30).in_groups_of(1, 1);
    queue_program(context).kernel("ids")(range, out);
    EXPECT_THAT(out.download(), ElementsAre(3005, 3006, 3105, 3106));
    EXPECT_EQ(to_string(range), "2x2 from (5, 30) in groups of 1x1");
    EXPECT_THAT(message_of([&] { return range.starting_at(1); }), mentions("2 dimension"));
    EXPECT_THAT(message_of([] { return Range{2}.starting_at(-1); }), mentions("negative"));
    EXPECT_THAT(message_of([] { return Range{2}.starting_at(SIZE_MAX - 1); }), mentions("beyond"));
    EXPECT_THAT(message_of([] { return Range{2}.starting_at(SIZE_MAX - 2).rounded_up_to(4); }),
                mentions("too large"));
}

}  // namespace
}  // namespace clarion::test
