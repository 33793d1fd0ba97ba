#include <clarion/context.hpp>

#include "base/nvidia_log.hpp"
#include "runtime/program/build_message.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

int answer_of(const Program& program) {
    const auto answer = Context().allocate<int>(1);
    program.kernel("answer")(Range{1}, answer);
    return answer.download()[0];
}

TEST(Build, TakesOptionsAndCountsLinesAsWritten) {
    EXPECT_EQ(
        answer_of(Context().build("\nkernel void answer(global int* x) { *x = N + __LINE__; }", "-DN=40")),
        42);
}

TEST(Build, ReadsAFileAsEditorsSaveIt) {
    const TempDir folder;
    folder.write("my kernels/value.h", "#define VALUE 42\r\n");
    const auto file = folder.write(
        "my kernels/answer.cl",
        "\xEF\xBB\xBF#include \"value.h\"\r\nkernel void answer(global int* x) { *x = VALUE; } // é");
    EXPECT_EQ(answer_of(Context().build_file(file)), 42);
}

TEST(Build, AKernelWithNoParametersLeavesTheOthersChecked) {
    const Program program =
        Context().build("kernel void idle() {} kernel void answer(global int* x) { *x = 1; }");
    program.kernel("idle")(Range{1}).wait();
    EXPECT_EQ(program.kernel("answer").signature(), "answer(global int* x)");
    EXPECT_EQ(answer_of(Context().load(program.binary())), 1);
}

TEST(Build, AFailureQuotesTheLineAndTheLog) {
    try {
        static_cast<void>(Context().build("kernel void broken(global int* x) {\n\n  *x = missing + 1;\n}"));
        FAIL() << "it built";
    } catch (const BuildError& error) {
        EXPECT_EQ(error.status(), CL_BUILD_PROGRAM_FAILURE);
        EXPECT_THAT(error.log(), mentions("source:3:8", "missing"));
        EXPECT_THAT(error.what(), mentions("clBuildProgram", "CL_BUILD_PROGRAM_FAILURE",
                                           "    3 |   *x = missing + 1;\n      |        ^", error.log()));
    }
}

TEST(Build, AFailureInAHeaderQuotesTheHeader) {
    const TempDir folder;
    folder.write("bad.h", "// first\nint twice(int n) { return 2 * m; }\n");
    const auto file = folder.write("main.cl", "#include \"bad.h\"\nkernel void k(int n) {}\n");
    EXPECT_THAT(message_of<BuildError>([&] { return Context().build_file(file); }),
                mentions("main.cl", "bad.h:2", "2 | int twice(int n)"));
}

TEST(Build, ReadsNvidiasLog) {
    const std::string text = "one\n\ttwo\r\n";
    const std::string log = base::with_line_directives_applied(
        "<kernel>:2:1: warning: odd\n<kernel>:3:3: error: bad\n", detail::with_line_directive(text));
    EXPECT_EQ(detail::quote_offending_line(log, text),
              "\nsource:2:3: error: bad\n    2 | \ttwo\n      | \t ^");
}

TEST(Build, AppliesEveryLineDirectiveToNvidiasLog) {
    const std::string text =
        detail::with_line_directive("#define N 4\n#line 1\na\n#line 7 \"edit.cl\"\nb\nc");
    EXPECT_EQ(base::with_line_directives_applied("<kernel>:4:1 <kernel>:7:2 <kernel>:0:3 <kernel>:8:4", text),
              "source:1:1 edit.cl:8:2 <kernel>:0:3 <kernel>:8:4");
}

TEST(Build, AFailureInAFileQuotesItsLine) {
    const TempDir folder;
    const auto file = folder.write("main.cl", "\nkernel void k(int n) { m = n; }\n");
    EXPECT_THAT(message_of<BuildError>([&] { return Context().build_file(file); }),
                mentions("main.cl:2", "2 | kernel void k"));
}

TEST(Build, PrefersTheHeaderBesideTheFile) {
    const TempDir folder;
    folder.write("value.h", "#define VALUE 1\n");
    folder.write("kernels/value.h", "#define VALUE 2\n");
    folder.write("kernels/answer.cl",
                 "#include \"value.h\"\nkernel void answer(global int* x) { *x = VALUE; }");
    const auto usual = std::filesystem::current_path();
    std::filesystem::current_path(folder.path());
    EXPECT_NO_THROW(EXPECT_EQ(answer_of(Context().build_file("kernels/answer.cl")), 2));
    std::filesystem::current_path(usual);
}

TEST(Build, ExplainsWhatIsMissing) {
    const Context context;
    const TempDir folder;
    EXPECT_THAT(message_of([&] { return context.build_file(folder / "none.cl"); }),
                mentions("none.cl", "No such file"));
    EXPECT_THAT(message_of([&] { return context.build_file(folder.path()); }), mentions("directory"));
    EXPECT_THAT(message_of([&] { return context.build(std::string_view("k\0e\0", 4)); }),
                mentions("NUL", "UTF-8"));
    EXPECT_THAT(message_of([&] { return context.build("kernel void k(int n) {}", "-cl-no-such-option"); }),
                mentions("-cl-no-such-option"));
    EXPECT_THAT(message_of([&] { return context.build("kernel void k(int n) {}").kernel("q"); }),
                mentions("no kernel 'q'", "it has k"));
    EXPECT_THAT(message_of([&] { return context.build("void k(int n) {}").kernel("k"); }),
                mentions("it has none"));
}

}  // namespace
}  // namespace clarion::test
