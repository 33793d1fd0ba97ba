// Reads of write-only buffers, casts, dimensions that a kernel ignores, and loops that run away.

#include <fmt/format.h>

#include <random>

#include "base/process.hpp"
#include "check/kernel/marked_run.hpp"
#include "rewrite/unit.hpp"

namespace clarion::test {
namespace {

using testing::Not;

CheckedRun run_faulty(const std::string& name) {
    CheckedRun run = run_checked(runner({"--options", "-DFAULTY", kernel_case(name)}));
    expect_marked_findings(kernel_case(name), run);
    return run;
}

rewrite::Unit rewritten(const std::string& source) {
    const rewrite::RewriteRequest request{
        .source = source, .instrumentation = {{"bounds", "runaway"}, rewrite::Need::provenance}};
    const std::filesystem::path parts =
        std::filesystem::path(built_program("clarion")).parent_path() / CLARION_PARTS_FROM_BIN;
    rewrite::Unit unit;
    EXPECT_TRUE(decode(base::output_of({{parts / "check_rewriter"}}, encode(request)).out, unit));
    EXPECT_EQ(unit.failure, "");
    return unit;
}

TEST(WriteOnly, IsFoundAndStillReadsTheValue) {
    const TempDir folder;
    const CheckedRun faulty = run_faulty("write_only.cl");
    const CheckedRun mended =
        run_checked(runner({kernel_case("write_only.cl")}), {}, {"--dump", folder / "dump"});
    EXPECT_EQ(mended.status, 0) << mended.err;
    EXPECT_EQ(faulty.out, mended.out);
    // A kernel that only writes such a buffer gets the ordinary build.
    for (const auto& entry : std::filesystem::directory_iterator(folder / "dump")) {
        EXPECT_THAT(read_text(entry), Not(HasSubstr("#define __CLARION_HAS_WRITE_ONLY 1")));
        EXPECT_THAT(read_text(entry), Not(HasSubstr("__VA_ARGS__"))) << "older compilers refuse it";
    }
}

/// A launch is watched only if the rewriter cannot rule a read out, so it must never do that wrongly.
TEST(WriteOnly, ReadsAreToldFromWritesAlongRandomChains) {
    constexpr std::array steps{"global int* {1} = {0} + n;",
                               "global int* {1}; if (n) {1} = &{0}[n]; {1} += 2;",
                               "global int* {1} = (global int*)((global char*){0} - 4);",
                               "global int* {1} = 0; for (; n; --n, {1}++) {1} = {0}++;"};
    constexpr std::array stores{"{0}[n] = 1;", "*{0}++ = n;", "((global int2*){0})->y = 1;",
                                "vstore2((int2)1, n, {0});", "put({0} + 1);"};
    constexpr std::array reads{"n = *{0};",
                               "{0}[n] += 1;",
                               "(*{0})++;",
                               "{0}[{0}[0]] = 1;",
                               "if ({0}[1]) return;",
                               "get({0});",
                               "atomic_xchg({0}, 1);",
                               "vload2(n, {0});",
                               "n = *same({0});",
                               "n = *(n ? {0} : 0);",
                               "n = *({0} += 1);",
                               "global int* kept[1] = {{{0}}}; n = **kept;",
                               "n = **&{0};",
                               "n = *({{ {0}; }});",
                               "global int* copy; n = *(copy = {0});",
                               "n = ((global int2*){0})[0].xx.y;"};
    std::mt19937 random(5);
    std::string source =
        "void put(global int* p) { *p = 1; } int get(global int* p) { return *p; }\n"
        "global int* same(global int* p) { return p; }\n";
    constexpr int count = 200;
    for (int number = 0; number < count; ++number) {
        source += fmt::format("kernel void k{}(global int* p0, int n) {{", number);
        const std::size_t length = random() % 4;
        const auto pointer = [](std::size_t link) { return fmt::format("p{}", link); };
        for (std::size_t link = 0; link < length; ++link)
            source +=
                fmt::format(fmt::runtime(steps[random() % steps.size()]), pointer(link), pointer(link + 1));
        source += fmt::format(fmt::runtime(stores[random() % stores.size()]), pointer(length));
        if (number % 2 == 1)
            source +=
                fmt::format(fmt::runtime(reads[number / 2 % reads.size()]), pointer(random() % (length + 1)));
        source += "}\n";
    }
    const rewrite::Unit unit = rewritten(source);
    for (int number = 0; number < count; ++number)
        EXPECT_EQ(unit.kernels.at(fmt::format("k{}", number)).noted.contains("never read"), number % 2 == 0)
            << number;
}

TEST(Casts, NeedTheAlignmentToBeDeclared) {
    const CheckedRun faulty = run_faulty("casts.cl");
    EXPECT_THAT(faulty.err,
                mentions("'pairs' (constant, 4 int), whose declaration does not promise that it is aligned "
                         "for int2; add __attribute__((aligned(8)))"));
    const CheckedRun mended = run_checked(runner({kernel_case("casts.cl")}));
    EXPECT_EQ(mended.status, 0) << mended.err;
}

std::vector<Reported> dimension_notes(CheckedRun run) {
    std::erase_if(run.notes, [](const Reported& note) { return note.kind != "launch-dims"; });
    return run.notes;
}

TEST(ExtraDimension, IsAFindingOnlyWithEvidence) {
    const TempDir folder;
    const auto file = folder.write("a.cl", R"(
        kernel void rows(global int* out) { out[get_global_id(0)] = 1; }
        kernel void columns(global int* out) { out[get_global_id(1)] = 1; }
        kernel void few(global int* out) { if (get_global_id(0) == 0) out[0] = 1; }
        kernel void idle(global int* out) {}
        kernel void counts(global int* out) { out[atomic_inc(out) % 8 + 1] = 1; }
        kernel void adapts(global int* out) { out[get_global_id(0)] = get_work_dim(); }
        size_t place(int axis) { return get_local_id(axis); }
        kernel void computes(global int* out) { out[place(0) + place(1)] = 1; })");
    const CheckedRun run = run_checked(runner({"--global", "16,4", file}));
    const auto of = [](const std::string& kernel, const std::string& words) {
        return AllOf(Field(&Reported::kernel, kernel), kernel_finding("launch-dims", 0, 1, words));
    };
    EXPECT_THAT(run.findings,
                testing::UnorderedElementsAre(of("rows",
                                                 "never asks for get_global_id(1), so it does the same work "
                                                 "4 times; it wrote at most 64 bytes of 'out'"),
                                              of("columns", "never asks for get_global_id(0)")));
    EXPECT_THAT(
        dimension_notes(run),
        testing::UnorderedElementsAre(of("rows", "16 x 4"), of("columns", "16 x 4"), of("few", "16 x 4")));
}

TEST(ExtraDimension, IsNoneWhereItIsOneWideOrCountedThrough) {
    const TempDir folder;
    const auto file = folder.write("a.cl", "kernel void k(global int* out) { out[ID] = 1; }");
    for (const Words& command :
         {runner({"--global", "16,1", "--options", "-DID=get_global_id(0)", file}),
          runner({"--global", "4,4", "--options", "-cl-std=CL3.0 -DID=get_global_linear_id()", file})}) {
        const CheckedRun run = run_checked(command);
        EXPECT_EQ(run.status, 0) << run.err;
        EXPECT_THAT(dimension_notes(run), IsEmpty());
    }
}

void expect_loops_ended(const Words& options) {
    const std::string file = kernel_case("runaway.cl");
    CheckedRun run = run_checked(runner({"--global", "32", "--options", "-DFAULTY", file}), {}, options);
    // A runaway loop passes more barriers than the check for races can count.
    std::erase_if(run.unchecked_reasons,
                  [](const std::string& reason) { return reason.ends_with("16,383 barriers"); });
    expect_marked_findings(file, run);
    for (const Reported& finding : run.findings)
        EXPECT_EQ(finding.title.starts_with("runaway"), finding.kernel != "bounded") << finding;
    expect_as_unchecked({"--global", "32", file}, options);
}

TEST(RunawayLoop, IsLookedForOnlyWhereItCanBeEndedAndMayNeedIt) {
    const std::vector<std::pair<std::string, bool>> loops{
        {"for (int i = 0; i < n - 1; ++i) s += p[i];", false},
        {"for (size_t i = 0; i < u && p[i]; i += get_global_size(0)) ++s;", false},
        {"for (uint i = p[0]; i < p[1]; ++i) s += p[i];", false},
        {"for (uint i = u; i > 0; --i) s += p[i];", false},
        {"for (uint i = u / 2; i > 0; i >>= 1) { s += p[i]; barrier(0); }", false},
        {"while (s < n) { p[s] = 0; s += 2; }", false},
        {"for (int i = 0; i + 3 < n; i += 4) s += p[i];", false},
        {"for (int i = 0; i != n; ++i) s += p[i];", false},
        {"do p[0] = 1; while (0);", false},
        {"while (s != n) s = 3 * s + 1;", false},
        {"while (p[s++]) { if (n) return; } barrier(0);", false},
        {"for (int i = 0; i < n; --i) s += p[i];", true},
        {"for (int i = 0; s < n; ++i) p[i] = 0;", true},
        {"for (int i = 0; i < n; ++i) n += !p[i];", true},
        {"for (int i = 0; i < INT_MAX; ++i) if (p[i]) break;", true},
        {"for (int i = s; i != n; ++i) p[i] = 0;", true},
        {"for (uchar i = 0; i < n; ++i) p[i] = 0;", true},
        {"const uint last = u - 1; for (uint i = 0; i < last; ++i) p[i] = 0;", true},
        {"for (uint i = u; i > 0; i -= 2) p[i] = 0;", true},
        {"while (s < n) { if (p[u++]) ++s; }", true},
        {"while (s < n) { if (!p[u++]) continue; ++s; }", true},
        {"while (p[s++]) { if (n) barrier(0); }", true}};
    std::string source;
    for (std::size_t number = 0; number < loops.size(); ++number)
        source += fmt::format("void f{}(global int* p, int n, uint u, int s) {{ {} }}\n", number,
                              loops[number].first);
    const std::string text = rewritten(source).source;
    for (std::size_t number = 0; number < loops.size(); ++number) {
        const std::size_t start = text.find(fmt::format("void f{}(", number));
        const std::string function =
            text.substr(start, text.find(fmt::format("void f{}(", number + 1)) - start);
        EXPECT_EQ(function.find("__clarion_loop") != std::string::npos, loops[number].second)
            << loops[number].first;
    }
}

TEST(RunawayLoop, IsEndedAndNoOther) {
    expect_loops_ended({});
}

TEST(RunawayLoop, IsEndedWhereAnArgumentIsAWrongLimit) {
    const TempDir folder;
    const auto file = folder.write("a.cl", R"(int sum(global const int* values, int count) {
        int all = 0;
        for (int i = 0; i < count; ++i) all += values[i];
        return all; }
        kernel void k(global int* out, global const int* in, int garbage) {
            local int tile[16];
            const int item = get_local_id(0), tiles = LIMIT / 16;
            for (int t = 0; t < tiles; ++t) {
                tile[item] = in[16 * t + item];
                barrier(CLK_LOCAL_MEM_FENCE);
                for (int i = 0; i < 16; ++i) out[item] += tile[i];
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            out[item] += sum(in, LIMIT); })");
    const CheckedRun run = run_checked(runner({"--options", "-DLIMIT=garbage", file}));
    EXPECT_THAT(run.findings, testing::UnorderedElementsAre(
                                  kernel_finding("out-of-bounds", 3, testing::_, "loop at line 3 went on"),
                                  kernel_finding("out-of-bounds", 9, testing::_, "loop at line 8 went on")));
    expect_as_unchecked({"--options", "-DLIMIT=garbage%64", file});
}

TEST(RunawayLoop, HasAsLimitsOnlyTheArgumentsThatGoIntoItsCondition) {
    const rewrite::Unit unit = rewritten(R"(
        void clear(global int* p, int count, int value) { for (int i = 0; i < count; ++i) p[i] = value; }
        kernel void k(global int* p, int seed, int width, ulong first, float scale) {
            int i;
            clear(p, 2 * width, seed);
            for (i = first; i > scale; --i) p[i] = seed;
        })");
    EXPECT_THAT(unit.kernels.at("k").noted.at("loop limits"),
                ElementsAre(Field(&rewrite::Site::constant, 2), Field(&rewrite::Site::constant, 3)));
}

TEST(RunawayLoop, IsEndedAmongVotes) {
    expect_loops_ended({"--races"});
}

TEST(RunawayLoop, IsEndedInEachOfManyGroups) {
    const TempDir folder;
    const auto file = folder.write("a.cl", R"(kernel void k(global int* out, global const int* in) {
        uint i = 0;
        while (in[i] != 7) { ++i; barrier(CLK_LOCAL_MEM_FENCE); }
        while (in[i] != 8) ++i;
        if (i > 64) atomic_inc(out); })");
    const CheckedRun run = run_checked(runner({"--global", "16384", "--repeat", "10", file}));
    EXPECT_THAT(run.findings,
                testing::UnorderedElementsAre(kernel_finding("out-of-bounds", 3, testing::_, "was ended"),
                                              kernel_finding("out-of-bounds", 4, testing::_, "was ended")));
    EXPECT_THAT(run.out, testing::StartsWith("k: 163840 "));
}

}  // namespace
}  // namespace clarion::test
