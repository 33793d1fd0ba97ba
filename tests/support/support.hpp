#pragma once

#include <gmock/gmock.h>

#include <clarion/error.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace clarion::test {

/// The checkout: where it was built, or CLARION_SOURCE_DIR for tests that were moved to another machine.
std::filesystem::path source_dir();

/// A file under tests/cases.
std::filesystem::path case_file(const std::filesystem::path& name);

/// A file of the public data in ../shared/data. Tests skip, and say so, where it does not exist.
std::filesystem::path data_file(const std::filesystem::path& name);

std::string read_text(const std::filesystem::path& path);

/// An empty folder that is removed with its contents.
class TempDir {
public:
    TempDir();
    TempDir(const TempDir&) = delete;
    TempDir& operator=(const TempDir&) = delete;
    ~TempDir();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

    /// Writes a file, and its folders, inside and gives its path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view text) const;

private:
    std::filesystem::path path_;
};

/// The message of the exception that `action` throws, or "(nothing thrown)".
template <class Exception = Error, class Action>
std::string message_of(const Action& action) {
    try {
        static_cast<void>(action());
    } catch (const Exception& error) {
        return error.what();
    }
    return "(nothing thrown)";
}

/// Matches a text that holds every one of the parts.
template <class... Parts>
auto mentions(const Parts&... parts) {
    return testing::AllOf(testing::HasSubstr(parts)...);
}

}  // namespace clarion::test
