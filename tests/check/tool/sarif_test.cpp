#include <nlohmann/json.hpp>

#include "check/tool/reporter.hpp"
#include "report/report.hpp"

namespace clarion::test {
namespace {

using nlohmann::json;

json run_of(const report::Report& report, const std::filesystem::path& root) {
    return json::parse(to_sarif(report, root)).at("runs").at(0);
}

std::string file_and_line(const json& location) {
    const json& physical = location.at("physicalLocation");
    return physical.at("artifactLocation").at("uri").get<std::string>() + ":" +
           physical.at("region").at("startLine").dump();
}

report::Place call_at(const std::string& role, const std::string& file, int line) {
    return {role, {{.module = "/work/app", .file = file, .line = line}}};
}

TEST(ReportSarif, PointsAtTheKernelsFileAndRelatesTheCalls) {
    const TempDir root;
    const report::Site site{{.kind = "out-of-bounds", .line = {root.write("a b#é.cl", ""), 3}, .count = 7},
                            "",
                            {call_at("launched", root / "src/main.c", 9), call_at("created", "/opt/x.c", 2)}};
    const json run = run_of({.findings = {site}}, root.path());
    const json& result = run.at("results").at(0);
    EXPECT_EQ(result.at("ruleId"), run.at("tool").at("driver").at("rules").at(0).at("id"));
    EXPECT_EQ(result.at("level"), "error");
    EXPECT_EQ(result.at("occurrenceCount"), 7);
    EXPECT_EQ(file_and_line(result.at("locations").at(0)), "a%20b%23%C3%A9.cl:3");
    EXPECT_EQ(file_and_line(result.at("relatedLocations").at(0)), "src/main.c:9");
    EXPECT_EQ(file_and_line(result.at("relatedLocations").at(1)), "file:///opt/x.c:2");
}

TEST(ReportSarif, PutsAKernelWithNoFileAtItsLaunchAndKeepsItsWordsText) {
    const report::Site site{{.title = "read", .kernel = "k", .line = {"", 3}, .message = "f[0](x) {1}"},
                            "",
                            {call_at("launched", "/work/main.c", 9)}};
    const json result = run_of({.suppressed = {site}}, "/work").at("results").at(0);
    EXPECT_EQ(file_and_line(result.at("locations").at(0)), "main.c:9");
    EXPECT_EQ(result.at("message").at("text"),
              R"(read in kernel 'k', line 3: f\[0\](x) {{1}}; launched at main.c:9)");
    EXPECT_EQ(result.at("suppressions").at(0).at("kind"), "external");
}

TEST(ReportSarif, ARunThatLeftSomethingOutIsNoSuccess) {
    const TempDir folder;
    EXPECT_EQ(run_reporter({"unchecked"}, {"--sarif", folder / "a.sarif"}).status, 1);
    const json run = json::parse(read_text(folder / "a.sarif")).at("runs").at(0);
    EXPECT_EQ(run.at("results"), json::array());
    EXPECT_EQ(run.at("invocations").at(0).at("executionSuccessful"), false);
    EXPECT_THAT(run.at("invocations").dump(), mentions("it came as SPIR-V"));
}

TEST(ReportSarif, ReplacesNeitherAnInputNorTheJson) {
    const TempDir folder;
    const std::string rules = folder.write("rules", "clarion-suppressions 1\n");
    EXPECT_EQ(run_clarion({"check", "--suppress", rules, "--sarif", rules, "true"}).status, 2);
    EXPECT_EQ(run_clarion({"check", "--json", folder / "a", "--sarif", folder / "./a", "true"}).status, 2);
    EXPECT_EQ(read_text(rules), "clarion-suppressions 1\n");
}

}  // namespace
}  // namespace clarion::test
