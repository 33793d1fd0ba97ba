#include <regex>

#include "cli/command_test.hpp"

namespace clarion::test {
namespace {

TEST(Main, PrintsItsVersionAndHelp) {
    const Outcome version = run_clarion({"--version"});
    EXPECT_EQ(version.status, 0);
    EXPECT_THAT(version.out, testing::Truly([](const std::string& text) {
                    return std::regex_match(text, std::regex(R"(clarion \d+\.\d+\.\d+\n)"));
                }));
    const Outcome help = run_clarion({"--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, mentions("Usage", "--version"));
}

TEST(Main, BadUsageExitsWithTwo) {
    for (const Words& arguments : {Words{}, Words{"sharpen"}, Words{"--loud"}}) {
        const Outcome outcome = run_clarion(arguments);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_EQ(outcome.out, "");
        EXPECT_THAT(outcome.err, mentions("clarion: "));
    }
}

#ifndef _WIN32  // It needs a shell.
TEST(Main, AFailedWriteToStandardOutputIsAnError) {
    const Outcome outcome = run_script(R"("$0" --version > /dev/full)");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, mentions("clarion: cannot write to standard output"));
}
#endif

}  // namespace
}  // namespace clarion::test
