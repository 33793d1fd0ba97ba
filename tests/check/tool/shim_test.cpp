#include "check/support/checked_run.hpp"
#include "cli/command_test.hpp"

namespace clarion::test {
namespace {

namespace fs = std::filesystem;

const std::string through_stand_in = "stand-in\nstatus -61\n";

std::string stand_in_first() {
    return "LD_LIBRARY_PATH=" + built_program("stand-in");
}

void expect_one_finding(const CheckedRun& run, const std::string& out) {
    EXPECT_EQ(run.out, out);
    EXPECT_THAT(run.findings, testing::ElementsAre(testing::Field(&Reported::count, 1U))) << run.err;
}

/// A copy of the command with some of the checker's parts, from a prefix whose path has blanks.
std::string copy_of_command(const TempDir& folder, const Words& parts) {
    const fs::path from = built_program("clarion");
    const fs::path to = folder / "my tools" / from.parent_path().filename() / "clarion";
    const auto copy = [&](const fs::path& from_bin) {
        const fs::path target = (to.parent_path() / from_bin).lexically_normal();
        fs::create_directories(target.parent_path());
        fs::copy(from.parent_path() / from_bin, target);
    };
    const fs::path library = CLARION_LIBRARY_FROM_BIN;
    copy("clarion");
    copy(library);
    for (const std::string& part : parts) copy(library.parent_path() / "clarion" / part);
    return to;
}

TEST(LoaderShim, LeavesALoaderThatKnowsLayersToItself) {
    expect_one_finding(run_checked({built_program("check_linking")}), "status -61\n");
}

TEST(LoaderShim, KeepsTheUsersLayers) {
    const Words layers{"-uLD_LIBRARY_PATH", "OPENCL_LAYERS=" + built_program("stand-in/libusers_layer.so")};
    const std::string plain = run_process({built_program("check_linking")}, layers).out;
    if (!plain.starts_with("user's layer")) GTEST_SKIP() << "the system's loader ignores layers";
    expect_one_finding(run_checked({built_program("check_linking")}, layers), plain);
}

TEST(LoaderShim, ServesAProgramThatLinksALoaderWithoutLayers) {
    expect_one_finding(run_checked({built_program("check_linking")}, {stand_in_first()}), through_stand_in);
    expect_one_finding(run_checked({built_program("check_linking_runpath")}, {"-uLD_LIBRARY_PATH"}),
                       through_stand_in);
}

TEST(LoaderShim, ServesAProgramThatOpensOne) {
    for (const char* name : {"libOpenCL.so.1", "libOpenCL.so"}) {
        expect_one_finding(run_checked({built_program("check_opening"), name}, {stand_in_first()}),
                           through_stand_in);
    }
}

TEST(LoaderShim, ServesAProgramThatLinksOpenCl31) {
    const CheckedRun run = run_checked({built_program("check_opencl_3_1")}, {"-uLD_LIBRARY_PATH"});
    EXPECT_EQ(run.out, "status 0, size 48\n");
    EXPECT_EQ(run.status, 0) << run.err;
}

TEST(LoaderShim, FallsBackOnTheLoaderThatTheCommandGot) {
    // As if ld.so.cache had named the stand-in: only the shim is left on the path.
    const Words program{"sh", "-c", R"(LD_LIBRARY_PATH=${LD_LIBRARY_PATH%%:*} "$0")",
                        built_program("check_linking")};
    expect_one_finding(run_checked(program, {stand_in_first()}), through_stand_in);
}

TEST(LoaderShim, WhereAnRpathDefeatsItTheAdviceWorks) {
    const std::string program = built_program("check_linking_rpath");
    const CheckedRun defeated = run_checked({program});
    EXPECT_EQ(defeated.status, 1);
    ASSERT_THAT(defeated.err, mentions("no OpenCL call was seen", "RPATH", "LD_PRELOAD="));
    const std::string advice = split_at(defeated.err.substr(defeated.err.find("LD_PRELOAD=")), '\n').front();
    expect_one_finding(run_checked({program}, {advice}), through_stand_in);
}

TEST(LoaderShim, ServesARunInsideARun) {
    const CheckedRun outer =
        run_checked({built_program("clarion"), "check", built_program("check_linking")}, {stand_in_first()});
    EXPECT_EQ(outer.out, through_stand_in);
    EXPECT_EQ(outer.program_status, 66);
}

TEST(LoaderShim, ServesWhatAChildBuilds) {
    const TempDir folder;
    const std::string script = R"(cc "$0" -o "$1" -lOpenCL && "$1")";
    const Words build{"sh", "-c", script, source_dir() / "tests/check/tool/empty_buffer.c", folder / "built"};
    expect_one_finding(run_checked(build, {stand_in_first()}), through_stand_in);
    EXPECT_EQ(run_process({folder / "built"}).out, "status -61\n");
}

TEST(LoaderShim, WorksFromAPathWithBlanksAndWithoutClang) {
    const TempDir folder;
    const std::string command = copy_of_command(folder, {"check_layer.so", "front/libOpenCL.so.1"});
    const Outcome outcome =
        run_process({command, "check", built_program("check_linking")}, {stand_in_first()});
    EXPECT_EQ(outcome.status, 66);
    EXPECT_EQ(outcome.out, through_stand_in);
    EXPECT_THAT(outcome.err, mentions("libclang-N-dev", "CLARION_WITH_CLANG"));
}

TEST(LoaderShim, AMissingLayerIsAnErrorBeforeTheRun) {
    const TempDir folder;
    const Outcome outcome =
        run_process({copy_of_command(folder, {"front/libOpenCL.so.1"}), "check", "echo", "ran"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, mentions("there is no", "check_layer.so"));
}

}  // namespace
}  // namespace clarion::test
