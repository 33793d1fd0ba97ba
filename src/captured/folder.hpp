#pragma once

#include <filesystem>

#include "base/array.hpp"
#include "captured/flatten.hpp"

namespace clarion::captured {

/// The folder is not a capture, or is a damaged one.
class BadCapture : public Error {
public:
    using Error::Error;
};

/// A capture, open for reading. It follows no symbolic link within the folder and opens only regular files.
/// Every failure is a BadCapture.
class Folder {
public:
    /// Reads the manifest, and sees that each file is there with the right size.
    explicit Folder(std::filesystem::path path);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] const Manifest& manifest() const { return manifest_; }

    // These check what they read against its hash.

    /// A storage's `before` or `after`, as a flat array of uint8.
    [[nodiscard]] base::Array contents(const Hash& hash, std::uint64_t size) const;

    /// The files of each unit.
    [[nodiscard]] std::vector<std::vector<SourceText>> sources(const Program& program) const;

private:
    std::filesystem::path path_;
    Manifest manifest_;
};

}  // namespace clarion::captured
