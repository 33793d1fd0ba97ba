#pragma once

#include <cstring>
#include <utility>

#include "captured/folder.hpp"
#include "support/process.hpp"
#include "support/support.hpp"

namespace clarion::test {

using Words = std::vector<std::string>;
using Numbers = std::vector<int>;

/// `count` numbers, from `first` in steps.
inline Numbers series(int first, int step = 1, std::size_t count = 64) {
    Numbers numbers(count);
    for (int& number : numbers) number = std::exchange(first, first + step);
    return numbers;
}

/// Runs capture_subject, in a folder of its own.
class CaptureTest : public testing::Test {
protected:
    /// All tests share them, so that the driver compiles the program once.
    static const TempDir& headers() {
        static const TempDir folder;
        [[maybe_unused]] static const bool are_written = [] {
            folder.write("lib/factor.h", "#define TIMES(x) (FACTOR * (x))\n");
            folder.write("lib/scale.h", "#include \"factor.h\"\nint scaled(int x) { return TIMES(x); }\n");
            return true;
        }();
        return folder;
    }

    [[nodiscard]] Outcome run(Words command) const {
        const std::string path = std::filesystem::path(built_program("clarion")).parent_path();
        command.insert(command.begin(), {"bash", "-c", R"(cd "$0" && PATH="$1:$PATH" && exec "${@:2}")",
                                         scratch.path(), path});
        return run_process(command, {"SUBJECT_HEADERS=" + headers().path().string(),
                                     "CLARION_CACHE_DIR=" + (headers() / "cache").string()});
    }

    /// Into "taken", which it first removes.
    [[nodiscard]] Outcome capture(const Words& steps, const Words& options = {"--launches", "1-"}) const {
        std::filesystem::remove_all(scratch / "taken");
        Words command{"clarion", "capture", "-o", "taken"};
        command.insert(command.end(), options.begin(), options.end());
        command.insert(command.end(), {"--", "capture_subject"});
        command.insert(command.end(), steps.begin(), steps.end());
        return run(command);
    }

    /// Everything is captured, and the program prints what it does alone.
    void capture_all(Words steps) const {
        const Outcome captured = capture(steps);
        ASSERT_EQ(captured.status, 0) << captured.err;
        steps.insert(steps.begin(), "capture_subject");
        EXPECT_EQ(captured.out, run(steps).out);
    }

    void expect_replay() const {
        const Outcome replayed = run({"clarion", "replay", "taken"});
        EXPECT_EQ(replayed.status, 0) << replayed.out << replayed.err;
    }

    [[nodiscard]] captured::Manifest manifest(const std::string& folder = "taken") const {
        return captured::Folder(scratch / folder).manifest();
    }

    [[nodiscard]] std::vector<std::uint64_t> launch_numbers(const std::string& folder = "taken") const {
        std::vector<std::uint64_t> numbers;
        for (const captured::Launch& launch : manifest(folder).launches) numbers.push_back(launch.number);
        return numbers;
    }

    /// What a pointer argument saw, before or after.
    [[nodiscard]] Numbers held(const captured::Launch& launch, std::size_t argument,
                               captured::Hash captured::Storage::*when) const {
        const auto& pointer = std::get<captured::Pointer>(launch.arguments.at(argument).given);
        const captured::Storage& storage = launch.storages.at(pointer.storage);
        const base::Array contents =
            captured::Folder(scratch / "taken").contents(storage.*when, storage.size);
        Numbers numbers(pointer.size / sizeof(int));
        std::memcpy(numbers.data(), contents.bytes.data() + pointer.offset, pointer.size);
        return numbers;
    }

    static constexpr auto before = &captured::Storage::before;
    static constexpr auto after = &captured::Storage::after;

    TempDir scratch;
};

}  // namespace clarion::test
