// Builds, compiles and links.

#include <array>
#include <future>
#include <thread>

#include "check/host/scenario.hpp"
#include "checks/builds/build_log.hpp"
#include "support/support.hpp"

namespace clarion::test {

namespace {

constexpr const char* failed = "build-failed";

/// The mended programs share it, and so one compilation.
constexpr const char* sound = "kernel void only(int unused) {}";
constexpr const char* misspelt = "kernel void only(int amount) {\n\n    int twice = 2 * ammount;\n}\n";

cl_int build(cl_program program, const char* options = nullptr) {
    return clBuildProgram(program, 0, nullptr, options, nullptr, nullptr);
}

void CL_CALLBACK make_kernel(cl_program program, void* promise) {
    static_cast<std::promise<cl_kernel>*>(promise)->set_value(clCreateKernel(program, "only", nullptr));
}

SCENARIO(Build, IgnoredFailure,
         at_line(3, finding(failed, "undeclared identifier 'ammount'", "    int twice = 2 * ammount;"))) {
    cl_program program = new_program(faulty ? misspelt : sound);
    EXPECT_STATUS(build(program), CL_BUILD_PROGRAM_FAILURE);
    EXPECT_EQ(clCreateKernel(program, "only", nullptr) == nullptr, faulty);
}

SCENARIO(Build, ErrorInAHeaderOnDisk,
         at_line(2, finding(failed, "constant int limit = nothing;", "limits.h\n"))) {
    const TempDir folder;
    folder.write("limits.h", "\nconstant int limit = nothing;\n");
    const std::string options = "-I " + folder.path().string();
    EXPECT_STATUS(
        build(new_program(faulty ? "#include \"limits.h\"\n" : sound), faulty ? options.c_str() : nullptr),
        CL_BUILD_PROGRAM_FAILURE);
}

SCENARIO(Build, ErrorInAnEmbeddedHeader,
         at_line(1, finding(failed, "void helper(unknown value);", "file helper.h\n"))) {
    cl_program header = new_program(faulty ? "void helper(unknown value);\n" : "void helper(int value);\n");
    const char* name = "helper.h";
    EXPECT_STATUS(clCompileProgram(new_program("\n\n#include \"helper.h\"\n"), 0, nullptr, nullptr, 1,
                                   &header, &name, nullptr, nullptr),
                  CL_COMPILE_PROGRAM_FAILURE);
}

SCENARIO(Build, FailureNamesItsOptions, at_line(1, finding(failed, "with the options \"-D unused=1\""))) {
    EXPECT_STATUS(build(new_program(faulty ? "kernel void named(int unused) {}" : sound),
                        faulty ? "-D unused=1" : nullptr),
                  CL_BUILD_PROGRAM_FAILURE);
}

SCENARIO(Build, OtherOptionsNext, at_line(1, note(failed, "-Dunused=2", "then built it another way"))) {
    cl_program program = new_program(sound);
    for (int attempt = 0; faulty && attempt < 2; ++attempt)
        EXPECT_NE(build(program, "-Dunused=2"), CL_SUCCESS);
    EXPECT_OK(build(program));
}

SCENARIO(Build, OtherSourceNext, at_line(1, note(failed, "'quad'", "then built it another way"))) {
    if (faulty) {
        EXPECT_NE(build(new_program("kernel void\tonly (quad x) {}")), CL_SUCCESS);
    }
    EXPECT_OK(build(new_program(sound)));
}

SCENARIO(Build, SourceAfterAStaleBinary, note("api-error", "are no binary", "then built it another way")) {
    const std::array<unsigned char, 64> stale{};
    const unsigned char* binary = stale.data();
    const std::size_t length = stale.size();
    cl_device_id only = device();
    if (faulty) {
        EXPECT_EQ(clCreateProgramWithBinary(context(), 1, &only, &length, &binary, nullptr, nullptr),
                  nullptr);
    }
    EXPECT_OK(build(new_program(sound)));
}

SCENARIO(Build, AnotherProgramNextIsNoExcuse, at_line(1, finding(failed, "'wrong'"))) {
    if (faulty) {
        EXPECT_NE(build(new_program("kernel void not_only(int x) { wrong = only(x); }")), CL_SUCCESS);
    }
    EXPECT_OK(build(new_program(sound)));
}

SCENARIO(Build, UnknownOption, finding(failed, "does not take the options \"-no-such-option\"")) {
    EXPECT_STATUS(build(new_program(faulty ? "\n" : sound), faulty ? "-no-such-option" : nullptr),
                  CL_INVALID_BUILD_OPTIONS);
}

SCENARIO(Build, LinkFailureHasItsLog, finding(failed, "failed link", "missing_helper")) {
    cl_program unit = new_program(
        faulty ? "int missing_helper(void); kernel void calls(global int* out) { *out = missing_helper(); }"
               : sound);
    EXPECT_OK(clCompileProgram(unit, 0, nullptr, nullptr, 0, nullptr, nullptr, nullptr, nullptr));
    cl_int status = 1;
    clLinkProgram(context(), 0, nullptr, nullptr, 1, &unit, nullptr, nullptr, &status);
    EXPECT_STATUS(status, CL_LINK_PROGRAM_FAILURE);
}

SCENARIO(Build, AgainWhileItHasKernels, finding("api-error", "still has kernels")) {
    cl_program program = new_program(sound);
    EXPECT_OK(build(program));
    cl_kernel kernel = clCreateKernel(program, "only", nullptr);
    if (!faulty) clReleaseKernel(kernel);
    EXPECT_STATUS(build(program), CL_INVALID_OPERATION);
}

SCENARIO(Build, LinkCallbackCanUseItsProgram, silence()) {
    cl_program unit = new_program(sound);
    EXPECT_OK(clCompileProgram(unit, 0, nullptr, nullptr, 0, nullptr, nullptr, nullptr, nullptr));
    std::promise<cl_kernel> kernel;
    EXPECT_NE(clLinkProgram(context(), 0, nullptr, nullptr, 1, &unit, make_kernel, &kernel, nullptr),
              nullptr);
    EXPECT_OK(set(kernel.get_future().get(), 0, 1));
}

SCENARIO(Build, InTheBackground, at_line(2, finding(failed, "undeclared identifier 'later'"))) {
    cl_program program = new_program(faulty ? "kernel void only(int unused) {\nlater = 1;\n}" : sound);
    own_dispatch(program).clBuildProgram = [](cl_program built, cl_uint, const cl_device_id*, const char*,
                                              auto notify, void* data) {
        std::thread([=, real = dispatch_of(context()).clBuildProgram] {
            real(built, 0, nullptr, nullptr, notify, data);
        }).detach();
        return CL_SUCCESS;
    };
    std::promise<cl_kernel> kernel;
    EXPECT_OK(clBuildProgram(program, 0, nullptr, nullptr, make_kernel, &kernel));
    EXPECT_EQ(kernel.get_future().get() == nullptr, faulty);
}

std::string first_error_in(const char* log, const char* source,
                           const std::vector<std::size_t>& string_starts = {0}) {
    intercept::Code code;
    code.source = source;
    code.string_starts = string_starts;
    const auto [message, line, column] = checks::builds::first_error(log, code, {});
    return line.file + "|" + std::to_string(line.number) + "|" + line.text + "|" + message;
}

TEST(BuildLog, SkipsWarningsAndReadsEitherOrder) {
    EXPECT_EQ(first_error_in("<kernel>:1:2: warning: odd\n<kernel>:2:9: error: bad\n", "a\r\nb\r\n"),
              "|2|b|bad");
    EXPECT_EQ(first_error_in("error: /gone/x.cl:2:9 <Spelling=/gone/x.cl:1:3>: bad\n", "a\nb"), "|2|b|bad");
}

TEST(BuildLog, FollowsLineDirectivesWhetherOrNotTheDriverDoes) {
    const char* source = "a\n#line 40 \"blur.cl\"\nb\nc\n";
    EXPECT_EQ(first_error_in("error: blur.cl:41:1: bad", source), "blur.cl|41|c|bad");
    EXPECT_EQ(first_error_in("<kernel>:4:1: error: bad", source), "blur.cl|41|c|bad");
}

TEST(BuildLog, CountsLinesWithinTheirString) {
    EXPECT_EQ(first_error_in("<kernel>:4:1: error: bad", "a\nb\nc\nd\n", {0, 4}), "<string 2>|2|d|bad");
    EXPECT_EQ(first_error_in("<kernel>:2:3: error: bad", "a\nb c\n", {0, 4}), "<string 2>|1|c|bad");
}

TEST(BuildLog, CopesWithNoLineAndWithOnePastTheEnd) {
    EXPECT_EQ(first_error_in("error: out of registers", "a"), "|0||out of registers");
    EXPECT_EQ(first_error_in("<kernel>:9:1: error: bad", "a"), "|9||bad");
    EXPECT_EQ(first_error_in("", "a"), "|0||");
}

}  // namespace

}  // namespace clarion::test
