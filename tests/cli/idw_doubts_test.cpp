#include "cli/command_test.hpp"

namespace clarion::test {
namespace {

class IdwDoubts : public testing::Test {
protected:
    [[nodiscard]] std::string messages_of(const Words& options) const {
        const Outcome outcome = run_clarion(Words{"idw", points, "-o", "-"} + options);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome.err;
    }

    TempDir folder;
    std::string points = folder.write("points.csv", "x,y,v\n3,51,1\n3.1,51,2\n3,51.1,3\n");
};

TEST_F(IdwDoubts, AreWarnings) {
    EXPECT_THAT(messages_of({"--at", folder.write("at.csv", "x,y\n51,3\n")}),
                mentions("warning", "at.csv", "swapped"));
    EXPECT_THAT(messages_of({"--size", "2x2", "--extent", "51,3,52,4"}),
                mentions("warning: --extent", "swapped"));
    EXPECT_THAT(messages_of({"--lonlat", "--cell", "100"}), mentions("warning: --cell 100 is in degrees"));
    EXPECT_THAT(messages_of({"--size", "2x2", "--min-points", "4"}), mentions("warning: --min-points 4"));
    EXPECT_EQ(messages_of({"--size", "2x2", "--extent", "-1000,-1000,1000,1000"}), "");
}

TEST_F(IdwDoubts, RefusalsSpeakOfWhatTheUserTyped) {
    expect_refusal({"idw", points, "--power", "auto", "--radius", "0.01"}, "out.csv", 1,
                   testing::AllOf(mentions("--power auto", "--radius"), testing::Not(mentions("idw_"))));
    expect_refusal({"idw", folder.write("huge.csv", "x,y,v\n1e300,1,5\n-1e300,1,6\n")}, "out.csv", 2,
                   testing::AllOf(mentions("--size"), testing::Not(mentions("--cell"))));
    expect_refusal({"idw", points, "--lonlat", "--extent", "177,-19,-177,-15"}, "out.csv", 2,
                   mentions("write 183 for -177"));
}

}  // namespace
}  // namespace clarion::test
