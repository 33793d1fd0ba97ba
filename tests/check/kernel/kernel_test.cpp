#include <fmt/format.h>

#include <clarion/context.hpp>
#include <clarion/error.hpp>

#include <map>
#include <random>
#include <regex>
#include <set>
#include <tuple>

#include "check/kernel/marked_run.hpp"

namespace clarion::test {
namespace {

/// What the runner printed of `out` for its only kernel.
std::vector<int> values_of(const Outcome& run) {
    std::istringstream text(run.out.substr(run.out.find(':') + 1));
    return {std::istream_iterator<int>(text), {}};
}

/// Devices take this version that do not list it, so their compiler is asked.
bool has_opencl_c_2() {
    try {
        std::ignore = Context().build("kernel void k(int n) {}", "-cl-std=CL2.0");
        return true;
    } catch (const BuildError&) {
        return false;
    }
}

TEST(KernelCheck, FindsEachFaultOnItsLine) {
    expect_marked_findings(kernel_case("faults.cl"), run_checked(runner({kernel_case("faults.cl")})));
}

TEST(KernelCheck, ChecksOpenClC3) {
    expect_marked_findings(kernel_case("modern.cl"),
                           run_checked(runner({"--options", "-cl-std=CL3.0", kernel_case("modern.cl")})));
}

TEST(KernelCheck, LeavesCorrectKernelsAsTheyWere) {
    expect_as_unchecked({kernel_case("correct.cl")});
}

TEST(KernelCheck, TakesOpenClC2WithOrWithoutGenericPointers) {
    if (!has_opencl_c_2()) GTEST_SKIP() << "the device has no OpenCL C 2.0";
    const TempDir folder;
    const auto file =
        folder.write("a.cl",
                     "void set(int* p) { *p = 4; }\n"
                     "kernel void k(global int* out) { int x; set(&x); out[get_global_linear_id()] = x; }");
    expect_as_unchecked({"--options", "-cl-std=CL2.0", file});
}

TEST(KernelCheck, TakesTheDevicesOwnAssembly) {
    const TempDir folder;
    const auto file = folder.write("a.cl", R"(kernel void k(global float* out) {
        float x = get_global_id(0);
#if defined(__NV_CL_C_VERSION)
        asm("add.f32 %0, %0, %0;" : "+f"(x));
#elif defined(__x86_64__)
        __asm__("addss %0, %0" : "+x"(x));
#endif
        out[get_global_id(0)] = x; })");
    expect_as_unchecked({file});
}

TEST(KernelCheck, ReadsOptionsAsTheDriverDoes) {
    const TempDir folder;
    const auto file = folder.write("a.cl",
                                   "\xEF\xBB\xBF// caf\xE9\r\nkernel void k(global int* out) {\r\n"
                                   "  out[0] = ONE + TWO + sizeof(TEXT) + __OPENCL_C_VERSION__;\r\n"
                                   "#ifdef __FAST_RELAXED_MATH__\r\n  out[1] = 9;\r\n#endif\r\n}");
    expect_as_unchecked(
        {"--options", "-cl-std=CL1.1 -Werror -D ONE -DTWO=2 -DTEXT=\"1\" -cl-fast-relaxed-math", file});
}

TEST(KernelCheck, NamesTheHeaderAndSeesItChange) {
    const TempDir folder;
    const auto file = folder.write("a.cl",
                                   "#include \"get.h\"\n"
                                   "kernel void k(global int* out, global int* in) { out[0] = get(in); }");
    const Words command = runner({"--options", "-I " + (folder / "include").string(), file});
    folder.write("include/get.h", "int get(global int* p) {\n    return p[63];\n}\n");
    EXPECT_EQ(run_checked(command).status, 0);

    folder.write("include/get.h", "int get(global int* p) {\n    return p[64];\n}\n");
    EXPECT_THAT(run_checked(command).findings,
                ElementsAre(AllOf(kernel_finding("out-of-bounds", 2, 16, "element 64 of 'in'"),
                                  Field(&Reported::file, testing::EndsWith("include/get.h")),
                                  Field(&Reported::source, "    return p[64];"))));
}

TEST(KernelCheck, FollowsPointersBetweenLinkedUnits) {
    const TempDir folder;
    const auto library = folder.write("library.cl",
                                      "constant int few[2] = {1, 2};\n"
                                      "global int* past(global int* p, int n) { return p + n; }\n"
                                      "int get(global int* p, int i) { return p[i]; }\n"
                                      "int pick(int i) { return few[i]; }\n");
    const auto caller =
        folder.write("caller.cl",
                     "global int* past(global int*, int);\nint get(global int*, int);\n"
                     "int pick(int);\nkernel void k(global int* out, global int* in, int n) {\n"
                     "  int own[2] = {get(past(in, n), 0), pick(n)};\n"
                     "  out[0] = own[n] + own[0] + own[1] + past(in, n)[-1];\n}\n");
    const CheckedRun run =
        run_checked(runner({"--options", "-cl-std=CL1.1", "--names", "out,in,n", library, caller}));
    EXPECT_THAT(run.findings,
                testing::UnorderedElementsAre(kernel_finding("out-of-bounds", 3, 16, "element 64 of 'in'"),
                                              kernel_finding("out-of-bounds", 4, 16, "element 64 of 'few'"),
                                              kernel_finding("out-of-bounds", 6, 16, "element 64 of 'own'")));
    EXPECT_EQ(values_of(run).at(0), 163);
}

TEST(KernelCheck, ChecksAReloadedBinaryAndAddsUpLaunches) {
    const TempDir folder;
    const auto file = folder.write("a.cl",
                                   "kernel void k(global int* out) {\n"
                                   "  out[get_global_id(0) + 64 * get_global_id(1)] = 1;\n}");
    const CheckedRun run =
        run_checked(runner({"--reload", "--names", "out", "--repeat", "300", "--global", "64,100", file}));
    EXPECT_THAT(run.findings, ElementsAre(kernel_finding("out-of-bounds", 2, 300UL * 64 * 99, "of 'out'")));
    EXPECT_EQ(run.launches_checked, 300);
}

TEST(KernelCheck, AccountsForLaunchesThatWereNeverAwaited) {
    const TempDir folder;
    const auto file = folder.write("a.cl", "kernel void k(global int* out) { out[-1] = 1; }");
    const CheckedRun run = run_checked(runner({"--abandon", "--repeat", "20", file}));
    EXPECT_THAT(run.findings,
                ElementsAre(kernel_finding("out-of-bounds", 1, 16 * run.launches_checked, "of 'out'")));
    EXPECT_EQ(run.launches_checked + run.launches_unchecked, 20);
    EXPECT_THAT(run.unchecked_reasons, ElementsAre(HasSubstr("ended before it had waited")));
}

TEST(KernelCheck, AFaultInALaterLaunchIsFound) {
    const TempDir folder;
    const auto file =
        folder.write("a.cl", "kernel void k(global int* out) { const int at = ++out[0]; out[at] = 1; }");
    const CheckedRun run = run_checked(runner({"--global", "1", "--repeat", "70", file}));
    EXPECT_THAT(run.findings,
                ElementsAre(kernel_finding("out-of-bounds", 1, 7, "wrote element 64 of 'out'")));
}

TEST(KernelCheck, AMissingDimensionIsAFindingOnlyWithEvidence) {
    const TempDir folder;
    const auto file =
        folder.write("a.cl",
                     "int row(void) { return get_global_id(1); }\n"
                     "kernel void k(global int* out) { out[16 * row() + get_global_id(0)] = 1; }");
    const CheckedRun slip = run_checked(runner({"--repeat", "5", file}));
    EXPECT_THAT(slip.findings, ElementsAre(kernel_finding("launch-dims", 1, 1, "at most 64 bytes of 'out'")));

    const CheckedRun covered = run_checked(runner({"--global", "64", file}));
    EXPECT_EQ(covered.status, 0);
    EXPECT_THAT(covered.notes,
                testing::Contains(kernel_finding("launch-dims", 1, 1, "get_global_id(1) is always 0")));
}

TEST(KernelCheck, SaysWhyItCouldNotCheck) {
    const TempDir folder;
    const auto file =
        folder.write("a.cl", "kernel void k(global int* out) { int __clarion = 42; out[0] = __clarion; }");
    const CheckedRun run = run_checked(runner({file}));
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.unchecked_reasons, ElementsAre(HasSubstr("redefinition of '__clarion'")));
    EXPECT_EQ(values_of(run).at(0), 42);
}

TEST(KernelCheck, FollowsAPointerWithoutKnownBoundsAndSaysSo) {
    const TempDir folder;
    const auto file = folder.write("a.cl", R"(constant int squares[] = {0, 1, 4, 9};
        kernel void k(global int* out) {
            const int i = get_global_id(0);
            int own[2] = {i, -i};
            const size_t table = (size_t)squares, mine = (size_t)own;
            out[i] = ((constant int*)table)[i & 3] + ((private int*)mine)[i & 1];
        })");
    const CheckedRun run = run_checked(runner({file}));
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.findings, IsEmpty());
    EXPECT_THAT(run.unchecked_reasons, ElementsAre(HasSubstr("where bounds are not known")));
    EXPECT_EQ(values_of(run).at(3), 6);
}

TEST(KernelCheck, SaysWhichAccessHasNoGuard) {
    const TempDir folder;
    const auto file = folder.write("a.cl", R"(void add(global int* to) { __sync_fetch_and_add(to, 1); }
        kernel void calls(global int* out) { add(out); }
        kernel void plain(global int* out) { prefetch(out, 1); atomic_inc(out); })");
    const CheckedRun run = run_checked(runner({file}));
    EXPECT_EQ(run.status, 1);
    EXPECT_EQ(run.launches_checked, 1);
    EXPECT_THAT(run.err, mentions("some accesses not checked in 1 launch of 'calls'", "__sync_fetch_and_add",
                                  "line 1"));
}

TEST(KernelCheck, DumpsAProgramThatTheDriverBuilds) {
    const TempDir folder;
    const auto file = folder.write("a.cl", "kernel void fill(global int* out) { out[0] = SEVEN; }");
    const Words command = runner({"--options", "-DSEVEN=7 -cl-mad-enable", file});
    EXPECT_EQ(run_checked(command, {}, {"--dump", folder / "new/dump"}).status, 0);
    std::set<std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder / "new/dump"))
        files.insert(entry.path());
    ASSERT_THAT(files, ElementsAre(testing::ContainsRegex("/fill-.*[.]cl$"), testing::EndsWith(".options")));
    EXPECT_THAT(read_text(*files.begin()), mentions("__CLARION_SITE(0)", "(7)"));
    EXPECT_EQ(read_text(*files.rbegin()), "-w -cl-mad-enable\n");
    EXPECT_EQ(run_process({built_program("clarion"), "build", *files.begin()}).status, 0);

    const CheckedRun refused = run_checked(command, {}, {"--dump", file});
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err, HasSubstr("cannot create the folder"));
}

TEST(KernelCheck, RewritesAgainWhatIsDamagedInItsCache) {
    const TempDir folder;
    const auto file = folder.write("a.cl", "kernel void k(global int* out) { out[0] = 4242; }");
    const Words cache{"-uCLARION_NO_CACHE", "CLARION_CACHE_DIR=" + (folder / "cache").string()};
    EXPECT_EQ(values_of(run_checked(runner({file}), cache)).at(0), 4242);
    int damaged = 0;
    for (const auto& entry : std::filesystem::directory_iterator(folder / "cache")) {
        std::string bytes = read_text(entry);
        const std::size_t place = bytes.rfind("(4242)");
        if (place == std::string::npos) continue;
        bytes[place + 1] ^= 1;
        folder.write(entry, bytes);
        ++damaged;
    }
    EXPECT_EQ(damaged, 1);
    EXPECT_EQ(values_of(run_checked(runner({file}), cache)).at(0), 4242);
}

/// Writes random reads, writes and pointer moves, a statement a line, and works out what they must do.
class RandomProgram {
public:
    explicit RandomProgram(unsigned seed) : random_(seed) {
        for (int i = 0; i < 64; ++i) {
            memory_[0].push_back(i);
            memory_[1].push_back(200 + i);
        }
        for (int statement = 0; statement < 150; ++statement) add_statement();
        source += "out[0] = sum; }";
        memory_[0][0] = sum_;
    }

    [[nodiscard]] const std::vector<int>& out() const { return memory_[0]; }

    std::string source =
        "global int* moved(global int* p, int by) { return p + by; } "
        "kernel void k(global int* out, global int* other, int n) { global int *p0 = out, *p1 = other; int "
        "sum = 0;\n";
    std::vector<testing::Matcher<Reported>> findings;

private:
    struct Pointer {
        int buffer;
        int offset;
    };

    int below(int limit) { return static_cast<int>(random_() % limit); }

    std::string random_pointer(Pointer& pointer, int depth) {
        const int form = depth == 0 ? 0 : below(6);
        if (form == 0) {
            const int which = below(2);
            pointer = variables_[which];
            return fmt::format("p{}", which);
        }
        const std::string inner = random_pointer(pointer, depth - 1);
        if (form == 1) {
            Pointer unchosen{};
            return fmt::format("(n < 0 ? {} : {})", random_pointer(unchosen, depth - 1), inner);
        }
        const int step = below(84) - 10 - pointer.offset;
        pointer.offset += step;
        const std::array<std::string, 4> forms{
            fmt::format("({} + {})", inner, step), fmt::format("(&{}[{}])", inner, step),
            fmt::format("moved({}, {})", inner, step),
            fmt::format("((global int*)((global char*){} + {}))", inner, 4 * step)};
        return forms[form - 2];
    }

    void add_statement() {
        ++line_;
        Pointer pointer{};
        const std::string expression = random_pointer(pointer, 3);
        const int action = below(4);
        if (action == 0) {
            variables_[pointer.buffer] = pointer;
            const bool swaps = below(2) == 0;
            source += fmt::format("p{} = {};", pointer.buffer, expression);
            source += swaps ? "{ global int* t = p0; p0 = p1; p1 = t; t = p1; p1 = p0; p0 = t; }\n" : "\n";
            return;
        }
        const bool inside = pointer.offset >= 0 && pointer.offset < 64;
        int dropped = 0;
        int& cell = inside ? memory_[pointer.buffer][pointer.offset] : dropped;
        source += fmt::format(
            fmt::runtime(std::array{"sum += *{};\n", "*{} = 7;\n", "{}[0] += 3;\n"}[action - 1]), expression);
        if (action == 1) sum_ += cell;
        if (action > 1) cell = action == 2 ? 7 : cell + 3;
        if (inside) return;
        findings.push_back(
            kernel_finding("out-of-bounds", line_, 1,
                           fmt::format("{} element {} of '{}'", action == 1 ? "read" : "wrote",
                                       pointer.offset, pointer.buffer == 0 ? "out" : "other")));
    }

    std::mt19937 random_;
    std::array<std::vector<int>, 2> memory_;
    std::array<Pointer, 2> variables_{{{0, 0}, {1, 0}}};
    int sum_ = 0;
    int line_ = 1;
};

TEST(KernelCheck, AgreesWithAModelOnRandomPrograms) {
    const TempDir folder;
    for (const unsigned seed : {1, 2}) {
        const RandomProgram program(seed);
        ASSERT_GT(program.findings.size(), 10U);
        const CheckedRun run = run_checked(runner({"--global", "1", folder.write("a.cl", program.source)}));
        EXPECT_THAT(run.findings, testing::UnorderedElementsAreArray(program.findings)) << "seed " << seed;
        EXPECT_EQ(values_of(run), program.out()) << "seed " << seed;
    }
}

}  // namespace
}  // namespace clarion::test
