#include <clarion/context.hpp>

#include <numeric>
#include <random>

#include "support/support.hpp"

namespace clarion::test {
namespace {

using testing::ElementsAre;

TEST(Buffer, BehavesLikeAVectorUnderRandomTransfers) {
    std::mt19937 random(1);
    std::vector<int> model(257);
    const auto buffer = Context().upload(model);
    for (int step = 0; step < 100; ++step) {
        const std::size_t first = random() % (model.size() + 1);
        const auto part = std::span(model).subspan(first, random() % (model.size() - first + 1));
        if (step % 2 == 0) {
            std::iota(part.begin(), part.end(), step * 1000);
            buffer.write(part, first);
        } else {
            std::vector<int> seen(part.size());
            buffer.read(seen, first);
            ASSERT_TRUE(std::ranges::equal(seen, part));
        }
    }
    EXPECT_EQ(buffer.download(), model);
}

TEST(Buffer, FillsCopiesAndReinterprets) {
    const Context context;
    const auto ones = context.allocate<float>(2);
    const auto longer = context.upload(std::array{5.0F, 6.0F, 7.0F});
    ones.fill(1);
    ones.copy_to(longer);
    EXPECT_THAT(longer.download(), ElementsAre(1, 1, 7));
    EXPECT_THAT(ones.as<std::uint32_t>().download(), ElementsAre(0x3f800000, 0x3f800000));
    EXPECT_THAT(message_of([&] { return longer.as<double>(); }), mentions("12 bytes", "8-byte"));
    EXPECT_THAT(message_of([&] { longer.copy_to(ones); }), mentions("12 bytes", "8"));
    const auto foreign = Context::isolated(context.device()).allocate<float>(2);
    EXPECT_THAT(message_of([&] { ones.copy_to(foreign); }), mentions("different Contexts"));
}

TEST(Buffer, MovesStridedRowsAndLeavesTheGaps) {
    const auto buffer = Context().allocate<short>(4);
    buffer.write_rows(std::vector<short>{1, 2, -1, 3, 4}, 2, 2, 3);
    EXPECT_THAT(buffer.download(), ElementsAre(1, 2, 3, 4));
    std::vector<short> host(6, 9);
    buffer.read_rows(host, 2, 2, 4);
    EXPECT_THAT(host, ElementsAre(1, 2, 9, 9, 3, 4));
    EXPECT_THROW(buffer.read_rows(host, 2, 2, 5), ArgumentError);
    EXPECT_THROW(buffer.read_rows(host, 2, 3, 2), ArgumentError);
    EXPECT_THROW(buffer.write_rows(host, 2, 2, 1), ArgumentError);
}

TEST(Buffer, MayBeEmpty) {
    const auto buffer = Context().upload(std::vector<double>{});
    EXPECT_EQ(buffer.fill(1).elapsed().count(), 0);
    EXPECT_TRUE(buffer.download().empty());
    EXPECT_TRUE(Buffer<int>().download().empty());
}

TEST(Buffer, RefusesWhatDoesNotFit) {
    const Context context;
    const auto buffer = context.allocate<int>(4);
    std::vector<int> three(3);
    EXPECT_THAT(message_of([&] { buffer.read(three, 2); }),
                mentions("3 elements from index 2", "buffer of 4"));
    EXPECT_THROW(buffer.write(three, SIZE_MAX - 1), ArgumentError);
    // The product with the element size wraps round to 8.
    EXPECT_THAT(message_of([&] { return context.allocate<double>(SIZE_MAX / 8 + 2); }),
                mentions("CL_INVALID_BUFFER_SIZE", std::to_string(context.device().max_allocation)));
}

TEST(Buffer, BorrowsHostMemory) {
    const Context context;
    const Kernel negate = context
                              .build(
                                  "kernel void negate(global const int* x, global int* y) {"
                                  "  y[get_global_id(0)] = -x[get_global_id(0)]; }")
                              .kernel("negate");
    const std::vector input{1, 2, 3};
    std::vector<int> output(3);
    const std::size_t allocated = context.setup_counts().buffers_allocated;
    const auto x = context.borrow(std::span(input));
    const auto y = context.borrow(std::span(output));
    negate(Range{3}, x, y);
    y.sync_to_host();
    EXPECT_THAT(output, ElementsAre(-1, -2, -3));
    EXPECT_EQ(context.setup_counts().buffers_allocated, allocated);
    EXPECT_THAT(message_of([&] { negate(Range{3}, y, x); }), mentions("argument 1 'y'", "const memory"));
    EXPECT_THROW(x.fill(0), ArgumentError);
    EXPECT_THROW(context.allocate<int>(1).sync_to_host(), ArgumentError);
    EXPECT_FALSE(context.borrow(std::span(output).subspan(1)).is_aligned_to(8));
}

TEST(Buffer, ThatBorrowsWaitsBeforeItLetsGo) {
    const Context context;
    const Kernel slow = context
                            .build(
                                "kernel void slow(volatile global uint* x) { for (int n = 0; n < 100000; "
                                "++n) *x = *x * 3 + 1; }")
                            .kernel("slow");
    std::vector<unsigned> host(1);
    const Event launch = slow(Range{1}, context.borrow(std::span(host)));
    cl_int state = CL_QUEUED;
    clGetEventInfo(launch.handle(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
    EXPECT_EQ(state, CL_COMPLETE);
}

}  // namespace
}  // namespace clarion::test
