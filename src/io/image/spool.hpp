#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "base/system/special_files.hpp"

namespace clarion::io {

/// Enough of a file's start to tell its format by.
std::string start_of_file(const std::filesystem::path& path);

/// What a pipe gave, as a file in memory: decoders go back and forth, and open their file by name.
class Spool {
public:
    /// `check_start` may throw before the rest is read, since a pipe of something else may never end.
    Spool(const std::filesystem::path& pipe, const std::function<void(std::string_view)>& check_start);

    [[nodiscard]] std::filesystem::path path() const { return file_.path; }

private:
    base::ScratchFile file_;
};

}  // namespace clarion::io
