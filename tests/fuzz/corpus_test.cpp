#include "fuzz/readers.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

// The corpus holds the fuzzers' seeds, and each input that once broke a reader.
TEST(Corpus, EachReaderTakesItsGoodFilesAndRefusesItsBadOnes) {
    int count = 0;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(source_dir() / "tests/fuzz/corpus")) {
        if (entry.is_directory()) continue;
        const std::filesystem::path& path = entry.path();
        SCOPED_TRACE(path);
        EXPECT_EQ(fuzz::is_accepted(path.parent_path().filename().string(), read_text(path)),
                  path.filename().string().starts_with("good-"));
        ++count;
    }
    EXPECT_GE(count, 6);
}

}  // namespace
}  // namespace clarion::test
