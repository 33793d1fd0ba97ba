#include "report/report.hpp"

#include "channel/loaded_module.hpp"
#include "check/tool/reporter.hpp"
#include "report/debug_info.hpp"
#include "report/merge.hpp"

namespace clarion::test {
namespace {

report::Frame frame_at(const std::string& file, int line) {
    return {.module = "/work/app", .file = file, .line = line};
}

report::Report report_of(const channel::Finding& finding, const std::vector<report::Place>& places = {}) {
    return {.findings = {{.finding = finding, .places = places}}, .saw_opencl = true};
}

std::string text_of_call(const std::vector<report::Frame>& stack) {
    return to_text(report_of({}, {{"called", stack}}), false);
}

TEST(ReportText, ShowsAFindingThenNotesThenTheLaunches) {
    report::Report report = report_of({.title = "out-of-bounds read",
                                       .kernel = "average",
                                       .line = {"", 23, "  temp += src[i];\r"},
                                       .message = "work-item (0, 0, 0) read element -1923",
                                       .count = 20'149},
                                      {{"launched", {frame_at("/work/filter.cpp", 88)}},
                                       {"buffer created", {frame_at("/work/filter.cpp", 61)}}});
    report.notes = {{{.title = "probe", .message = "there is no GPU"}}};
    report.launches_checked = 1200;
    report.launches_unchecked = 5;
    report.unchecked = {{"it came as SPIR-V", 5, {"a", "b", "c", "d"}}};
    EXPECT_EQ(to_text(report, false), R"(
out-of-bounds read in kernel 'average', line 23
   23 |   temp += src[i];
  work-item (0, 0, 0) read element -1923; 20,148 more like it
  launched at filter.cpp:88; buffer created at filter.cpp:61

note: probe: there is no GPU
clarion: 5 launches of 'a', 'b', 'c' and 1 other kernel not checked, because it came as SPIR-V
clarion: 1 finding; 1,200 launches checked, 5 unchecked
)");
}

TEST(ReportText, ShowsTheSitesOfOneCauseAsOneFinding) {
    const auto site = [](int line, const char* cause, const char* kind = "out-of-bounds") {
        return report::Site{{.kind = kind,
                             .title = "read",
                             .kernel = "k",
                             .line = {"", line, "x"},
                             .message = cause,
                             .cause = cause}};
    };
    report::Report report{.findings = {site(1, "a"), site(2, "b"), site(3, "a", "misaligned"), site(4, ""),
                                       site(5, ""), site(6, "b")}};
    report.findings.back().finding.cause = "b\na";
    merge_same_causes(report.findings);
    EXPECT_THAT(to_text(report, false), mentions(R"(line 1
    1 | x
  a
  the same cause shows in 2 more places:
    2 | x
          b
    6 | x
          b

)",
                                                 "clarion: 4 findings;"));
}

TEST(ReportText, UsersTextCannotSteerTheTerminalOrBreakTheJson) {
    const report::Report report = report_of(
        {.kernel = "a\nb", .line = {"", 1, "\x1b[2J \xc2\x9b caf\xe9 café"}, .log = "one\n\atwo\xf0\x9f"});
    EXPECT_THAT(to_text(report, false), mentions(R"('a\x0ab')", R"(\x1b[2J \xc2\x9b caf\xe9 café)",
                                                 "    one\n    \\x07two\\xf0\\x9f\n"));
    EXPECT_THAT(to_json(report), mentions(R"(\u001b[2J)", "caf\uFFFD café"));
}

TEST(ReportText, NoFieldCarriesAnEscapeSequence) {
    const std::string bad = "\x1b]0;title\a";
    const report::Frame frame{.module = bad, .function = bad, .file = bad};
    const report::Site site{{.title = bad,
                             .kernel = bad,
                             .line = {bad, 1, bad},
                             .message = bad,
                             .log = bad,
                             .other_line = {bad, 2, bad}},
                            bad,
                            {{bad, {frame}}, {bad, {frame_at(bad, 3)}}}};
    const report::Report report{.findings = {site},
                                .notes = {site},
                                .unused_rules = {bad},
                                .unchecked = {{bad, 1, {bad}}, {bad, 1, {bad}, bad}},
                                .failures = {bad},
                                .warnings = {bad}};
    const std::string text = to_text(report, false);
    EXPECT_THAT(text, mentions(R"(\x1b]0;title\x07)"));
    EXPECT_EQ(text.find_first_of("\x1b\a"), std::string::npos) << text;
}

TEST(ReportText, HasColourOnlyOnATerminalThatWantsIt) {
    const auto on_terminal = [](const Words& environment) {
        const std::string command = R"("$CLARION" check -- "$REPORTER" finding)";
        return run_process({"script", "-qec", command, "/dev/null"},
                           environment + Words{"TERM=xterm", "CLARION=" + built_program("clarion"),
                                               "REPORTER=" + built_program("check_reporter")})
            .out;
    };
    const auto is_plain = testing::AllOf(mentions("out-of-bounds read"), testing::Not(mentions("\x1b")));
    EXPECT_THAT(on_terminal({"-uNO_COLOR"}), mentions("\x1b[1;31mout-of-bounds read"));
    EXPECT_THAT(on_terminal({"NO_COLOR=1"}), is_plain);
    EXPECT_THAT(run_reporter({"finding"}).err, is_plain);
}

TEST(ReportJson, KeepsNotesApartAndGivesNullForWhatIsAbsent) {
    const CheckedRun run = run_reporter({"note"});
    EXPECT_THAT(run.notes, testing::ElementsAre(testing::Field(&Reported::message, "no GPU")));
    EXPECT_THAT(run.json,
                mentions(R"("version": 1,)", R"("findings": [])", R"("kernel": null)", R"("line": null)"));
}

TEST(HostPlace, IsTheUsersOwnLine) {
    EXPECT_THAT(text_of_call({{.module = "/lib/libOpenCL.so.1.0.0", .file = "/build/loader.c", .line = 1},
                              frame_at("/opt/sdk/CL/opencl.hpp", 2),
                              frame_at("/opt/include/clarion/kernel.hpp", 3),
                              frame_at("/usr/include/c++/12/functional", 4),
                              {.module = "/lib/libopencv_core.so", .function = "cv::blur"},
                              frame_at("/work/main.cpp", 5),
                              frame_at("/work/main.cpp", 6)}),
                mentions("  called at main.cpp:5\n"));
    EXPECT_THAT(text_of_call({frame_at("/work/helpers.h", 7), frame_at("/work/main.c", 8)}),
                mentions("  called at helpers.h:7 from main.c:8\n"));
}

TEST(HostPlace, ComesFromDebugInformationThroughInlining) {
    for (const char* program : {"check_reporter", "check_reporter_fixed_address"}) {
        const CheckedRun run = run_checked({built_program(program), "host"});
        EXPECT_THAT(run.err, mentions("called at reporter.cpp:" + run.out)) << program;
        EXPECT_EQ(run.findings.at(0).places.at(0).module, built_program(program));
    }
}

TEST(HostPlace, IsTheModuleAndFunctionWithoutDebugInformation) {
    const CheckedRun run = run_checked({built_program("check_reporter_without_lines"), "two-calls"});
    EXPECT_THAT(run.findings, testing::SizeIs(2));
    EXPECT_THAT(run.err, mentions("called at check_reporter_without_lines+0x", "record_from_two_calls"));
}

TEST(HostPlace, ComesFromBinutilsWithoutClarionsOwnTool) {
    const std::uint64_t offset = channel::locate(reinterpret_cast<const void*>(&text_of_call)).offset;
    report::Report report = report_of({}, {{"called", {{built_program("test_check_tool"), offset}}}});
    add_debug_info(report, "/absent");
    EXPECT_THAT(report.findings[0].places[0].stack.at(0).function, mentions("text_of_call"));
}

}  // namespace
}  // namespace clarion::test
