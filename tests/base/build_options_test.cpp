#include "base/build_options.hpp"

#include <gmock/gmock.h>

namespace clarion::test {
namespace {

TEST(BuildOptions, SplitAtBlanksOutsideQuotesAndKeepTheirOperands) {
    EXPECT_THAT(base::split_build_options(" -D  A=\"b \\\" c\"\t-w\n-I dir -UB -D -I -g -U"),
                testing::ElementsAre("-DA=\"b \\\" c\"", "-w", "-Idir", "-UB", "-D-I", "-g", "-U"));
    EXPECT_THAT(base::split_build_options(" "), testing::IsEmpty());
}

}  // namespace
}  // namespace clarion::test
