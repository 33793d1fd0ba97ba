#include <clarion/clarion.hpp>
#include <clarion/detail/threads.hpp>

#include <atomic>
#include <cstring>
#include <future>
#include <map>
#include <numeric>
#include <random>
#include <thread>

#include "ops/blur/blur_fixture.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

using Words = std::vector<cl_uint>;
using Triple = std::array<cl_uint, 3>;

constexpr auto staging_source = R"(
    kernel void add_up(global const uint* triples, global const uint* terms, global uint* sums) {
        const size_t i = get_global_id(0);
        sums[i] = triples[3 * i] + triples[3 * i + 1] + triples[3 * i + 2] + terms[i];
    })";

/// Blocks are so small that little jobs go round the pinned memory many times. The parameter forces staging;
/// without it, a CPU maps its buffers. --gtest_random_seed draws other jobs.
class Staged : public testing::TestWithParam<bool> {
protected:
    static const Context& shared_context() {
        static const std::array contexts{Context::isolated(default_device(), {false, 1000}),
                                         Context::isolated(default_device(), {true, 1000})};
        return contexts[GetParam() ? 1 : 0];
    }

    Context context = shared_context();
    std::mt19937 random{static_cast<unsigned>(GTEST_FLAG_GET(random_seed))};

    Words words(std::size_t count) {
        Words drawn(count);
        std::ranges::generate(drawn, [&] { return static_cast<cl_uint>(random()); });
        return drawn;
    }

    /// Often next to a multiple of a block.
    std::size_t awkward(std::size_t most) {
        return random() % 2 == 0 ? random() % most
                                 : std::min<std::size_t>(most, (1 + random() % 12) * 250 - 1 + random() % 3);
    }

    /// Adds up triples and terms in pieces that end at `ends`, in place of the terms.
    [[nodiscard]] Pipeline adding(const Words& triples, Words& terms,
                                  const std::vector<std::size_t>& ends) const {
        const auto start = [&ends](std::size_t piece) { return piece == 0 ? 0 : ends[piece - 1]; };
        const auto length = [&ends, start](std::size_t piece) { return ends[piece] - start(piece); };
        Pipeline pipeline(context, ends.size());
        pipeline.add_input<Triple>(
            length, [&, start](std::size_t piece, std::size_t first, std::span<Triple> part) {
                std::memcpy(part.data(), &triples[3 * (start(piece) + first)], part.size_bytes());
            });
        pipeline.add_input<cl_uint>(
            length, [&, start](std::size_t piece, std::size_t first, std::span<cl_uint> part) {
                std::copy_n(&terms[start(piece) + first], part.size(), part.begin());
            });
        pipeline.add_output<cl_uint>(length, [&, start](std::size_t piece, std::size_t first, auto part) {
            std::ranges::copy(part, &terms[start(piece) + first]);
        });
        return pipeline;
    }

    [[nodiscard]] Pipeline::Work add_up() const {
        return [kernel = context.build(staging_source).kernel("add_up")](std::size_t,
                                                                         Pipeline::Buffers buffers) {
            const auto sums = buffers[2].as<cl_uint>();
            kernel(Range{sums.size()}.in_groups_of(1), buffers[0].as<cl_uint>(), buffers[1].as<cl_uint>(),
                   sums);
        };
    }

    static Words added_up(const Words& triples, Words terms) {
        for (std::size_t i = 0; i < triples.size(); ++i) terms[i / 3] += triples[i];
        return terms;
    }
};

INSTANTIATE_TEST_SUITE_P(Transfers, Staged, testing::Bool(),
                         [](const auto& forced) { return forced.param ? "Forced" : "Automatic"; });

TEST_P(Staged, MovesAnyStretchOrRowsOfABuffer) {
    Words model = words(4000);
    const auto buffer = context.upload(model);
    for (int turn = 0; turn < 25; ++turn) {
        const Words values = words(awkward(3500));
        const std::size_t first = random() % 500;
        buffer.write(values, first);
        std::ranges::copy(values, &model[first]);
        Words some(awkward(3500));
        buffer.read(some, first / 2);
        ASSERT_TRUE(std::ranges::equal(some, std::span(model).subspan(first / 2, some.size()))) << turn;

        const std::size_t length = 1 + random() % 400;
        const std::size_t rows = 1 + random() % (model.size() / length);
        const std::size_t stride = length + random() % 3;
        const Words padded = words((rows - 1) * stride + length);
        buffer.write_rows(padded, length, rows, stride);
        Words back(padded.size(), 7);
        buffer.read_rows(back, length, rows, stride);
        for (std::size_t i = 0; i < padded.size(); ++i) {
            ASSERT_EQ(back[i], i % stride < length ? padded[i] : 7) << turn;
            if (i % stride < length) model[i / stride * length + i % stride] = padded[i];
        }
        ASSERT_EQ(buffer.download(), model) << turn;
    }
}

TEST_P(Staged, ConvertsOnTheWayAndFollowsQueuedWork) {
    const auto buffer = context.allocate<cl_uint>(3001);
    buffer.fill(5);
    buffer.write_with(3000, [](std::size_t first, std::span<cl_uint> part) {
        std::iota(part.begin(), part.end(), static_cast<cl_uint>(first));
    });
    const auto copy = context.allocate<cl_uint>(buffer.size());
    buffer.copy_to(copy);
    std::vector<double> halves(copy.size());
    copy.read_with(copy.size(), [&](std::size_t first, std::span<const cl_uint> part) {
        for (const cl_uint value : part) halves[first++] = value / 2.0;
    });
    for (std::size_t i = 0; i < 3000; ++i) ASSERT_EQ(halves[i], static_cast<double>(i) / 2);
    EXPECT_EQ(halves.back(), 2.5);
    EXPECT_THROW(copy.read_with(3002, [](std::size_t, auto) {}), ArgumentError);
}

TEST_P(Staged, TakesPiecesOfAnySizeThroughAKernel) {
    for (int turn = 0; turn < 12; ++turn) {
        std::vector<std::size_t> ends(random() % 12);
        std::size_t count = 0;
        for (std::size_t& end : ends) end = count += random() % 4 == 0 ? 0 : awkward(1200);
        const Words triples = words(3 * count);
        Words terms = words(count);
        const Words expected = added_up(triples, terms);
        std::size_t done = 0;
        const auto note_done = [&](std::size_t piece) {
            EXPECT_EQ(piece, done++);
            EXPECT_TRUE(std::ranges::equal(std::span(terms).first(ends[piece]),
                                           std::span(expected).first(ends[piece])));
        };
        adding(triples, terms, ends)
            .run(add_up(), {.is_ready = [turn](std::size_t) { return turn % 2 == 0; }, .done = note_done});
        ASSERT_EQ(done, ends.size());
    }
}

TEST_P(Staged, TakesAPieceOnlyAfterTheNextWasFilled) {
    constexpr std::size_t pieces = 9;
    constexpr std::size_t length = 20'000;  // More than the pinned memory holds.
    std::array<std::atomic<std::size_t>, pieces + 1> filled{};
    filled.back() = length;
    std::atomic<std::size_t> taken_in_time = 0;
    Pipeline pipeline(context, pieces);
    pipeline.add_input<char>([](std::size_t) { return length; },
                             [&](std::size_t piece, std::size_t, auto part) {
                                 std::ranges::fill(part, 'x');
                                 filled[piece] += part.size();
                             });
    pipeline.add_output<char>([](std::size_t) { return 1; },
                              [&](std::size_t piece, std::size_t, auto) {
                                  if (filled[piece + 1] == length) ++taken_in_time;
                              });
    pipeline.run([](std::size_t, Pipeline::Buffers buffers) { buffers[1].fill({}); });
    EXPECT_EQ(taken_in_time, pieces);
}

TEST_P(Staged, StopsWhereverSomethingThrowsAndWorksAfterwards) {
    const std::vector<std::size_t> ends{500, 1000, 1500, 2000, 2500, 3000, 3500};
    const Words triples = words(3 * ends.back());
    for (const std::string_view thrower : {"length", "fill", "work", "take", "done"}) {
        const auto step = [&](std::string_view name, std::size_t piece) {
            if (name == thrower && piece == 4) throw std::domain_error(std::string(name));
        };
        Words terms = words(ends.back());
        Pipeline pipeline = adding(triples, terms, ends);
        pipeline.add_output<char>([&](std::size_t piece) { return step("length", piece), 300; },
                                  [&](std::size_t piece, std::size_t, auto) { step("take", piece); });
        Pipeline filling(context, ends.size());
        filling.add_input<char>([](std::size_t) { return 3000; },
                                [&](std::size_t piece, std::size_t, auto part) {
                                    std::ranges::fill(part, 'x');
                                    step("fill", piece);
                                });
        const auto work = [&](std::size_t piece, Pipeline::Buffers buffers) {
            add_up()(piece, buffers);
            buffers[3].fill({});
            step("work", piece);
        };
        const auto run_both = [&] {
            pipeline.run(work, {.done = [&](std::size_t piece) { step("done", piece); }});
            filling.run([](std::size_t, Pipeline::Buffers) {});
        };
        EXPECT_EQ(message_of<std::domain_error>(run_both), thrower);

        const Words expected = added_up(triples, terms);
        adding(triples, terms, ends).run(add_up());
        EXPECT_EQ(terms, expected) << thrower;
    }
}

TEST_P(Staged, PollsWhileItWaitsForTheDevice) {
    cl_event gate = clCreateUserEvent(context.handle(), nullptr);
    Pipeline pipeline(context, 2);
    pipeline.add_output<char>([](std::size_t) { return 10; }, [](std::size_t, std::size_t, auto) {});
    const auto held_back = [&](std::size_t piece, Pipeline::Buffers buffers) {
        if (piece == 0) clEnqueueBarrierWithWaitList(context.queue_handle(), 1, &gate, nullptr);
        buffers[0].fill({});
    };
    const auto stop = [&] {
        clSetUserEventStatus(gate, CL_COMPLETE);
        throw std::domain_error("stop");
    };
    EXPECT_THROW(pipeline.run(held_back, {.poll = stop}), std::domain_error);
    clReleaseEvent(gate);
}

TEST_P(Staged, ServesSeveralThreadsAtOnce) {
    const Pipeline::Work work = add_up();
    const std::vector<std::size_t> ends{300, 301, 900, 1500, 1800, 2500};
    std::vector<std::future<bool>> callers;
    callers.reserve(5);
    for (int caller = 0; caller < 5; ++caller) {
        callers.push_back(
            std::async(std::launch::async, [&, triples = words(7500), terms = words(2500)]() mutable {
                const Words expected = added_up(triples, terms);
                adding(triples, terms, ends).run(work);
                return terms == expected && context.upload(triples).download() == triples;
            }));
    }
    for (auto& caller : callers) EXPECT_TRUE(caller.get());
}

TEST_P(Staged, AProfilerSeesEveryByteAndASecondCallAllocatesNothing) {
    if (!context.stages()) GTEST_SKIP() << "nothing is copied";
    const std::vector<std::size_t> ends{400, 800, 1200, 1600, 2000};
    const Words triples = words(6000);
    Words terms = words(2000);
    adding(triples, terms, ends).run(add_up());
    const std::size_t allocated = context.setup_counts().buffers_allocated;
    const Profiler profiler(context);
    adding(triples, terms, ends).run(add_up());
    EXPECT_EQ(context.setup_counts().buffers_allocated, allocated);
    std::map<std::string, std::size_t> bytes;
    for (const Timing& timing : profiler.timings()) bytes[timing.name] += timing.bytes;
    EXPECT_THAT(bytes, testing::ElementsAre(testing::Pair("add_up", 0), testing::Pair("download", 8000),
                                            testing::Pair("upload", 32'000)));
}

TEST_P(Staged, MapsHostArraysThatMayOverlap) {
    for (int turn = 0; turn < 12; ++turn) {
        const std::size_t count = awkward(9000);
        Words memory = words(3 * count + 2);
        const std::span<const cl_uint> x(&memory[count], count);
        const Words y = words(count);
        // Apart from x, over x, or a little to either side of it.
        const std::size_t at = std::array{std::size_t{0}, count, count + 1, count - count / 3}[turn % 4];
        Words expected = memory;
        for (std::size_t i = 0; i < count; ++i) expected[at + i] = static_cast<cl_uint>(x[i] * 3 + y[i] + i);
        map_into(context, std::span(&memory[at], count), "x * y + z + i", x, 3U, y);
        ASSERT_EQ(memory, expected) << count << " elements at " << at;
    }
}

TEST_P(Staged, MapsWithANumberThatIsOverwritten) {
    std::vector<float> values(50'000, 4);
    map_into(context, values, "x / y", values, values[0]);
    EXPECT_EQ(std::ranges::count(values, 1), std::ssize(values));
}

TEST_P(Staged, ReadsAndWritesAsOneCommandBesideAnotherThread) {
    const auto buffer = context.allocate<cl_uint>(20'000);
    buffer.fill(0);
    const std::jthread filler([&](const std::stop_token& stop) {
        for (cl_uint value = 1; !stop.stop_requested(); ++value) buffer.fill(value).wait();
    });
    for (int turn = 0; turn < 20; ++turn) {
        buffer.write(Words(buffer.size(), 0));
        const Words seen = buffer.download();
        ASSERT_EQ(std::ranges::count(seen, seen.front()), std::ssize(seen));
    }
}

TEST_P(Staged, BlursCropsThatMayOverlap) {
    if (!context.stages()) GTEST_SKIP() << "the mean filter's own tests cover this";
    for (std::size_t turn = 0; turn < 36; ++turn) {
        const std::size_t width = 20 + random() % 60;
        const std::size_t height = 1 + random() % 150;
        Image<std::uint8_t> canvas = noise(random, {width + turn % 2, 2 * height, 3});
        if (turn % 5 == 0) canvas.mask = random_mask(random, canvas.samples.size(), 1);
        const BlurOptions options{
            .radius = 2, .border = all_borders[turn / 6], .radius_y = static_cast<int>(random() % 9)};
        const Region from{0, 0, width, height};
        const Region to{0, std::array{height, std::size_t{0}, height / 2}[turn % 3], width, height};
        const Image<std::uint8_t> blurred =
            reference::blur(ImageView<const std::uint8_t>(canvas).crop(from), options);
        std::vector<std::uint8_t> expected = canvas.samples;
        for (std::size_t y = 0; y < height; ++y)
            std::copy_n(&blurred.samples[y * width * 3], width * 3,
                        &expected[(to.top + y) * canvas.shape.row_length()]);
        blur(context, ImageView<const std::uint8_t>(canvas).crop(from),
             ImageView<std::uint8_t>(canvas).crop(to), options);
        ASSERT_EQ(canvas.samples, expected) << "turn " << turn << ", " << describe(blurred.shape, options);
    }
}

TEST(Staging, MovesLargeArraysInBlocksOfTheUsualSize) {
    const Context context = Context::isolated(default_device(), {.forced = true});
    Words values(5'000'003);
    std::iota(values.begin(), values.end(), 0);
    EXPECT_TRUE(context.upload(values).download() == values);
    const Words mapped = map(context, "x * y + z + i", values, 3U, values);
    for (cl_uint& value : values) value *= 5;
    EXPECT_TRUE(mapped == values);
    EXPECT_THAT(
        message_of<ArgumentError>([] { return Context::isolated(default_device(), {.block_bytes = 0}); }),
        mentions("a block for staging", "got 0"));
}

TEST(Staging, WaitsForOtherCodesCommandsBeforeItReadsHostMemory) {
    const Context staged = Context::isolated(default_device(), {.forced = true});
    for (const Context& context : {staged, Context::adopt(staged.queue_handle())}) {
        const Words values(500'000, 9);
        const auto source = context.upload(values);
        const auto target = context.allocate<cl_uint>(values.size());
        Words on_host(values.size());
        cl_event gate = clCreateUserEvent(context.handle(), nullptr);
        clEnqueueReadBuffer(context.queue_handle(), source.handle(), CL_FALSE, 0, 4 * values.size(),
                            on_host.data(), 1, &gate, nullptr);
        std::thread opener([gate] {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            clSetUserEventStatus(gate, CL_COMPLETE);
        });
        target.write(on_host);
        opener.join();
        clReleaseEvent(gate);
        EXPECT_TRUE(target.download() == values);
    }
}

TEST(Threads, DoEachTaskOnceAlsoWhenNestedAndPassOnAFailure) {
    std::vector<std::atomic<int>> calls(40 * 50);
    detail::for_each_task(40, [&](std::size_t outer) {
        detail::for_each_task(50, [&](std::size_t inner) { ++calls[outer * 50 + inner]; });
    });
    EXPECT_EQ(std::count(calls.begin(), calls.end(), 1), std::ssize(calls));

    std::atomic<int> running = 0;
    const auto fail_once = [&](std::size_t index) {
        if (index == 5) throw std::domain_error("five");
        ++running;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        --running;
    };
    EXPECT_THROW(detail::for_each_task(100, fail_once), std::domain_error);
    EXPECT_EQ(running, 0);
}

}  // namespace
}  // namespace clarion::test
