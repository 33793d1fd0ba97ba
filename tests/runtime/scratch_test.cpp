#include <clarion/context.hpp>

#include <thread>

#include "support/support.hpp"

namespace clarion::test {
namespace {

class Scratch : public testing::Test {
protected:
    [[nodiscard]] std::size_t allocated() const { return context.setup_counts().buffers_allocated; }

    Context context = Context::isolated(default_device());
};

TEST_F(Scratch, IsAllocatedOnlyToGrow) {
    cl_mem first = context.scratch<int>("a", 100).handle();
    EXPECT_EQ(context.scratch<cl_int4>("a", 25).handle(), first);
    EXPECT_EQ(context.scratch<char>("a", 7).size(), 7);
    EXPECT_TRUE(context.scratch<char>("a", 0).empty());
    EXPECT_EQ(allocated(), 1);
    EXPECT_EQ(context.scratch<int>("a", 101).size(), 101);
    EXPECT_EQ(context.scratch<int>("a", 100).size(), 100);
    EXPECT_EQ(allocated(), 2);
    EXPECT_THROW(static_cast<void>(context.scratch<int>("a", SIZE_MAX / 4 + 2)), ArgumentError);
}

TEST_F(Scratch, RecyclesOnlyWhatHasNoOtherOwner) {
    const Buffer<int> slice = context.recycled<int>(4).slice(1, 1);
    cl_mem retained = context.recycled<int>(4).handle();
    clRetainMemObject(retained);
    for (int turn = 0; turn < 3; ++turn) EXPECT_NE(context.recycled<int>(4).handle(), retained);
    EXPECT_EQ(allocated(), 3);
    clReleaseMemObject(retained);
    EXPECT_EQ(context.recycled<char>(16).handle(), retained);

    for (std::size_t other = 101; other <= 116; ++other)
        EXPECT_EQ(context.recycled<int>(other).size(), other);
    EXPECT_EQ(context.recycled<int>(4).size(), 4);
    EXPECT_EQ(allocated(), 20);
}

TEST_F(Scratch, IsNotLentTwiceAtOnce) {
    const Buffer<char> held = context.scratch<int>("a", 10).as<char>();
    EXPECT_NE(context.scratch<int>("a", 10).handle(), held.handle());
    EXPECT_NE(context.scratch<int>("b", 10).handle(), held.handle());

    std::shared_ptr<int> on_host = context.host_scratch<int>("a", 10);
    const void* address = on_host.get();
    EXPECT_NE(context.host_scratch<int>("a", 10).get(), address);
    on_host.reset();
    EXPECT_EQ(context.host_scratch<short>("a", 3).get(), address);
}

TEST_F(Scratch, ServesSeveralThreads) {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int thread = 0; thread < 4; ++thread) {
        threads.emplace_back([this, thread] {
            for (std::size_t size = 1; size < 200; ++size) {
                const Buffer<int> buffer = context.scratch<int>("a", size);
                const std::shared_ptr<int> on_host = context.host_scratch<int>("a", size);
                buffer.fill(thread);
                buffer.read({on_host.get(), size});
                ASSERT_THAT(std::vector(on_host.get(), on_host.get() + size), testing::Each(thread));
            }
        });
    }
}

TEST(ProgramByKey, IsMadeOnceUnlessThatFails) {
    const Context context = Context::isolated(default_device());
    int made = 0;
    const auto find = [&](std::string_view key, std::string_view source) {
        return context.program(key, [&] {
            ++made;
            return context.build(source);
        });
    };
    EXPECT_THROW(find("k", "kernel void"), BuildError);
    const Program first = find("k", "kernel void one() {}");
    EXPECT_EQ(find("k", "kernel void two() {}").handle(), first.handle());
    EXPECT_EQ(made, 2);
    EXPECT_THAT(find("other", "kernel void two() {}").kernel_names(), testing::ElementsAre("two"));
}

}  // namespace
}  // namespace clarion::test
