#include <clarion/context.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "runtime/program/includes.hpp"
#include "runtime/program/program_file.hpp"
#include "support/support.hpp"
#include "support/system.hpp"

namespace clarion::test {
namespace {

namespace fs = std::filesystem;

class Cache : public testing::Test {
protected:
    void SetUp() override { set_variable("CLARION_CACHE_DIR", (folder / "cache").string()); }
    void TearDown() override { set_variable("CLARION_CACHE_DIR", usual_cache); }

    /// The kernel's answer, and where its program came from.
    std::string build(const Context& context = Context::isolated(default_device())) const {
        const SetupCounts before = context.setup_counts();
        const auto answer = context.allocate<int>(1);
        context.build_file(source).kernel("answer")(Range{1}, answer);
        const SetupCounts after = context.setup_counts();
        const char* origin = after.programs_loaded > before.programs_loaded ? " loaded" : " kept";
        return std::to_string(answer.download()[0]) +
               (after.programs_compiled > before.programs_compiled ? " compiled" : origin);
    }

    [[nodiscard]] fs::path entry() const { return *fs::directory_iterator(folder / "cache"); }

    std::string usual_cache = base::environment("CLARION_CACHE_DIR");
    TempDir folder;
    fs::path source = folder.write("answer.cl", "kernel void answer(global int* x) { *x = 42; }");
};

TEST_F(Cache, ServesFromMemoryThenFromDisk) {
    const Context context = Context::isolated(default_device());
    EXPECT_EQ(build(context), "42 compiled");
    EXPECT_EQ(build(context), "42 kept");
    EXPECT_EQ(build(), "42 loaded");
}

TEST_F(Cache, KeepsTheSignaturesOfALongSourceWhoeverKeepsItsCode) {
    const std::string text =
        "typedef int number; kernel void answer(global number* x) { *x = 42; }" + std::string(10'000, '\n');
    const Context first = Context::isolated(default_device());
    EXPECT_FALSE(first.is_built(text));
    EXPECT_TRUE(first.build_async(text).get().kernel("answer").fully_checked());

    const Context second = Context::isolated(default_device());
    EXPECT_TRUE(second.is_built(text));
    EXPECT_FALSE(second.is_built(text, "-DOTHER"));
    const Kernel kernel = second.build(text).kernel("answer");
    EXPECT_TRUE(kernel.fully_checked());
    EXPECT_EQ(second.setup_counts().programs_compiled, 0);
    const auto answer = second.allocate<int>(1);
    kernel(Range{1}, answer);
    EXPECT_EQ(answer.download()[0], 42);
    EXPECT_FALSE(second.build(text, "-DCLARION_NO_TYPE_PROBE").kernel("answer").fully_checked());
    EXPECT_THROW(second.build_async("no program").get(), BuildError);
}

TEST_F(Cache, NoticesAnEditedHeaderAtAnyDepth) {
    folder.write("answer.cl", "#include \"lib/outer.h\"\nkernel void answer(global int* x) { *x = VALUE; }");
    folder.write("lib/outer.h", "#include \"inner.h\"\n");
    const auto inner = folder.write("lib/inner.h", "#define VALUE 1\n");
    const Context context = Context::isolated(default_device());
    EXPECT_EQ(build(context), "1 compiled");
    const auto written = fs::last_write_time(inner);
    fs::last_write_time(folder.write("lib/inner.h", "#define VALUE 2\n"), written);
    EXPECT_EQ(build(context), "2 compiled");
    EXPECT_EQ(build(), "2 loaded");
}

TEST_F(Cache, IsBypassedForAComputedInclude) {
    folder.write(
        "answer.cl",
        "#define NAME \"value.h\"\n#include NAME\nkernel void answer(global int* x) { *x = VALUE; }");
    folder.write("value.h", "#define VALUE 1\n");
    EXPECT_EQ(build(Context()), "1 compiled");
    folder.write("value.h", "#define VALUE 2\n");
    EXPECT_EQ(build(Context()), "2 compiled");
}

TEST_F(Cache, ReplacesAnEntryThatIsDamaged) {
    EXPECT_EQ(build(), "42 compiled");
    const std::string good = read_text(entry());
    EXPECT_THAT(good.substr(0, good.find("kernel void")), mentions(detail::build_target(default_device())))
        << "the key must tell drivers apart";
    std::string flipped = good;
    flipped[good.size() / 2] ^= 1;
    for (const std::string& bad : {good.substr(0, good.size() / 2), flipped, std::string()}) {
        base::write_file(entry(), bad);
        EXPECT_EQ(build(), "42 compiled");
    }
    EXPECT_EQ(build(), "42 loaded");
}

TEST_F(Cache, ThatCannotBeWrittenOnlyCostsTime) {
    folder.write("cache", "a file where the folder should be");
    EXPECT_EQ(build(), "42 compiled");
}

TEST(Includes, AreFoundHoweverTheyAreSpelt) {
    const TempDir folder;
    folder.write("a b/h.h", "#include \"../a b/h.h\"\nmarker");
    const std::string path = (folder / "a b").string();
    for (const char* directive : {"#include \"h.h\"", "  #  include<h.h>", "#/* x */include /* y */ \"h.h\"",
                                  "#inc\\\r\nlude \"h.h\"", "%:include \"h.h\"", "#import \"h.h\"",
                                  "/* x */ #include \"h.h\"", "\xEF\xBB\xBF#include \"h.h\""}) {
        for (const std::string& options : {"-I \"" + path + '"', "-DX -I\"" + path + "\" -w"}) {
            EXPECT_THAT(detail::included_text(directive, options).value_or(""), mentions("marker"))
                << directive;
        }
    }
    EXPECT_EQ(detail::included_text("int include = 1; // no #include needed\n#important", ""), "");
    for (const char* source : {"#include NAME", "#if __has_include(\"h.h\")", "__TIME__"}) {
        EXPECT_FALSE(detail::included_text(source, "")) << source;
    }
    EXPECT_FALSE(detail::included_text("", "-include h.h"));
}

}  // namespace
}  // namespace clarion::test
