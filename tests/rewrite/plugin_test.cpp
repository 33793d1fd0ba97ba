// The hooks as a tool uses them, through the plug-in in counter/, on a real driver.

#include "base/text.hpp"
#include "channel/environment.hpp"
#include "channel/parts.hpp"
#include "check/kernel/marked_run.hpp"

namespace clarion::test {
namespace {

/// The start of a command that has the counter's layer and rewriter in place of the checker's.
Words with_counter(const TempDir& folder) {
    namespace fs = std::filesystem;
    const fs::path parts = folder / "clarion";
    fs::create_directory(parts);
    const fs::path installed = fs::path(built_program("clarion")).parent_path() / CLARION_PARTS_FROM_BIN;
    const fs::path shims = fs::path(channel::shim_name).parent_path();
    fs::copy(installed / shims, parts / shims);
    fs::create_directory_symlink(installed / "include", parts / "include");
    fs::copy(built_program("counter_layer.so"), parts / channel::layer_name);
    fs::copy(built_program("counter_rewriter"), parts / "rewriter");
    return {"env", "OPENCL_LAYERS=" + (parts / channel::layer_name).string(),
            "LD_LIBRARY_PATH=" + (parts / shims).string() + ":" + base::environment("LD_LIBRARY_PATH"),
            channel::variable::rewriter + ("=" + (parts / "rewriter").string())};
}

TEST(Plugin, HasAccessesAndABufferOfItsOwnWithoutAnyCheck) {
    const TempDir folder;
    const auto file = folder.write("a.cl", R"(global int* next(global int* p) { *p += 1; return p + 16; }
        kernel void k(global int* out, global int* in, local int* scratch) {
            const int i = get_global_id(0);
            local int last;
            scratch[i] = vload2(i, in).y;
            if (i == 15) last = mul24(i, 2) ^ 3;
            barrier(CLK_LOCAL_MEM_FENCE);
            *next(out + i) = scratch[15 - i] + last;
        })");
    Words command = runner({"--repeat", "20", file});
    const Outcome plain = run_process(command);
    const Words start = with_counter(folder);
    command.insert(command.begin(), start.begin(), start.end());
    const CheckedRun run = run_checked(command, {}, {"--dump", folder / "dump"});
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(run.launches_checked, 20);
    EXPECT_EQ(run.out, plain.out);

    std::map<std::string, int> printed;
    const std::regex line(R"(\[(.*)\])");
    for (std::sregex_iterator at(run.err.begin(), run.err.end(), line), end; at != end; ++at)
        ++printed[(*at)[1]];
    const std::map<std::string, int> expected{{"1 write 64", 20}, {"5 vload2 128", 20}, {"5 write 64", 20},
                                              {"6 mul24 15", 20}, {"6 ^ 90", 20},       {"6 write 4", 20},
                                              {"8 read 64", 40},  {"8 write 64", 20}};
    EXPECT_EQ(printed, expected);

    std::string dumped;
    for (const auto& entry : std::filesystem::directory_iterator(folder / "dump")) dumped += read_text(entry);
    EXPECT_THAT(dumped, HasSubstr("__clarion_counts"));
    for (const char* absent : {"__CLARION_ALLOWS", "__clarion_passed", "__clarion_shadow", "__clarion_vote"})
        EXPECT_THAT(dumped, testing::Not(HasSubstr(absent)));
}

}  // namespace
}  // namespace clarion::test
