#pragma once

#include <filesystem>

namespace clarion::session {

/// The folder of a capture that is being made. Its files gather in a hidden folder within it, so the program
/// may write there too, and nothing that is not the capture's is ever replaced or removed.
class CaptureFolder {
public:
    /// Throws an Error unless the folder is empty or can be made.
    explicit CaptureFolder(const std::filesystem::path& folder);
    CaptureFolder(const CaptureFolder&) = delete;
    CaptureFolder& operator=(const CaptureFolder&) = delete;

    /// Without commit(), it leaves things as it found them.
    ~CaptureFolder();

    [[nodiscard]] const std::filesystem::path& staging() const { return staging_; }

    /// Moves the files into place, and gives their size.
    std::uint64_t commit();

private:
    std::filesystem::path folder_;
    std::filesystem::path staging_;
    bool was_made_ = false;
    bool is_committed_ = false;
};

}  // namespace clarion::session
