#include <fmt/format.h>

#include "check/tool/reporter.hpp"
#include "report/suppressions.hpp"

namespace clarion::test {
namespace {

const std::vector<std::string> known_kinds{"out-of-bounds", "arg-size", "leak"};

std::string first_version() {
    return read_text(case_file("suppressions/version1.txt"));
}

bool is_suppressed(const std::string& rules, const channel::Finding& finding,
                   const report::Frame& caller = {}) {
    report::Report report{.findings = {{.finding = finding, .places = {{"called", {{}, caller}}}}}};
    suppress(report, report::parse_suppressions(rules, "rules", known_kinds));
    return report.findings.empty() && report.suppressed.size() == 1;
}

void expect_meaning_of_first_version(const std::string& rules) {
    EXPECT_TRUE(is_suppressed(rules, {.kind = "out-of-bounds", .kernel = "average", .line = {"", 23}}));
    EXPECT_FALSE(is_suppressed(rules, {.kind = "misaligned", .kernel = "average", .line = {"", 23}}));
    EXPECT_FALSE(is_suppressed(rules, {.kind = "out-of-bounds", .kernel = "leverage", .line = {"", 23}}));
    EXPECT_FALSE(is_suppressed(rules, {.kind = "out-of-bounds", .kernel = "average", .line = {"", 230}},
                               {.file = "/main.c", .line = 23}));

    EXPECT_TRUE(is_suppressed(rules, {.kind = "leak"}, {.module = "/opt/libvendor.so.2"}));
    EXPECT_FALSE(is_suppressed(rules, {.kind = "leak"}, {.module = "/opt/mylibvendor.so"}));

    EXPECT_TRUE(is_suppressed(rules, {.kind = "arg-size"}, {.file = "/src/old code/setup.c", .line = 41}));
    EXPECT_FALSE(is_suppressed(rules, {.kind = "arg-size"}, {.file = "/src/old code/setup.c", .line = 4}));
    EXPECT_FALSE(is_suppressed(rules, {.kind = "arg-size"}, {.file = "/src/setup.c", .line = 41}));

    EXPECT_TRUE(is_suppressed(rules, {.kernel = "fft_4", .line = {"kernels/fft.cl", 9}}));
    EXPECT_FALSE(is_suppressed(rules, {.kernel = "fft_4", .line = {"", 9}}));
}

TEST(Suppressions, VersionOneKeepsItsMeaning) {
    expect_meaning_of_first_version(first_version());
}

TEST(Suppressions, KnowAKernelsLineByEachOfItsNames) {
    const channel::Finding finding{.line = {.file = "<string 2>",
                                            .number = 3,
                                            .joined_number = 8,
                                            .origin_file = "/src/main.c",
                                            .origin_line = 41}};
    const std::string start = "clarion-suppressions 1\n";
    for (const char* rule : {"line=3", "line=8", "file=main.c line=41"})
        EXPECT_TRUE(is_suppressed(start + rule, finding)) << rule;
    for (const char* rule : {"line=41", "file=main.c line=3", "file=main.c line=8"})
        EXPECT_FALSE(is_suppressed(start + rule, finding)) << rule;
}

TEST(Suppressions, AreReadAsEditorsSaveThem) {
    for (const char* line_end : {"\r\n", "\r", " \t\n"}) {
        expect_meaning_of_first_version(fmt::to_string(fmt::join(split_at(first_version(), '\n'), line_end)));
    }
    expect_meaning_of_first_version("\xef\xbb\xbf" + first_version());
    expect_meaning_of_first_version(first_version() + first_version());
}

TEST(Suppressions, ABadLineIsNamed) {
    const auto refusal = [](const std::string& text) {
        return message_of<std::runtime_error>(
            [&] { return report::parse_suppressions(text, "rules", known_kinds); });
    };
    const std::string start = "clarion-suppressions 1\r\n\r\n";
    EXPECT_THAT(refusal("#\nkind=leak"), mentions("rules:2: ", "clarion-suppressions 1"));
    EXPECT_THAT(refusal("clarion-suppressions 2"), mentions("rules:1: ", "version 2"));
    EXPECT_THAT(refusal(start + "kind=leek"), mentions("rules:3: ", "'leek'", "out-of-bounds, ", "leak"));
    EXPECT_THAT(refusal(start + "kernal=a"), mentions("rules:3: ", "'kernal=a'"));
    EXPECT_THAT(refusal(start + "kernel= kind=leak"), mentions("rules:3: ", "'kernel='"));
    EXPECT_THAT(refusal(start + "kernel=a kernel=b"), mentions("rules:3: ", "twice"));
    EXPECT_THAT(refusal(start + "line=3-5"), mentions("rules:3: ", "'3-5'"));
    EXPECT_THAT(refusal(start + "file=\"a b"), mentions("rules:3: ", "quote"));
    EXPECT_THAT(refusal({"\xff\xfe#\0", 4}), mentions("UTF-8"));
}

TEST(Suppressions, AreCountedAndUnusedOnesMentioned) {
    const Words options{"--suppress", case_file("suppressions/version1.txt")};
    const CheckedRun run = run_reporter({"finding"}, options);
    EXPECT_EQ(run.status, 0);
    EXPECT_THAT(run.suppressed, testing::SizeIs(1));
    EXPECT_THAT(run.err, mentions("no findings, 1 suppressed", "version1.txt:5 matched nothing"));
    EXPECT_THAT(run.err, testing::Not(mentions("version1.txt:4")));
    EXPECT_EQ(run_reporter({"finding", "host"}, options).status, 66);

    const TempDir folder;
    const Words more{"--suppress", folder.write("more", "clarion-suppressions 1\nfile=tool/reporter.cpp")};
    EXPECT_EQ(run_reporter({"finding", "host"}, options + more).status, 0);
}

}  // namespace
}  // namespace clarion::test
