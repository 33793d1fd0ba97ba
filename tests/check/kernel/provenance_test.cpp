#include "check/kernel/marked_run.hpp"

namespace clarion::test {
namespace {

void expect_faulty_views_found(const std::string& options, const Words& checks = {}) {
    const std::string file = kernel_case("views.cl");
    expect_marked_findings(file, run_checked(runner({"--options", options + " -DFAULTY", file}), {}, checks));
}

TEST(PointerInStruct, KeepsTheBoundsOfItsBuffer) {
    expect_faulty_views_found("");
}

TEST(PointerInStruct, LeavesCorrectKernelsAsTheyWere) {
    expect_as_unchecked({kernel_case("views.cl")});
}

TEST(PointerInStruct, IsFollowedBesideAllOtherChecks) {
    expect_faulty_views_found("", {"--all"});
}

TEST(PointerInStruct, IsFollowedBetweenLinkedUnits) {
    const TempDir folder;
    const std::string header =
        "typedef struct { int n; global int* at; } View; View view(global int* at); int last(View v);\n";
    const auto helpers = folder.write("a.cl", header + R"(View view(global int* at) { return (View){64, at}; }
        int last(View v) { return v.at[v.n]; })");
    const auto kernel = folder.write("b.cl", header +
                                                 "kernel void k(global int* out, global int* other) { "
                                                 "*out = last(view(other)); }");
    const CheckedRun run = run_checked(runner({"--names", "out,other", helpers, kernel}));
    EXPECT_THAT(run.findings, ElementsAre(kernel_finding("out-of-bounds", 3, 16, "element 64 of 'other'")));
    EXPECT_THAT(run.err, testing::Not(HasSubstr("unknown origin")));
}

}  // namespace
}  // namespace clarion::test
