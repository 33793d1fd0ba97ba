// On Windows this program has no manifest, so its code page lacks these characters.

#include <clarion/context.hpp>

#include "base/system/environment.hpp"
#include "base/system/paths.hpp"
#include "support/support.hpp"
#include "support/system.hpp"

namespace clarion::test {
namespace {

namespace fs = std::filesystem;

TEST(Unicode, NamesSourcesHeadersBinariesAndTheCache) {
    const TempDir folder;
    const fs::path source = folder.write(
        u8"核 ядро/ответ🙂.cl", "#include \"値.h\"\nkernel void answer(global int* x) { *x = VALUE; }");
    const fs::path header = u8"核 ядро/値.h";
    const fs::path cache = folder / u8"缓存 кэш";
    const std::string usual_cache = base::environment("CLARION_CACHE_DIR");
    set_variable("CLARION_CACHE_DIR", base::text_of(cache));

    const Context context = Context::isolated(default_device());
    const auto answer_of = [&](const Program& program) {
        const auto answer = context.allocate<int>(1);
        program.kernel("answer")(Range{1}, answer);
        return answer.download()[0];
    };
    folder.write(header, "#define VALUE 42\n");
    context.build_file(source).save(folder / u8"二进制.bin");
    EXPECT_EQ(answer_of(context.load_file(folder / u8"二进制.bin")), 42);
    EXPECT_TRUE(fs::exists(folder / u8"二进制.bin"));
    EXPECT_FALSE(fs::is_empty(cache));

    // A cache that had not found the header would give the old program.
    folder.write(header, "#error значение\n");
    EXPECT_THAT(message_of<BuildError>([&] { return context.build_file(source); }),
                mentions("ответ🙂.cl", "値.h:1", "1 | #error значение"));
    EXPECT_THAT(message_of([&] { return context.build_file(folder / u8"нет.cl"); }), mentions("нет.cl"));
    set_variable("CLARION_CACHE_DIR", usual_cache);
}

}  // namespace
}  // namespace clarion::test
