#include "base/store.hpp"

#include <future>
#include <random>

#include "base/files.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

namespace fs = std::filesystem;

class Store : public testing::Test {
protected:
    [[nodiscard]] fs::path only_entry() const { return *fs::directory_iterator(store.folder()); }

    /// Then every file grows an hour older, since a clock may be too coarse to tell two saves apart.
    void save_and_age(const base::Store& into, const char* key) const {
        into.save("test", key, std::string(1000, 'x'));
        for (const auto& file : fs::directory_iterator(into.folder()))
            fs::last_write_time(file, file.last_write_time() - std::chrono::hours(1));
    }

    TempDir folder;
    base::Store store{folder / "cache"};
};

TEST_F(Store, GivesBackAnyBytesUnderTheirOwnKindAndKey) {
    std::mt19937 random(14);
    const auto bytes = [&] {
        std::string text(random() % 40, '\0');
        for (char& byte : text) byte = "\0\n 1a\xff"[random() % 6];
        return text;
    };
    std::map<std::pair<std::string, std::string>, std::string> saved;
    for (int i = 0; i < 60; ++i) {
        const std::pair name{std::string(i % 2 == 0 ? "even" : "odd"), bytes().substr(0, 2)};
        store.save(name.first, name.second, saved[name] = bytes());
    }
    for (const auto& [name, value] : saved) {
        EXPECT_EQ(store.find(name.first, name.second), value);
        EXPECT_FALSE(store.find("other", name.second));
    }
}

TEST_F(Store, MissesAnEntryWithAnyBitFlippedOrAnyEndCutOff) {
    store.save("test", "key", "value");
    const std::string good = read_text(only_entry());
    EXPECT_THAT(good, testing::StartsWith("clarion-store 1 test 3\nkeyvalue"));
    for (std::size_t bit = 0; bit < good.size() * 8; ++bit) {
        std::string flipped = good;
        flipped[bit / 8] = static_cast<char>(flipped[bit / 8] ^ 1 << bit % 8);
        base::write_file(only_entry(), flipped);
        EXPECT_FALSE(store.find("test", "key")) << bit;
    }
    for (std::size_t size = 0; size <= good.size(); ++size) {
        base::write_file(only_entry(), good.substr(0, size));
        EXPECT_EQ(store.find("test", "key").has_value(), size == good.size());
    }
}

TEST_F(Store, MissesASoundEntryOfAnotherKeyUnderItsName) {
    store.save("test", "one", "1");
    const std::string other = read_text(only_entry());
    fs::remove(only_entry());
    store.save("test", "two", "2");
    base::write_file(only_entry(), other);
    EXPECT_FALSE(store.find("test", "two"));
}

TEST_F(Store, RemovesTheEntriesUsedLongestAgo) {
    for (const base::StoreLimits limits : {base::StoreLimits{.bytes = 2500}, {.entries = 2}}) {
        fs::remove_all(store.folder());
        const base::Store small(store.folder(), limits);
        const auto foreign = folder.write("cache/notes.txt", std::string(5000, 'x'));
        save_and_age(small, "a");
        save_and_age(small, "b");
        EXPECT_TRUE(small.find("test", "a"));
        save_and_age(small, "c");
        EXPECT_TRUE(small.find("test", "a"));
        EXPECT_FALSE(small.find("test", "b"));
        EXPECT_TRUE(small.find("test", "c"));
        EXPECT_TRUE(fs::exists(foreign));
    }
}

TEST_F(Store, RemovesTheEntriesOfTheFirstReleaseAndNothingElse) {
    const std::vector old{folder.write("cache/0123456789abcdef.clarion-cache", "x"),
                          folder.write("cache/check/unit-0123456789abcdef-1f-bc3", "x"),
                          folder.write("cache/check/binary-races-0123456789abcdef-1f-bc3", "x")};
    const std::vector own{folder.write("cache/mine.clarion-cache", "x"),
                          folder.write("cache/check/unit-tests-of-mine", "x")};
    store.save("test", "key", "value");
    for (const fs::path& file : old) EXPECT_FALSE(fs::exists(file)) << file;
    for (const fs::path& file : own) EXPECT_TRUE(fs::exists(file)) << file;
}

#ifndef _WIN32  // There, a folder has the access list of the one that it is in.
TEST_F(Store, IsPrivate) {
    store.save("test", "key", "value");
    EXPECT_EQ(fs::status(store.folder()).permissions(), fs::perms::owner_all);
    EXPECT_EQ(fs::status(only_entry()).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}
#endif

TEST_F(Store, NeverShowsHalfOfAValue) {
    const auto work = [&](char letter) {
        for (int i = 0; i < 30; ++i) {
            store.save("test", "key", std::string(20'000, letter));
            const std::string found = store.find("test", "key").value_or("?");
#ifdef _WIN32
            if (found == "?") continue;  // A file cannot be opened while it is being replaced.
#endif
            EXPECT_EQ(found, std::string(20'000, found.front()));
        }
    };
    [[maybe_unused]] const auto other = std::async(std::launch::async, work, 'a');
    work('b');
}

TEST_F(Store, ThatCannotBeWrittenFindsNothing) {
    folder.write("cache", "a file where the folder should be");
    store.save("test", "key", "value");
    EXPECT_FALSE(store.find("test", "key"));
    EXPECT_FALSE(store.create_folder());
}

}  // namespace
}  // namespace clarion::test
