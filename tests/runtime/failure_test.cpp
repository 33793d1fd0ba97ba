#include <clarion/context.hpp>

#include "support/interpose.hpp"
#include "support/support.hpp"

namespace {
cl_int next_finish_status = CL_SUCCESS;
}

// On a CPU device a faulting kernel ends the process, so the driver's late report is put in from here.
extern "C" cl_int clFinish(
    cl_command_queue queue) {  // NOLINT(readability-inconsistent-declaration-parameter-name)
    const cl_int status = REAL(clFinish)(queue);
    return status != CL_SUCCESS ? status : std::exchange(next_finish_status, CL_SUCCESS);
}
INTERPOSE(clFinish);

namespace clarion::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class LateFailure : public testing::Test {
protected:
    Context context = Context::isolated(default_device());
    Program program = context.build("kernel void first(int n) {} kernel void second(int n) {}");

    std::string fail_with(cl_int status) {
        next_finish_status = status;
        return message_of([&] { context.finish(); });
    }
};

TEST_F(LateFailure, NamesTheStatusTheCallTheDeviceAndTheLaunches) {
    program.kernel("first")(Range{4}, 0);
    program.kernel("second")(Range{8, 2}.in_groups_of(4, 1), 0);
    EXPECT_THAT(
        fail_with(CL_INVALID_COMMAND_QUEUE),
        mentions("clFinish", "CL_INVALID_COMMAND_QUEUE", context.device().label(),
                 "an earlier kernel faulted", "\n  first() over 4\n  second() over 8x2 in groups of 4x1"));
}

TEST_F(LateFailure, LeavesOutLaunchesThatWereSeenToSucceed) {
    const Event early = program.kernel("first")(Range{4}, 0);
    program.kernel("second")(Range{4}, 0);
    early.wait();
    EXPECT_THAT(fail_with(-9999),
                testing::AllOf(mentions("outside its memory", "second()"), Not(HasSubstr("first()"))));
    context.allocate<int>(1).write(std::array{1});
    EXPECT_THAT(fail_with(CL_OUT_OF_RESOURCES), Not(HasSubstr("second()")));
}

TEST_F(LateFailure, CountsALongRunAndShowsItsEnd) {
    for (int i = 0; i < 99; ++i) program.kernel("first").submit(Range{4}, i);
    program.kernel("second")(Range{4}, 0);
    EXPECT_THAT(fail_with(CL_OUT_OF_RESOURCES),
                testing::AllOf(HasSubstr("84 earlier launches"), testing::EndsWith("second() over 4")));
}

TEST(Status, HasTheNameThatTheHeadersGiveIt) {
    EXPECT_EQ(status_name(CL_INVALID_WORK_GROUP_SIZE), "CL_INVALID_WORK_GROUP_SIZE");
    EXPECT_EQ(status_name(CL_MAX_SIZE_RESTRICTION_EXCEEDED), "CL_MAX_SIZE_RESTRICTION_EXCEEDED");
    EXPECT_EQ(status_name(-4242), "status -4242");
}

}  // namespace
}  // namespace clarion::test
