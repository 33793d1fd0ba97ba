// What a kernel does after undefined behaviour is up to its driver. So these tests launch nothing, and ask
// the prover for its verdict.

#include "checks/bounds/proof/prover.hpp"

#include "base/process.hpp"
#include "check/kernel/marked_run.hpp"
#include "checks/registry.hpp"

namespace clarion::test {
namespace {

namespace bounds = checks::bounds;

rewrite::Unit rewritten_case(const std::string& name) {
    const rewrite::RewriteRequest request{.source = read_text(kernel_case(name)),
                                          .instrumentation = checks::chosen_by({})};
    const auto rewriter = std::filesystem::path(built_program("clarion")).parent_path() /
                          CLARION_PARTS_FROM_BIN / "check_rewriter";
    const base::ChildOutput output = base::output_of({{rewriter}}, rewrite::encode(request));
    rewrite::Unit unit;
    EXPECT_TRUE(rewrite::decode(output.out, unit)) << output.err;
    return unit;
}

TEST(Prover, TrustsNoTestThatACompilerMayDrop) {
    const rewrite::Unit unit = rewritten_case("unprovable.cl");
    ASSERT_EQ(unit.failure, "");
    const bounds::Slice slice = bounds::decode(unit.noted.at(bounds::noted_slice));
    const bounds::Premises::Argument buffer{.readable = 1024, .writable = 1024, .alignment = 128};
    const bounds::Premises premises{
        .arguments = {buffer, buffer, {.bytes = {0, 1, 0, 0}}}, .global = {16, 1, 1}, .local = {16, 1, 1}};

    ASSERT_TRUE(unit.kernels.contains("provable"));
    for (const auto& [kernel, facts] : unit.kernels) {
        SCOPED_TRACE(kernel);
        ASSERT_TRUE(facts.noted.contains(bounds::noted_slice));
        const std::int64_t start = facts.noted.at(bounds::noted_slice).front().constant;
        const bounds::Verdict in_put = prove(slice, start, premises).guards.front();
        EXPECT_GT(in_put.runs, 0);
        EXPECT_EQ(in_put.may_fail, !kernel.starts_with("provable"));
    }
}

}  // namespace
}  // namespace clarion::test
