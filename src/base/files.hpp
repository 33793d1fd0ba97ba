#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clarion::base {

/// An output that appears whole or not at all: write to path(), then commit().
/// Construct it before the work, so that a destination that cannot be written is refused at once.
class StagedFile {
public:
    explicit StagedFile(const std::filesystem::path& destination);
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    ~StagedFile();

    /// An empty file beside the destination with the same extension. A destination that is a pipe or a
    /// device cannot be replaced, and is its own path.
    [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }

    /// Replaces the contents of path().
    void write(std::string_view bytes) const;

    void commit();

private:
    std::filesystem::path destination_;
    std::filesystem::path path_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws an Error for a file that cannot be read or is longer than `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

}  // namespace clarion::base
