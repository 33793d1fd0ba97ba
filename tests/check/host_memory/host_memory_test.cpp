#include <fmt/core.h>

#include "base/text.hpp"
#include "check/support/checked_run.hpp"
#include "cli/command_test.hpp"

namespace clarion::test::host_memory {
namespace {

std::string subject_file(const std::string& name) {
    return source_dir() / "tests/check/host_memory" / name;
}

using ReportMatchers = std::vector<testing::Matcher<Reported>>;

auto is_place(const std::string& file, int line) {
    return testing::AllOf(testing::Field(&ReportedPlace::file, testing::EndsWith(file)),
                          testing::Field(&ReportedPlace::line, line));
}

/// What subject.hpp says of a comment's words, for the call on that line.
testing::Matcher<Reported> matcher_for(const std::string& words, const std::string& file, int line) {
    const Words parts = split_at(words, ';');
    testing::Matcher<Reported> matcher = testing::AllOf(
        testing::Field(&Reported::message, testing::HasSubstr(parts[0])),
        testing::ResultOf([](const Reported& each) { return each.places.at(0); }, is_place(file, line)));
    if (parts.size() == 1) return matcher;
    const std::size_t blank = parts[1].rfind(' ');
    const auto place = testing::AllOf(testing::Field(&ReportedPlace::role, parts[1].substr(1, blank - 1)),
                                      is_place(file, line + std::stoi(parts[1].substr(blank))));
    return testing::AllOf(matcher, testing::Field(&Reported::places, testing::Contains(place)));
}

/// The program says "without FUNCTION" where the device lacks what that needs.
ReportMatchers marked(const std::string& mark, const Words& parts, const std::string& output) {
    ReportMatchers matchers;
    for (const std::string& part : parts) {
        int number = 0;
        bool is_run = true;
        for (const std::string& line : split_at(read_text(subject_file(part + ".cpp")), '\n')) {
            ++number;
            if (line.starts_with("void "))
                is_run = output.find("without " + line.substr(5, line.find('(') - 5)) == std::string::npos;
            if (const std::size_t at = line.find(mark); at != std::string::npos && is_run)
                matchers.push_back(matcher_for(line.substr(at + mark.size()), part + ".cpp", number + 1));
        }
    }
    return matchers;
}

std::vector<Reported> of_host_memory(std::vector<Reported> all) {
    std::erase_if(all, [](const Reported& each) { return each.kind != "host-memory"; });
    return all;
}

void expect_marked_faults(const std::string& program, const Words& parts, const Words& environment = {}) {
    const CheckedRun run = run_checked(Words{program, "faulty"} + parts, environment);
    EXPECT_THAT(run.out, testing::EndsWith("done\n")) << run.err;
    EXPECT_THAT(run.findings, testing::UnorderedElementsAreArray(marked("// FINDING ", parts, run.out)))
        << run.err;
    EXPECT_THAT(of_host_memory(run.notes),
                testing::UnorderedElementsAreArray(marked("// NOTE ", parts, run.out)));
}

void expect_silence(const std::string& program, const Words& environment = {}) {
    const CheckedRun run = run_checked({program, "mended", "sizes", "loans"}, environment);
    EXPECT_THAT(run.out, testing::EndsWith("done\n"));
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_THAT(of_host_memory(run.notes), testing::IsEmpty());
}

const std::string subject = built_program("check_memory_subject");

/// A driver may need what is there.
std::string preloading(const std::string& library) {
    return fmt::format("LD_PRELOAD={} {}", library, base::environment("LD_PRELOAD"));
}

TEST(HostMemory, FindsEachMarkedFault) {
    // A sanitizer ends the program at the first use of what was freed.
    expect_marked_faults(subject, IS_SANITIZED != 0 ? Words{"sizes"} : Words{"sizes", "loans"});
}

TEST(HostMemory, IsSilentOnceTheyAreMended) {
    expect_silence(subject);
}

TEST(HostMemory, IsWatchedInAForkedWorker) {
    const Words forks{"CLARION_TEST_FORKS=1"};
    if (IS_SANITIZED != 0) GTEST_SKIP() << "a sanitizer ends the program at the first use of what was freed";
    if (run_process({"timeout", "10", subject, "mended", "loans"}, forks).out != "done\n")
        GTEST_SKIP() << "the driver fails or hangs after a fork";
    expect_marked_faults(subject, {"loans"}, forks);
}

TEST(HeapLibrary, ComesBeforeTheUsersOwnAndOnlyOnce) {
    const Words show{"sh", "-c", "echo $LD_PRELOAD"};
    const Outcome nested =
        run_clarion(Words{"check", built_program("clarion"), "check", "--"} + show, {"LD_PRELOAD=libm.so.6"});
    EXPECT_THAT(nested.out, testing::MatchesRegex("[^:]*libclarion_heap.so:libm.so.6\n"));
    EXPECT_EQ(run_clarion(Words{"profile", "--"} + show, {"-uLD_PRELOAD"}).out, "\n");
}

TEST(HeapLibrary, IsMissedAloud) {
    const CheckedRun run =
        run_checked({"env", preloading(""), built_program("cases/host_short_query_fixed")});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, mentions("heap not checked", "LD_PRELOAD"));
}

TEST(HeapLibrary, LoadsFromAPathWithBlanks) {
    const TempDir folder;
    const auto prefix = folder / "with blanks";
    const auto own = std::filesystem::path(built_program("clarion")).parent_path();
    std::filesystem::create_directories(prefix / "bin");
    std::filesystem::copy(own / "clarion", prefix / "bin");
    std::filesystem::create_directory_symlink(own / LIBRARIES_FROM_BIN, prefix / "bin" / LIBRARIES_FROM_BIN);
    const Outcome outcome =
        run_process({prefix / "bin/clarion", "check", built_program("cases/host_short_query")});
    EXPECT_THAT(outcome.err, mentions("a heap block of 8 bytes"));
}

class Allocator : public testing::TestWithParam<std::string> {};

TEST_P(Allocator, ChangesNoVerdict) {
    if (IS_SANITIZED != 0) GTEST_SKIP() << "the layer needs this build's own allocator";
    if (!run_process({"true"}, {"LD_PRELOAD=" + GetParam()}).err.empty())
        GTEST_SKIP() << "it is not installed";
    expect_marked_faults(subject, {"sizes", "loans"}, {preloading(GetParam())});
    expect_silence(subject, {preloading(GetParam())});
}

INSTANTIATE_TEST_SUITE_P(Beside, Allocator,
                         testing::Values("libjemalloc.so.2", "libtcmalloc_minimal.so.4", "libmimalloc.so.2"));

/// GCC's runtime is a shared library, and Clang's is part of the executable.
class AddressSanitizer : public testing::TestWithParam<std::string> {};

TEST_P(AddressSanitizer, ChangesNoVerdict) {
    if (IS_SANITIZED != 0) GTEST_SKIP() << "the layer needs this build's own runtime";
    const TempDir folder;
    const Words compile{GetParam(), "-fsanitize=address", "-std=c++20", "-g", "-w", "-o", folder / "subject"};
    if (run_process(compile + Words{folder.write("empty.cpp", "int main() {}")}).status != 0)
        GTEST_SKIP() << "it is not installed";
    ASSERT_EQ(run_process(compile + Words{"-I", source_dir() / "tests", subject_file("subject.cpp"),
                                          subject_file("sizes.cpp"), subject_file("loans.cpp"), "-lOpenCL"})
                  .status,
              0);
    const Words options{"ASAN_OPTIONS=detect_leaks=0"};
    expect_marked_faults(folder / "subject", {"sizes"}, options);
    expect_silence(folder / "subject", options);

    // This free cannot be held back, so the sanitizer ends the program soon after.
    const CheckedRun run = run_checked({folder / "subject", "faulty", "loans"}, options);
    EXPECT_THAT(run.findings, testing::Contains(marked("// FINDING ", {"loans"}, "").front())) << run.err;
}

INSTANTIATE_TEST_SUITE_P(Beside, AddressSanitizer, testing::Values("g++", "clang++"));

TEST(Python, FollowsNumPysArrays) {
    if (IS_SANITIZED != 0) GTEST_SKIP() << "Python has no sanitizer's runtime for the layer";
    if (run_process({"/usr/bin/python3", "-c", "import pyopencl"}).status != 0) GTEST_SKIP() << "no PyOpenCL";
    const CheckedRun run = run_checked({"/usr/bin/python3", subject_file("arrays.py")});
    EXPECT_EQ(run.out, "done\n") << run.err;
    EXPECT_THAT(run.findings, testing::ElementsAre(
                                  testing::Field(&Reported::message, mentions("a heap block of 4000 bytes")),
                                  testing::Field(&Reported::title, mentions("changed without a map"))));
}

}  // namespace
}  // namespace clarion::test::host_memory
