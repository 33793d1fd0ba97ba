#include "ops/common/self_test.hpp"

#include <clarion/profiler.hpp>
#include <clarion/validate.hpp>

#include <future>

#include "ops/faulty/faulty_test.hpp"
#include "runtime/program/drivers_cache.hpp"
#include "support/system.hpp"

namespace clarion::test {
namespace {

class SelfTest : public OnAFaultyDriver {
protected:
    /// An operator that writes 42, and whose self-test calls it again.
    int answer(const Context& on, const std::string& options = "") {
        const Program program = on.build("kernel void answer(global int* x) { *x = 6 * 7; }", options);
        detail::self_test_once(on, program, "the answer", [&] {
            ++tests_run;
            validate(std::array{answer(on, options)}, std::array{42});
        });
        const auto result = on.allocate<int>(1);
        program.kernel("answer")(Range{1}, result);
        return result.download().front();
    }

    void use_disk_cache() const {
        set_variable("CLARION_NO_CACHE", "");
        set_variable("CLARION_CACHE_DIR", cache.path().string());
    }

    [[nodiscard]] Context fresh() const { return Context::isolated(context.device()); }

    TempDir cache;
    std::atomic<int> tests_run = 0;
};

TEST_F(SelfTest, RunsOnceForEachProgramUnseenByAProfiler) {
    const Profiler profiler(context);
    EXPECT_EQ(answer(context), 42);
    EXPECT_EQ(profiler.timings().size(), 2U);
    const std::size_t launches = launch_calls();
    answer(context);
    EXPECT_EQ(launch_calls(), launches + 1);
    answer(context, "-DOTHER");
    EXPECT_EQ(tests_run, 2);
}

TEST_F(SelfTest, APassIsKeptOnDisk) {
    use_disk_cache();
    answer(context);
    answer(fresh());
    EXPECT_EQ(tests_run, 1);
    answer(fresh(), "-DOTHER");
    EXPECT_EQ(tests_run, 2);
}

TEST_F(SelfTest, AFailureRefusesEveryThreadAndEveryLaterCall) {
    use_disk_cache();
    const Miscompiling driver(context, "6 * 7", "6 * 9");
    std::vector<std::future<std::string>> messages(4);
    for (auto& message : messages)
        message = std::async(std::launch::async, [&] { return message_of([&] { return answer(context); }); });
    for (auto& message : messages) EXPECT_THAT(message.get(), AllOf(refuses("the answer"), mentions("54")));
    EXPECT_EQ(tests_run, 1);
    if (detail::is_left_to_drivers_cache(context.device(), 0)) return;
    // This one loads the wrong code from the disk.
    EXPECT_THAT(message_of([&] { return answer(fresh()); }), refuses("the answer"));
}

TEST_F(SelfTest, OneThatCouldNotRunIsNoPass) {
    {
        const Faulty driver(context, Fault::launch);
        EXPECT_THAT(message_of([&] { return answer(context); }), mentions("CL_OUT_OF_RESOURCES"));
    }
    EXPECT_EQ(answer(context), 42);
    EXPECT_EQ(tests_run, 2);
}

TEST_F(SelfTest, OneThatLaunchesAnotherProgramIsNoPass) {
    const Program other = context.build("kernel void other(global int* x) {}");
    EXPECT_THAT(message_of([&] { detail::self_test_once(context, other, "it", [&] { answer(context); }); }),
                mentions("did not launch its program"));
}

}  // namespace
}  // namespace clarion::test
