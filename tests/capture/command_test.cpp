// Which launches `clarion capture` takes, where it puts them, and how the other tools lead to it.

#include <nlohmann/json.hpp>
#include <random>

#include "captured_run.hpp"
#include "report/capture_command.hpp"

namespace clarion::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using CaptureCommand = CaptureTest;
using SlowCaptureCommand = CaptureTest;

TEST_F(CaptureCommand, TakesEachKernelsFirstLaunchAndPassesTheStatusOn) {
    const Outcome outcome = run({"clarion", "capture", "-o", "taken", "--", "sh", "-c",
                                 "capture_subject thrice && capture_subject thrice; exit 5"});
    EXPECT_EQ(outcome.status, 5);
    EXPECT_THAT(outcome.err, mentions("captured 1 launch of 1 kernel in 'taken'"));
    EXPECT_THAT(launch_numbers(), ElementsAre(1));
}

TEST_F(CaptureCommand, CountsAcrossProcesses) {
    const Outcome outcome = run({"clarion", "capture", "-o", "taken", "--kernel", "mix*", "--launches", "3-4",
                                 "--", "sh", "-c", "capture_subject thrice; capture_subject thrice"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(launch_numbers(), ElementsAre(3, 4));
    EXPECT_EQ(held(manifest().launches[1], 0, before), series(0));
}

TEST_F(CaptureCommand, SaysWhatThereWasWhereNothingMatches) {
    const Outcome outcome =
        capture({"thrice"}, {"--kernel", "mix_in", "--kernel", "blur", "--launches", "4"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err,
                mentions("no launch 4 of 'mix_in'", "no launch 4 of 'blur'", "launched 'mix_in' (3 times)"));
    EXPECT_FALSE(fs::exists(scratch / "taken"));
}

TEST_F(CaptureCommand, StopsCleanlyAtItsLimit) {
    const Outcome outcome = capture({"thrice", "relations"}, {"--launches", "1-", "--max-size", "14K"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, mentions("5 launches of 'mix_in' not captured", "limit", "--max-size"));
    EXPECT_EQ(outcome.out, run({"capture_subject", "thrice", "relations"}).out);
    EXPECT_THAT(launch_numbers(), ElementsAre(1, 2, 3));
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch / "taken/data"), {}), 5);
}

TEST_F(CaptureCommand, LeavesTheUsersFilesAlone) {
    const fs::path own = scratch.write("full/data/notes.txt", "mine");
    for (const fs::path& output : {scratch / "full", own}) {
        const Outcome outcome = run({"clarion", "capture", "-o", output, "--", "touch", "ran"});
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, mentions(output.string()));
    }
    EXPECT_EQ(read_text(own), "mine");
    EXPECT_FALSE(fs::exists(scratch / "ran"));

    const Outcome outcome = run({"clarion", "capture", "-o", "taken", "--", "sh", "-c",
                                 "capture_subject thrice; printf mine > taken/manifest.json"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, mentions("the capture stays in"));
    EXPECT_EQ(read_text(scratch / "taken/manifest.json"), "mine");
}

TEST_F(CaptureCommand, RefusesBadOptions) {
    for (const Words& options : std::vector<Words>{{"--launches", "0"},
                                                   {"--launches", "3-2"},
                                                   {"--launches", "1-2-3"},
                                                   {"--launches", "x"},
                                                   {"--max-size", "5"},
                                                   {"--max-size", "0G"}}) {
        const Outcome outcome = capture({}, options);
        EXPECT_EQ(outcome.status, 2) << options[1];
        EXPECT_THAT(outcome.err, mentions(options[0]));
    }
}

TEST_F(CaptureCommand, IsPrintedSoThatAShellGivesTheSameWordsBack) {
    std::mt19937 random(1);
    Words words{"", "=x", "~", "it's", "$(touch ran)", "a\nb", "\x1b[2J'\\", "é", "\3777"};
    constexpr std::string_view letters = " \t\n'\"\\$`!*?#;&|<>(){}~a7\x01\xc3\xa9";
    while (words.size() < 200) {
        std::string& word = words.emplace_back(random() % 6, ' ');
        for (char& letter : word) letter = letters[random() % letters.size()];
    }
    const std::string command = report::capture_command("blur", 3, words);
    EXPECT_EQ(command.find_first_of("\n\t\x1b\x01\xff"), std::string::npos);
    std::string expected = "capture|-o|blur-3|--kernel|blur|--launches|3|--|";
    for (const std::string& word : words) expected += word + '|';
    EXPECT_EQ(run({"bash", "-c", R"(clarion() { printf '%s|' "$@"; }; )" + command}).out, expected);
}

TEST_F(CaptureCommand, IsPrintedForASlowKernel) {
    const Outcome profiled =
        run({"clarion", "profile", "--json", "report.json", "--", "capture_subject", "thrice"});
    const nlohmann::json kernel = nlohmann::json::parse(read_text(scratch / "report.json"))["kernels"].at(0);
    const std::string command = kernel["capture"];
    const std::uint64_t slowest = kernel["slowest_launch"];
    EXPECT_THAT(profiled.err, mentions(command));
    ASSERT_EQ(run({"sh", "-c", command}).status, 0) << command;
    EXPECT_THAT(launch_numbers("mix_in-" + std::to_string(slowest)), ElementsAre(slowest));
}

TEST_F(SlowCaptureCommand, LeavesTheLibrarysSelfTestsOut) {
    ASSERT_EQ(run({"clarion", "capture", "-o", "taken", "--", "clarion", "demo", "square"}).status, 0);
    EXPECT_THAT(launch_numbers(), ElementsAre(1));
    EXPECT_GE(manifest().launches.at(0).storages.at(0).size, 1'000'000 * sizeof(float));
}

TEST_F(SlowCaptureCommand, IsPrintedForAFindingAndLeadsBackToIt) {
    const std::string command =
        "clarion capture -o mix_in-6 --kernel mix_in --launches 6 -- capture_subject thrice overrun then 'a "
        "b'";
    const Outcome checked =
        run({"clarion", "check", "--", "capture_subject", "thrice", "overrun", "then", "a b"});
    ASSERT_THAT(checked.err, mentions("out-of-bounds read", command));
    ASSERT_EQ(run({"sh", "-c", command}).status, 0);
    const Outcome replayed = run({"clarion", "replay", "mix_in-6", "--check"});
    EXPECT_EQ(replayed.status, 66);
    EXPECT_THAT(replayed.err, mentions("out-of-bounds read", "element 63"));
    EXPECT_THAT(replayed.err, testing::Not(mentions("clarion capture")));
}

}  // namespace
}  // namespace clarion::test
