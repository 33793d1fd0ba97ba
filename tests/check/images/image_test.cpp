#include <sstream>

#include "check/kernel/marked_run.hpp"

namespace clarion::test::images {

namespace {

Words program(const std::string& name) {
    return {built_program("test_check_images"), "--gtest_also_run_disabled_tests",
            "--gtest_filter=DISABLED_Program." + name};
}

CheckedRun run_faulty(const std::string& name, const Words& options = {}) {
    return run_checked(program(name), {"CLARION_TEST_FAULT=1"}, options);
}

void expect_silence(const std::string& name, const Words& options = {}) {
    const CheckedRun run = run_checked(program(name), {}, options);
    EXPECT_EQ(run.status, 0) << run.out << run.err;
    EXPECT_GT(run.launches_checked, 0U);
}

bool is_rusticl() {
    return default_device().platform_name == "rusticl";
}

class ImageCheck : public testing::Test {
    void SetUp() override {
        cl_bool has_images = CL_FALSE;
        clGetDeviceInfo(default_device().handle, CL_DEVICE_IMAGE_SUPPORT, sizeof has_images, &has_images,
                        nullptr);
        if (has_images == CL_FALSE) GTEST_SKIP() << "the device has no images";
    }
};

class ImageCheckSlow : public ImageCheck {};

TEST_F(ImageCheck, FindsEachMarkedFaultAndNoneOnceMended) {
    expect_marked_findings(case_file("check-images") / "accesses.cl", run_faulty("Accesses"));
    expect_silence("Accesses");
}

TEST_F(ImageCheck, FollowsEachWayToWritePixels) {
    expect_marked_findings(case_file("check-images") / "unwritten.cl", run_faulty("Unwritten", {"--uninit"}));
    expect_silence("Unwritten", {"--uninit"});
}

TEST_F(ImageCheck, AgreesWithTheDriverOnWhatRandomReadsTouch) {
    if (is_rusticl()) GTEST_SKIP() << "it compiles again for each sampler, for minutes";
    const CheckedRun run = run_faulty("Sampled", {"--uninit"});
    ASSERT_THAT(run.out, HasSubstr("counts ")) << run.err;
    std::istringstream counts(run.out.substr(run.out.find("counts ") + 7));
    std::vector<testing::Matcher<Reported>> expected;
    for (const char* kind : {"uninitialized", "out-of-bounds"}) {
        for (const int line : {8, 9}) {
            std::uint64_t count = 0;
            counts >> count;
            // At a pixel's very edge, a GPU's sampler may round the other way.
            const std::uint64_t slack = default_device().type == DeviceType::gpu ? count / 100 : 0;
            expected.push_back(kernel_finding(
                kind, line, AllOf(testing::Ge(count - slack), testing::Le(count + slack)), "read_imagef"));
        }
    }
    EXPECT_THAT(run.findings, testing::UnorderedElementsAreArray(expected)) << run.out << run.err;
}

TEST(PrintfCheck, FindsEachMarkedFaultAndNoneOnceMended) {
    if (is_rusticl()) GTEST_SKIP() << "its compiler crashes on the program";
    expect_marked_findings(case_file("check-images") / "prints.cl", run_faulty("Prints"));
    const CheckedRun mended = run_checked(program("Prints"));
    EXPECT_EQ(mended.status, 0) << mended.err;
    // Drivers differ in the blank behind a vector.
    const std::string plain = run_process(program("Prints")).out;
    const std::size_t start = plain.find("1,2,3,4");
    const std::string line = plain.substr(start, plain.find('\n', start) - start);
    EXPECT_THAT(line, HasSubstr("0xa,0xb  1.50 x text"));
    EXPECT_THAT(mended.out, HasSubstr(line));
}

TEST(PrintfCheck, FollowsANamedFormatAndSaysWhereOneIsChosenLate) {
    if (is_rusticl()) GTEST_SKIP() << "its compiler crashes on the program";
    const CheckedRun run = run_checked(program("UnseenFormat"));
    if (run.err.find("must be a string literal") != std::string::npos)
        GTEST_SKIP() << "the driver takes only literals";
    EXPECT_THAT(run.findings, ElementsAre(kernel_finding("printf-format", 6, 1U, "takes 2 and gets 1")));
    EXPECT_THAT(run.unchecked_reasons, ElementsAre(HasSubstr("a format is chosen")));
}

TEST_F(ImageCheckSlow, LeavesACorrectProgramAsItIsUnderEveryCheck) {
    expect_silence("Accesses", {"--races", "--uninit"});
}

TEST_F(ImageCheckSlow, FollowsImagesThroughKernelsAndLinkedUnits) {
    if (is_rusticl()) GTEST_SKIP() << "it gives the units two versions of SPIR-V, and cannot link those";
    expect_marked_findings(case_file("check-images") / "library.cl", run_faulty("Linked"));
    expect_silence("Linked");
}

TEST_F(ImageCheckSlow, CoversTheImagesOfOpenCl2) {
    if (run_process(program("Optional")).status != 0) GTEST_SKIP() << "the device lacks some of them";
    expect_marked_findings(case_file("check-images") / "optional.cl", run_faulty("Optional", {"--uninit"}));
    expect_silence("Optional", {"--uninit"});
}

TEST_F(ImageCheckSlow, SaysWhatItCannotFollow) {
    if (run_process(program("UnseenSampler")).status != 0) GTEST_SKIP() << "the driver cannot link a sampler";
    const CheckedRun run = run_checked(program("UnseenSampler"), {}, {"--uninit"});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.unchecked_reasons,
                testing::UnorderedElementsAre(HasSubstr("read_imagef() at line 5"),
                                              HasSubstr("'in' (argument 1) is left out")));
}

TEST_F(ImageCheckSlow, FindsImagesThatTheirParametersDoNotTake) {
    const CheckedRun run = run_faulty("WrongImages");
    if (run.program_status != 0) GTEST_SKIP() << "the driver refuses them";
    EXPECT_THAT(run.findings,
                testing::UnorderedElementsAre(kernel_finding("write-only-read", 86, 8U, "'in'"),
                                              kernel_finding("read-only-write", 87, 8U, "CL_MEM_READ_ONLY"),
                                              kernel_finding("arg-type", 86, 8U, "a 2D image array")));
}

}  // namespace

}  // namespace clarion::test::images
